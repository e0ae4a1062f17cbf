#include "weft/workload/readers/simai/simai_file.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using WordViews = std::vector<std::string_view>;
using Group = SimaiFile::Group;
using Policy = SimaiFile::Policy;

constexpr std::uint32_t kMaxRows = 1U << 20;
constexpr std::size_t kFields = 12;

constexpr std::pair<std::string_view, Policy> kPolicies[] = {
    {"hybrid_transformer_fwd_in_bckwd", Policy::Recomputing},
    {"hybrid_transformer", Policy::Transformer},
    {"data", Policy::Data},
    {"model", Policy::Model},
    {"micro", Policy::Micro},
    {"distributed_inference", Policy::Inference}};

constexpr const workload::CollectiveKind* kSimaiKinds[] = {
    workload::kAllReduce, workload::kAllGather, workload::kReduceScatter, workload::kAllToAll,
    workload::kBroadcast};

Policy read_policy(const LineReader& line, std::string_view word) {
  for (const auto& [known, policy] : kPolicies) {
    if (equal_ignoring_case(word, known)) return policy;
  }
  const bool needs_grid =
      is_any_of(word, {"hybrid_data_model", "hybrid_model_data", "hybrid_customized"});
  line.fail(
      "the policy {} is not available{}; Weft runs HYBRID_TRANSFORMER_FWD_IN_BCKWD, "
      "HYBRID_TRANSFORMER, DATA, MODEL, MICRO and DISTRIBUTED_INFERENCE",
      quote(word), needs_grid ? ", as its groups come from ASTRA-sim's network file" : "");
}

std::uint32_t read_degree(const LineReader& line, std::string_view word, const std::string& key) {
  const std::uint64_t degree = line.count(word, key);
  if (degree == 0 || degree > kMaxRanks)
    line.fail("{} must be 1 to {}", key, readable_count(kMaxRanks));
  return static_cast<std::uint32_t>(degree);
}

std::vector<std::uint64_t> read_list(const LineReader& line, const WordViews& values,
                                     const std::string& key) {
  if (line.count(values[0], key) != values.size() - 1)
    line.fail("{} announces {} rows, but lists {}", key, values[0], values.size() - 1);
  std::vector<std::uint64_t> rows;
  for (const std::string_view word : std::span(values).subspan(1))
    rows.push_back(line.count(word, key));
  std::ranges::sort(rows);
  return rows;
}

void read_setting(const LineReader& line, const std::string& key, const WordViews& values,
                  SimaiFile& file) {
  const auto value = [&] {
    if (values.empty()) line.fail(quote(key) + " needs a number");
    return values[0];
  };
  if (key == "model_parallel_npu_group") {
    file.tensor = read_degree(line, value(), key);
  } else if (key == "ep" || key == "expert_parallel_npu_group") {
    file.expert = read_degree(line, value(), key);
  } else if (key == "pp") {
    file.stages = read_degree(line, value(), key);
  } else if (key == "all_gpus") {
    file.ranks = line.count(value(), key);
  } else if (key == "checkpoints" || key == "checkpoint_initiates") {
    value();
    (key == "checkpoints" ? file.checkpoints : file.initiators) = read_list(line, values, key);
  } else if (key == "vpp" || key == "ga") {
    // AICB rounds both down, which can leave 0.
    (key == "vpp" ? file.chunks : file.microbatches) =
        line.count(value(), key) == 0 ? 1 : read_degree(line, value(), key);
  } else if (key == "pp_comm") {
    // AICB divides it by TP without rounding.
    const double bytes = std::min(std::ceil(read_number(value(), key, line.where())), 0x1p63);
    file.stage_bytes = checked_size(static_cast<std::uint64_t>(bytes), line.where());
  } else if (key == "mode") {
    const std::uint64_t mode = line.count(value(), key);
    if (mode > 1) line.fail("mode must be 0, for training, or 1, for inference");
    file.is_inference = mode == 1;
  } else {
    file.warnings.push_back(message_at(line.where(), "skipped the unknown key {}", quote(key)));
  }
}

void read_header(LineReader& line, SimaiFile& file) {
  if (!line.next_entry()) line.fail("the file is empty");
  file.header = line.where();
  std::string text(line.before_comment());
  for (const char separator : {':', '\t'}) std::ranges::replace(text, separator, ' ');
  WordViews words = split(text, ' ');
  std::erase(words, "");
  file.policy = read_policy(line, words.empty() ? line.line() : words[0]);
  for (std::size_t index = 1; index < words.size();) {
    const std::string key = lower_case(words[index++]);
    WordViews values;
    while (index < words.size() && to_number(words[index])) values.push_back(words[index++]);
    read_setting(line, key, values, file);
  }
}

Time read_time(const LineReader& line, std::string_view word) {
  return checked_time(read_number(word, "time", line.where()), 1_ns, line.where());
}

SimaiFile::Pass read_pass(const LineReader& line, std::span<const std::string_view> words,
                          Group group) {
  SimaiFile::Pass pass{.compute = read_time(line, words[0]),
                       .group = group,
                       .bytes = checked_size(line.count(words[2], "size"), line.where())};
  std::string name = lower_case(words[1]);
  if (name.ends_with("_dp_ep")) {
    pass.group = Group::ExpertData;
    name.resize(name.size() - 6);
  } else if (name.ends_with("_ep")) {
    pass.group = Group::Expert;
    name.resize(name.size() - 3);
  }
  for (const workload::CollectiveKind* kind : kSimaiKinds) {
    if (name == kind->name) pass.collective = kind;
  }
  if (pass.collective == nullptr && name != "none") {
    line.fail(
        "the collective {} is not available; Weft runs ALLREDUCE, ALLGATHER, REDUCESCATTER, "
        "ALLTOALL and BROADCAST, plain or with _EP or _DP_EP",
        quote(words[1]));
  }
  return pass;
}

SimaiFile::Row read_row(const LineReader& line, std::span<const std::string_view> words) {
  if (words.size() != kFields)
    line.fail("a row has {} fields, but this one has {}", kFields, words.size());
  return {.name = words[0],
          .forward = read_pass(line, words.subspan(2), Group::Tensor),
          .input_gradient = read_pass(line, words.subspan(5), Group::Tensor),
          .weight_gradient = read_pass(line, words.subspan(8), Group::Data),
          .update = read_time(line, words[11]),
          .line = static_cast<std::uint32_t>(line.number())};
}

}  // namespace

SimaiFile parse_simai(const TextFile& text) {
  SimaiFile file;
  LineReader line(text);
  read_header(line, file);
  if (!line.next_entry() || line.words().size() != 1)
    line.fail("expected the count of rows on the line after the policy");
  const std::uint64_t declared = line.count(line.words()[0], "the count of rows");
  const Location declared_at = line.where();
  if (declared > kMaxRows) line.fail(over_limit(kMaxRows, "row"));
  std::uint64_t found = 0;
  while (line.next_entry()) {
    const SimaiFile::Row row = read_row(line, line.words());
    if (found++ < declared) file.rows.push_back(row);
  }
  if (found != declared) {
    throw InputError(declared_at, "the file announces {}, but holds {}", count_of(declared, "row"),
                     readable_count(found));
  }
  if (found == 0) throw InputError(declared_at, "the workload has no rows");
  return file;
}

}  // namespace weft::readers

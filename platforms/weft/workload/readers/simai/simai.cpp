#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "weft/core/quantity.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"
#include "weft/workload/readers/simai/simai_file.h"

namespace weft::readers {
namespace {

using workload::Step;
using Group = SimaiFile::Group;
using Pass = SimaiFile::Pass;
using Policy = SimaiFile::Policy;
using Row = SimaiFile::Row;
using After = std::vector<std::uint32_t>;

constexpr std::uint64_t kMaxPipelineMessages = 1U << 26;
constexpr std::uint64_t kMaxRowsRun = 1U << 24;

/// Groups of `size` ranks that lie `stride` apart.
struct Shape {
  std::uint32_t size = 1;
  std::uint32_t stride = 1;
};

workload::Family family_of(Shape shape, std::uint32_t ranks) {
  workload::Family family(ranks / shape.size);
  const std::uint32_t block = shape.size * shape.stride;
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    family[rank / block * shape.stride + rank % shape.stride].push_back(rank);
  return family;
}

class Lowering {
 public:
  Lowering(const TextFile& text, const Options& options) : file_(parse_simai(text)) {
    result_.warnings = file_.warnings;
    choose_ranks(options);
    if (file_.policy == Policy::Recomputing && !file_.is_inference) plan_recomputation();
  }

  Reading read() {
    if (file_.stages > 1 && file_.policy != Policy::Micro) {
      write_pipeline();
    } else {
      begin_script(ranks_);
      write_rows({0, file_.rows.size()});
    }
    for (const workload::Trace::Script& script : trace_.scripts) check_total_time(script);
    report();
    result_.content = std::move(trace_);
    return std::move(result_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { throw InputError(file_.header, cause); }

  void choose_ranks(const Options& options) {
    ranks_ = checked_ranks(file_.ranks.value_or(options.ranks.value_or(options.hosts)), options,
                           file_.header);
    if (!file_.ranks && !options.ranks) {
      result_.notes.emplace_back(
          "the file has no all_gpus, so it runs on every host (workload.ranks)");
    }
    if (file_.policy == Policy::Model || file_.policy == Policy::Inference) {
      tensor_ = file_.tensor.value_or(ranks_);
    } else if (file_.policy == Policy::Data || file_.policy == Policy::Micro) {
      tensor_ = file_.tensor.value_or(1);
    } else if (file_.tensor) {
      tensor_ = *file_.tensor;
    } else {
      refuse("the header lacks model_parallel_NPU_group");
    }
    if (ranks_ % (std::uint64_t{tensor_} * file_.stages) != 0) {
      refuse(fmt::format("{} do not divide into model_parallel_NPU_group {} x pp {}{}",
                         count_of(ranks_, "rank"), tensor_, file_.stages,
                         file_.ranks ? "" : "; set workload.ranks"));
    }
    data_ = ranks_ / tensor_ / file_.stages;
  }

  Shape shape_of(Group group) const {
    if (group == Group::Tensor) return {tensor_, 1};
    if (group == Group::Data) return {data_, tensor_};
    // Where there are too few replicas, the ranks of a TP group hold different experts too.
    const std::uint32_t stride = data_ % file_.expert == 0 ? tensor_ : 1;
    const std::uint32_t stage_ranks = data_ * tensor_;
    if (stage_ranks % file_.expert != 0) {
      refuse(fmt::format("ep {} does not divide the {} of a pipeline stage", file_.expert,
                         count_of(stage_ranks, "rank")));
    }
    if (group == Group::Expert) return {file_.expert, stride};
    return {stage_ranks / stride / file_.expert, stride * file_.expert};
  }

  /// Starts a script that the next `ranks` ranks share.
  void begin_script(std::uint32_t ranks) {
    trace_.script_of_rank.insert(trace_.script_of_rank.end(), ranks,
                                 static_cast<std::uint32_t>(trace_.scripts.size()));
    trace_.scripts.push_back({.source = file_.header.source});
    last_.clear();
    collectives_ = skipped_ = 0;
  }

  void write_rows(RowRange rows) {
    if (file_.policy == Policy::Micro) {
      for (const Row& row : file_.rows) communicate(row.weight_gradient, row, {});
      return;
    }
    forward(rows);
    backward(rows);
  }

  void write_pipeline() {
    const std::uint64_t passes = std::uint64_t{2} * file_.microbatches * file_.chunks;
    if (passes * ranks_ > kMaxPipelineMessages)
      refuse("the pipeline has " + over_limit(kMaxPipelineMessages, "message"));
    const Microbatches microbatches(file_);
    for (std::uint32_t stage = 0; stage < file_.stages; ++stage) {
      begin_script(tensor_ * data_);
      forward(microbatches.top());
      for (const PipelinePass& pass : schedule_of(file_, stage))
        write_pass(microbatches, stage, pass);
      write_rows(microbatches.bottom());
      backward(microbatches.top());
    }
    if (!microbatches.are_written_out()) {
      result_.notes.push_back(fmt::format(
          "the rows do not repeat for ga {0}, so each microbatch runs 1/{0} of every row",
          file_.microbatches));
    }
    result_.notes.push_back(fmt::format(
        "the pipeline runs {} (ga) through {} a stage (vpp), and passes on {} a rank (pp_comm)",
        count_of(file_.microbatches, "microbatch", "microbatches"),
        count_of(file_.chunks, "model chunk"), count_of(file_.stage_bytes, "byte")));
    if (file_.stage_bytes == 0) {
      result_.warnings.push_back(
          message_at(file_.header, "there is no pp_comm, so the stages pass on empty messages"));
    }
  }

  // The model's chunks are dealt out to the stages in turn, so the last stage feeds the first.
  void write_pass(const Microbatches& microbatches, std::uint32_t stage, PipelinePass pass) {
    const std::uint32_t all_chunks = file_.chunks * file_.stages;
    const std::uint32_t place = pass.chunk * file_.stages + stage;
    const auto message = [&](Step::Kind kind, bool is_with_next) {
      if (is_with_next ? place + 1 == all_chunks : place == 0) return last_;
      const std::uint32_t boundary = pass.microbatch * all_chunks + place - (is_with_next ? 0 : 1);
      return add({.kind = kind,
                  .bytes = file_.stage_bytes,
                  .peer = is_with_next ? tensor_ * data_ : ranks_ - tensor_ * data_,
                  .tag = 2 * boundary + (pass.is_forward ? 0 : 1)},
                 file_.header.line, last_);
    };
    // The backward pass reads the rows from the bottom up, so the rows at the top belong to its
    // last microbatch.
    const std::uint32_t written =
        pass.is_forward ? pass.microbatch : file_.microbatches - 1 - pass.microbatch;
    const RowRange rows = file_.is_inference
                              ? microbatches.chunk(written, place, all_chunks)
                              : microbatches.chunk(written, pass.chunk, file_.chunks);
    last_ = message(Step::Kind::Receive, !pass.is_forward);
    pass.is_forward ? forward(rows) : backward(rows);
    message(Step::Kind::Send, pass.is_forward);
  }

  After add(Step step, std::size_t line, After after) {
    std::vector<Step>& steps = trace_.scripts.back().steps;
    if (++steps_ > kMaxSteps) refuse(over_limit(kMaxSteps, "step"));
    step.line = static_cast<std::uint32_t>(line);
    step.after = std::move(after);
    steps.push_back(std::move(step));
    return {static_cast<std::uint32_t>(steps.size() - 1)};
  }

  void compute(const Pass& pass, const Row& row) {
    if (pass.compute > 0_ps) last_ = add({.duration = pass.compute}, row.line, last_);
  }

  bool sends(const Pass& pass) const {
    return pass.collective != nullptr && pass.bytes > 0 && shape_of(pass.group).size > 1;
  }

  After communicate(const Pass& pass, const Row& row, After after) {
    if (pass.collective == nullptr) return after;
    if (!sends(pass)) {
      ++skipped_;
      return after;
    }
    const auto [family, is_new] = family_of_group_.emplace(pass.group, trace_.families.size());
    if (is_new) trace_.families.push_back(family_of(shape_of(pass.group), ranks_));
    ++collectives_;
    largest_ = std::max(largest_, pass.bytes);
    has_broadcast_ |= pass.collective == workload::kBroadcast;
    after = add({.kind = Step::Kind::Collective,
                 .collective = pass.collective,
                 .bytes = pass.bytes,
                 .family = family->second},
                row.line, std::move(after));
    if (row.update == 0_ps) return after;
    return add({.is_on_host = true, .duration = row.update}, row.line, std::move(after));
  }

  /// A row with its times and sizes divided by `shares`. Only the weight gradient keeps its size.
  Row share_of(std::size_t index, std::uint64_t shares) {
    if (++rows_run_ > kMaxRowsRun) refuse("the stages run " + over_limit(kMaxRowsRun, "row"));
    Row row = file_.rows[index];
    for (Pass* const pass : {&row.forward, &row.input_gradient, &row.weight_gradient}) {
      pass->compute /= static_cast<std::int64_t>(shares);
      if (pass != &row.weight_gradient) pass->bytes = (pass->bytes + shares - 1) / shares;
    }
    return row;
  }

  void forward(RowRange rows) {
    for (std::size_t index = rows.begin; index < rows.end; ++index) {
      const Row row = share_of(index, rows.shares);
      compute(row.forward, row);
      last_ = communicate(row.forward, row, last_);
    }
  }

  void backward(RowRange rows) {
    if (file_.is_forward_only() || rows.size() == 0) return;
    // Weights are reduced once, after the last share of their gradient.
    const bool is_last_share =
        ++shares_run_[{trace_.scripts.size(), rows.begin}] % rows.shares == 0;
    for (std::size_t index = rows.end; index-- > rows.begin;) {
      if (const auto from = recompute_from_.find(index); from != recompute_from_.end())
        forward({from->second, index, rows.shares});
      Row row = share_of(index, rows.shares);
      if (!is_last_share) row.weight_gradient.collective = nullptr;
      backward(row, index == 0);
    }
  }

  void weight_gradient(const Row& row) {
    compute(row.weight_gradient, row);
    communicate(row.weight_gradient, row, last_);
  }

  // Nothing needs the gradient of the first row's input, so the DATA and MODEL policies skip it.
  void backward(const Row& row, bool is_first) {
    if (file_.policy == Policy::Data) {
      weight_gradient(row);
      if (is_first) return;
    }
    compute(row.input_gradient, row);
    if (file_.policy == Policy::Model) {
      const After exchanged = is_first ? last_ : communicate(row.input_gradient, row, last_);
      weight_gradient(row);  // while the input gradient moves
      if (!is_first && sends(row.input_gradient))
        last_ = row.weight_gradient.compute > 0_ps ? After{exchanged[0], last_[0]} : exchanged;
      return;
    }
    last_ = communicate(row.input_gradient, row, last_);
    if (file_.policy != Policy::Data) weight_gradient(row);
  }

  void plan_recomputation() {
    for (const auto* list : {&file_.checkpoints, &file_.initiators}) {
      if (list->empty() || list->back() < file_.rows.size()) continue;
      refuse(fmt::format("the header names row {}, but the rows are 0 to {}", list->back(),
                         file_.rows.size() - 1));
    }
    for (const std::uint64_t row : file_.initiators) {
      const auto next = std::ranges::upper_bound(file_.checkpoints, row);
      if (next == file_.checkpoints.begin())
        refuse(fmt::format("row {} starts a recomputation, but no checkpoint is before it", row));
      if (recompute_from_.emplace(row, next[-1]).second) recomputed_ += row - next[-1];
    }
  }

  void report() {
    result_.summary = fmt::format(
        "{}, {} (TP {}, DP {}, EP {}, PP {}), {} a rank, the largest of {}",
        count_of(file_.rows.size(), "row"), count_of(ranks_, "rank"), tensor_, data_, file_.expert,
        file_.stages, count_of(collectives_, "collective"), count_of(largest_, "byte"));
    if (skipped_ > 0) {
      result_.notes.push_back(fmt::format("skipped {} of no bytes, or in a group of one rank",
                                          count_of(skipped_, "collective")));
    }
    if (recomputed_ > 0)
      result_.notes.push_back("the backward pass recomputes " + count_of(recomputed_, "row"));
    if (has_broadcast_)
      result_.notes.emplace_back("BROADCAST, which SimAI lacks, runs from a group's first rank");
  }

  const SimaiFile file_;
  std::uint32_t ranks_ = 0;
  std::uint32_t tensor_ = 1;
  std::uint32_t data_ = 1;
  workload::Trace trace_;
  std::map<Group, std::uint32_t> family_of_group_;
  std::map<std::uint64_t, std::uint64_t> recompute_from_;
  After last_;  // what the next compute waits for
  std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> shares_run_;  // by script and row
  std::uint64_t steps_ = 0;
  std::uint64_t rows_run_ = 0;
  std::uint64_t collectives_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t recomputed_ = 0;
  std::uint64_t largest_ = 0;
  bool has_broadcast_ = false;
  Reading result_{.format = "SimAI workload"};
};

}  // namespace

Reading read_simai(const TextFile& file, const Options& options) {
  return Lowering(file, options).read();
}

}  // namespace weft::readers

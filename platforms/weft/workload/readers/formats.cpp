#include "weft/workload/readers/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using FirstWords = std::vector<std::string>;

constexpr std::size_t kMaxTitleLines = 1000;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[noreturn]] void refuse(const Location& where, std::string_view cause) {
  throw InputError(where,
                   "{}; the workload formats that Weft reads are Chakra traces, SimAI workloads, "
                   "GOAL, MSCCL XML, ns-3 flow files, flow-size distributions and htsim's .cm",
                   cause);
}

[[noreturn]] void refuse_as(const Location& where, std::string_view format) {
  refuse(where, fmt::format("this looks like {}", format));
}

[[noreturn]] void refuse_topology(const Location& where, std::string_view format) {
  throw InputError(
      where, "this looks like {}, which is a topology and not a workload; give it as topology.file",
      format);
}

[[noreturn]] void refuse_json(const TextFile& file) {
  if (contains(file.text(), "\"nodes\"") || contains(file.text(), "\"traceEvents\""))
    refuse_as(file.at(1), "a trace in JSON, which Chakra's tools must first turn into .et files");
  throw InputError(file.at(1),
                   "this looks like a Chakra groups file, or other JSON; give groups as "
                   "workload.groups, and the trace as workload.file");
}

void refuse_neighbours(const LineReader& line, const FirstWords& words) {
  const std::string key = words[0].substr(0, words[0].find('='));
  const bool has_number = words.size() >= 2 && to_number(words[1]);
  if (is_any_of(key, {"tiers", "podsize", "tier"}) && has_number)
    refuse_topology(line.where(), "an htsim .topo file");
  if (is_any_of(key, {"switchname", "blockname", "blocksizes", "ringname"}))
    refuse_topology(line.where(), "a Slurm topology.conf");
  if (is_any_of(key, {"vendid", "devid", "sysimgguid", "switchguid", "caguid"}) ||
      (is_any_of(key, {"switch", "sw", "ca", "hca", "rt"}) && has_number)) {
    refuse_topology(line.where(), "ibnetdiscover output");
  }
  if (is_any_of(key, {"fabric:", "topology:", "workload:"})) refuse_as(line.where(), "a scenario");
}

TextReader by_keyword(const std::string& text, const FirstWords& words) {
  const std::string& first = words[0];
  if (first.starts_with('<')) return read_msccl;
  if (first == "num_ranks" || (first == "rank" && text.ends_with('{'))) return read_goal;
  if (first.starts_with("hybrid_") || contains(text, "model_parallel_npu_group") ||
      (words.size() == 1 &&
       is_any_of(first, {"micro", "data", "model", "distributed_inference"}))) {
    return read_simai;
  }
  const bool is_flow = contains(text, "->") && to_number(first.substr(0, first.find("->")));
  return is_flow || is_any_of(first, {"connections", "triggers"}) ? read_matrix : nullptr;
}

/// For the formats that hold only numbers, from the lengths of their first lines.
TextReader by_shape(LineReader line, const FirstWords& first) {
  const Location where = line.where();
  if (first.size() > 2 && is_any_of(first[2], {"float", "half", "double", "bfloat16"}))
    refuse_as(where, "an nccl-tests log, which holds results");
  if (first.size() == 6 && !to_number(first[5])) refuse_topology(where, "a SimAI topology");
  std::vector<std::size_t> lengths;
  while (lengths.size() < 2 && line.next()) {
    const FirstWords words = columns_of(line);
    if (words.empty()) continue;
    lengths.push_back(words.size());
    const std::string rate = words.size() > 2 ? lower_case(words[2]) : "";
    if (rate.ends_with("bps") || rate.ends_with("b/s")) refuse_topology(where, "an ns-3 topology");
  }
  const bool has_flows = lengths.empty() ? first.size() == 1 : lengths[0] >= 4;
  return has_flows || first.size() >= 4 ? read_flow_file : read_distribution;
}

}  // namespace

// The first line that identifies a format decides, because a title or a prompt may precede it.
TextReader reader_for(const TextFile& file) {
  // These may be all one line, and longer than a LineReader takes.
  const std::string_view start =
      std::string_view(file.text())
          .substr(std::min(file.text().find_first_not_of(" \t\n"), file.text().size()));
  if (start.starts_with('<')) return read_msccl;
  if (start.starts_with('{')) refuse_json(file);
  if (start.starts_with("/*")) return read_goal;

  std::optional<LineReader> first;
  bool counts_nodes = false;  // both of htsim's formats start that way
  std::size_t titles = 0;
  for (LineReader line(file); titles < kMaxTitleLines && line.next();) {
    const std::string text = lower_case(line.line());
    if (contains(text, "nthread") && contains(text, "minbytes"))
      refuse_as(line.where(), "an nccl-tests log, which holds results");
    FirstWords words = columns_of(line);
    if (words.empty() || text.starts_with("//")) continue;
    if (text.starts_with("/*")) return read_goal;
    for (std::string& word : words) word = lower_case(word);
    if (const TextReader reader = by_keyword(text.substr(0, text.find('#')), words)) return reader;
    refuse_neighbours(line, words);
    if (to_number(words[0]) && (words.size() == 1 || words[1].find_first_of("0123456789") <= 1))
      return by_shape(line, words);
    counts_nodes = counts_nodes || words[0] == "nodes";
    if (titles++ == 0) first.emplace(line);
  }
  if (counts_nodes) return read_matrix;
  if (!first) refuse(file.at(1), "the file is empty, or holds only comments");
  refuse(first->where(), fmt::format("{} does not start a workload", quote(first->line())));
}

}  // namespace weft::readers

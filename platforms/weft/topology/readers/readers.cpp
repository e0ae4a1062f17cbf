#include "weft/topology/readers/readers.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/slurm/slurm_file.h"

namespace weft::topology {
namespace {

using Words = std::vector<std::string_view>;

std::string_view first_key(const Words& words) { return words[0].substr(0, words[0].find('=')); }

bool is_port_list(const Words& words) {
  return is_any_of(words[0], {"sw", "ca", "rt"}) && words.size() >= 3 && is_digits(words[1]) &&
         is_digits(words[2]);
}

bool is_node_record(const Words& words) {
  return is_any_of(first_key(words), {"vendid", "devid", "sysimgguid", "switchguid", "caguid"}) ||
         (is_any_of(words[0], {"switch", "ca", "hca", "rt"}) && words.size() >= 2 &&
          is_digits(words[1]));
}

bool is_htsim_topology(const Words& words) {
  return is_any_of(words[0], {"tiers", "podsize", "tier"}) && words.size() == 2;
}

bool is_ns3_counts(const Words& words) {
  return words.size() == 3 && std::ranges::all_of(words, is_digits);
}

/// The last word is a GPU's model, which may be a number but not a time in seconds.
bool is_simai_counts(const Words& words) {
  return words.size() == 6 && std::all_of(words.begin(), words.end() - 1, is_digits) &&
         words.back().find('.') == std::string_view::npos;
}

/// The name of a neighbouring format that the line belongs to, or nothing.
std::string_view other_format(const Words& words) {
  if (is_any_of(words[0], {"connections", "triggers"}) ||
      (is_digits(words[0].substr(0, 1)) && words[0].find("->") != std::string_view::npos)) {
    return "an htsim connection matrix (.cm), which is a workload";
  }
  if (words.size() >= 5 && words.size() <= 6 &&
      std::all_of(words.begin(), words.begin() + 4, is_digits) &&
      words.back().find('.') != std::string_view::npos) {
    return "an ns-3 flow file, which is a workload";
  }
  if (is_any_of(words[0], {"switch", "ca", "router"}) && words.size() >= 4 && words[1] == ":" &&
      words[3] == "ports") {
    return "ibnetdiscover's list of nodes, which has no cables; run it without options";
  }
  return {};
}

[[noreturn]] void refuse(const Location& where, std::string_view cause) {
  throw InputError(
      where,
      "{}; the topology formats that Weft reads are ibnetdiscover output; Slurm's topology.conf, "
      "topology.yaml and `scontrol show topology`; htsim's .topo; and those of ns-3 and SimAI",
      cause);
}

}  // namespace

// The first line that identifies a format decides, because a title or a prompt may precede it.
Reading read_topology(const TextFile& file, const Assumptions& assumptions) {
  std::optional<LineReader> first;
  bool counts_nodes = false;  // both of htsim's formats start that way
  LineReader lines(file);
  for (LineReader long_lines(file, SlurmFile::kLongestLine); long_lines.next();) {
    if (is_slurm_conf_line(long_lines.line()))
      return read_slurm_topology(file, SlurmForm::Conf, assumptions);
    if (is_slurm_yaml_line(long_lines.line()))
      return read_slurm_topology(file, SlurmForm::Yaml, assumptions);
    lines.next();
    const Words words = lines.words();
    if (words.empty()) continue;
    if (is_port_list(words)) return read_ibnetdiscover_ports(file);
    if (is_node_record(words)) return read_ibnetdiscover_records(file);
    if (is_htsim_topology(words)) return read_htsim_topology(file);
    if (is_ns3_counts(words) || is_simai_counts(words)) {
      Reading reading =
          is_ns3_counts(words) ? read_ns3_topology(file, lines) : read_simai_topology(file, lines);
      if (first)
        reading.warnings.push_back(message_at(first->where(), "ignored, up to the counts"));
      return reading;
    }
    if (const std::string_view format = other_format(words); !format.empty())
      refuse(lines.where(), fmt::format("this looks like {}", format));
    counts_nodes = counts_nodes || equal_ignoring_case(words[0], "nodes");
    if (!first) first.emplace(lines);
  }
  if (counts_nodes) return read_htsim_topology(file);
  if (!first) refuse(file.at(1), "the file is empty, or holds only comments");
  refuse(first->where(), fmt::format("{} does not start a topology", quote(first->line())));
}

}  // namespace weft::topology

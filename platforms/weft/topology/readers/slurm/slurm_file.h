#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/topology/readers/readers.h"

namespace weft::topology {

inline constexpr std::string_view kBlockSizesNote =
    "block sizes are not used, as they guide only the scheduler";

/// The names of a Slurm list such as "gpu[01-04,09],r[1-2]n[1-3]", in which blanks separate as
/// commas do. Throws ConfigError, also where there would be more than `max`.
std::vector<std::string> expand_host_list(std::string_view list, std::uint64_t max);

/// A switch or a block.
struct SlurmEntry {
  std::string name;
  std::vector<std::string> nodes;
  std::vector<std::string> children;
  Location where;
};

/// One topology, in whichever of Slurm's forms it came.
struct SlurmFile {
  static constexpr std::uint64_t kMaxNames = 1U << 20;

  /// The line of a top switch lists every node.
  static constexpr std::size_t kLongestLine = std::size_t{16} << 20;

  /// Expands the host lists. Throws InputError for a bad one, and past a limit.
  void add(bool is_block, std::string name, std::string_view nodes, std::string_view children,
           const Location& where);

  bool has_blocks = false;
  std::vector<SlurmEntry> entries;
  std::uint64_t names = 0;  ///< in all the lists
};

/// The entries of a Slurm topology, with every name looked up.
struct SlurmTree {
  /// Throws InputError for a name that is repeated or undefined, and for a cycle.
  explicit SlurmTree(const SlurmFile& slurm);

  std::vector<std::vector<std::uint32_t>> leaves_of_node;  ///< in order of first appearance
  std::vector<std::vector<std::uint32_t>> parents;         ///< by entry
  std::vector<std::uint32_t> upwards;                      ///< the entries, children first
};

/// Whether a line tells that its file is a topology.conf, or from `scontrol show topology`.
bool is_slurm_conf_line(std::string_view line);
SlurmFile read_slurm_conf(const TextFile& file, Reading& reading);

/// The same for a topology.yaml, which `scontrol show topoconf` also prints.
bool is_slurm_yaml_line(std::string_view line);

/// An empty name stands for the cluster's default.
SlurmFile read_slurm_yaml(const TextFile& file, std::string_view name, Reading& reading);

}  // namespace weft::topology

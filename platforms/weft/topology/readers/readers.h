#pragma once

#include "weft/input/text_file.h"
#include "weft/topology/graph.h"

namespace weft::topology {

struct Reading {
  Graph graph;
  std::string format;                 ///< such as "ibnetdiscover"
  std::vector<std::string> notes;     ///< what was skipped or assumed
  std::vector<std::string> warnings;  ///< what looks wrong, each starting with its file and line
  bool uses_assumptions = false;
  std::string name;  ///< of the topology, in a format that can hold several
  std::vector<std::filesystem::path> included_files;
};

/// What Weft assumes for a file that lists no cables.
struct Assumptions {
  std::uint32_t gpus_per_node = 1;
  double oversubscription = 1;
  std::string name;  ///< of the topology to read, if not the default
};

/// Tells the format from the content. Throws InputError.
Reading read_topology(const TextFile& file, const Assumptions& assumptions = {});

}  // namespace weft::topology

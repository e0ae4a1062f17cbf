#pragma once

#include <boost/json/object.hpp>
#include <string>
#include <vector>

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::report {

/// Where a picture puts a graph of any size: hosts in row 0, and a row for each tier of switches.
/// Neighbours in a long row share a mark. A host is drawn under each switch that it is cabled to,
/// so that planes stand side by side.
struct Layout {
  struct Mark {
    std::uint32_t row = 0;
    double x = 0;  ///< from 0 to 1
    std::string first, last;
    std::size_t members = 0;
  };

  struct Row {
    std::string name;  ///< such as "spine"
    std::size_t members = 0;
  };

  /// Planes, sites or a dragonfly's groups.
  struct Section {
    std::string first, last;
    double from = 0, to = 0;
  };

  explicit Layout(const topology::Graph& graph);

  std::uint32_t mark_of(const topology::End& end) const {
    return end.kind == topology::NodeKind::Host ? mark_of_host_port[end.node][end.port]
                                                : mark_of_switch[end.node];
  }

  std::vector<Mark> marks;
  std::vector<Row> rows;
  std::vector<Section> sections;
  std::vector<std::uint32_t> mark_of_switch;
  std::vector<std::vector<std::uint32_t>> mark_of_host_port;
};

/// The topology as a page draws it: the marks of a Layout, and one line for all the cables between
/// two marks. A line keeps its worst port by each measure, so that merging hides no hot spot.
boost::json::object load_map(const plan::Scenario& scenario, const results::Results& results);

}  // namespace weft::report

#pragma once

#include <boost/json/object.hpp>

#include "weft/plan/scenario.h"

/// A fixed set of tests of one topology on several fabrics, for a buyer.
namespace weft::acceptance {

struct Test {
  std::string_view name;
  std::string description;
  std::vector<std::string> settings;  ///< as --set takes them; empty if the topology cannot have it
  std::string_view baseline;          ///< the test that it disturbs, if any
  std::size_t jobs = 0;               ///< the first so many are timed; 0 times flows
};

struct Score {
  std::string error;  ///< empty if the run was complete
  Time mean{0};
  Time tail{0};  ///< the slowest group's, or flow's
  std::uint64_t drops = 0;
  std::uint64_t pauses = 0;
  std::vector<std::string> warnings;
};

/// A process can call this once.
Score run_test(scenario::Document document, const Test& test);

struct Entrant {
  std::string fabric;
  scenario::Document document;
  plan::Scenario idle;
  std::vector<Test> tests;
  std::vector<Score> scores;  ///< by test
};

/// Leaves out the document's workload and faults. `size` is that of an all-reduce. Throws
/// InputError.
Entrant enter(const scenario::Document& document, const std::string& fabric, std::uint64_t size);

/// All that the scorecard's text, table and page are made from.
boost::json::object scorecard_json(const std::vector<Entrant>& entrants);
std::string scorecard_text(const boost::json::object& card);
std::string scorecard_csv(const boost::json::object& card);

}  // namespace weft::acceptance

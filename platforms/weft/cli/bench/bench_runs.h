#pragma once

#include <boost/json/object.hpp>
#include <optional>
#include <set>

#include "weft/cli/bench/bench_setup.h"
#include "weft/report/output_folder.h"
#include "weft/simulation/simulation.h"

/// What every table of `weft bench` needs.
namespace weft::cli {

/// The results of each row, up to the first that does not complete.
class BenchRuns {
 public:
  struct Row {
    plan::Scenario scenario;
    std::unique_ptr<simulation::ChildProcess> child;  ///< null if it is only estimated
  };

  BenchRuns(const CommonOptions& options, bool is_quick) : options_(options), is_quick_(is_quick) {}

  bool are_complete() const { return status_ == "complete"; }

  /// Each warning is printed once.
  void warn(const std::vector<std::string>& warnings, const std::string& prefix = {});

  /// Returns the run's collectives, or nothing if one did not finish.
  std::optional<boost::json::array> simulate(const plan::Scenario& scenario) {
    return finish(start(scenario));
  }

  /// The same in two parts, so that rows can run side by side.
  Row start(plan::Scenario scenario) const;
  std::optional<boost::json::array> finish(const Row& row);

  /// The same in a moment, for a scenario with loose timing and one collective.
  boost::json::array estimate(const plan::Scenario& scenario);

  const boost::json::array& collectives() const { return collectives_; }
  boost::json::object results(const std::vector<std::string>& ignored) const;

 private:
  const CommonOptions& options_;
  bool is_quick_;
  std::set<std::string> warned_;
  std::string status_ = "complete";
  boost::json::array collectives_;
  boost::json::array runs_;
};

/// Where the table and the results go.
class Output {
 public:
  explicit Output(const CommonOptions& options);

  void table(const std::string& text) const;

  /// Returns the exit status.
  int finish(const boost::json::object& results) const;

 private:
  bool is_json_;
  std::optional<report::OutputFolder> folder_;
};

std::string heading_of(const plan::Scenario& largest, const BenchSetup& setup);

}  // namespace weft::cli

#pragma once

#include <algorithm>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/plan/scenario.h"
#include "weft/results/results.h"

namespace weft::results {

/// Of sweep.json and of the record of each point.
inline constexpr int kSweepFormat = 1;

/// The first three are a run's own. An invalid point never ran; one that died left no results.
enum class PointStatus : std::uint8_t { Complete, Stalled, Failed, Invalid, Died };
inline constexpr std::string_view kPointStatusNames[] = {"complete", "stalled", "failed", "invalid",
                                                         "died"};

/// A finished sweep. A comparison is one whose only key is "fabric".
struct Sweep {
  /// A varied key, with its values as the user wrote them.
  struct Axis {
    std::string key;
    std::vector<std::string> values;
  };

  /// A number that points report.
  struct Figure {
    enum class Unit : std::uint8_t { Nanoseconds, GigabytesPerSecond, Fraction, Number };

    std::string name;   ///< its column, such as "busbw_GBps"
    std::string label;  ///< such as "bus bandwidth"
    Unit unit = Unit::Number;
    bool more_is_better = false;
  };

  struct Point {
    std::vector<std::string> values;  ///< one for each axis
    std::uint64_t seed = 0;
    PointStatus status = PointStatus::Complete;
    std::string error;                           ///< empty if it is complete
    std::vector<std::optional<double>> figures;  ///< one for each of Sweep::figures
    std::optional<Limit> limit;
    std::string results_file;   ///< relative to the sweep's folder; empty if there is none
    boost::json::value sketch;  ///< from report::sketch(); null without results or a folder
  };

  struct Spread {
    double mean = 0;
    double min = 0;
    double max = 0;
    std::optional<double> deviation;  ///< of the sample; absent for one seed
  };

  /// The points that differ only in their seed. Its figures are over the complete ones.
  struct Group {
    std::vector<std::string> values;
    std::vector<std::size_t> points;  ///< indices of Sweep::points
    std::size_t complete = 0;
    std::vector<std::optional<Spread>> figures;
    std::optional<Limit> limit;  ///< of the first point with the commonest resource
    std::string error;           ///< of the first point that has one
  };

  bool is_comparison = false;
  std::string scenario;  ///< the file's name, without its folder
  std::vector<Axis> axes;
  std::vector<std::uint64_t> seeds;
  std::vector<Figure> figures;  ///< a point lacks those that its workload does not have
  std::size_t headline = 0;     ///< the figure that suits the workload

  /// In grid order: the first axis changes slowest, and the seed fastest.
  std::vector<Point> points;
  std::vector<Group> groups;
  std::optional<std::size_t> best;  ///< the group with the best headline figure

  std::string finding;             ///< a sentence or two
  std::vector<std::string> notes;  ///< what could mislead, such as unequal link rates
  boost::json::object config;      ///< the first point that resolved, as config_json() gives it

  std::size_t failed_points() const {
    return points.size() - std::ranges::count(points, PointStatus::Complete, &Point::status);
  }

  bool is_synthetic() const { return index_of("accepted") < figures.size(); }
  bool varies(std::string_view key) const {
    return std::ranges::any_of(
        axes, [key](const Axis& axis) { return axis.key == key && axis.values.size() > 1; });
  }

  /// The index of a figure that every sweep has, such as "finish_ns" or "achieved".
  std::size_t index_of(std::string_view name) const {
    return std::ranges::find(figures, name, &Figure::name) - figures.begin();
  }
};

/// What a sweep keeps of one run.
struct Measures {
  std::vector<std::pair<std::string, double>> figures;  ///< by name
  std::string headline;                                 ///< the name that suits its workload
  std::string job_time;                                 ///< such as "step time"
  std::string algorithms;                               ///< that its collectives ran
};

/// `json` is the run's results_json(). A run that did not complete has no times or bandwidths.
Measures measure(const plan::Scenario& scenario, const Results& results,
                 const boost::json::object& json);

/// Fills in the figures of a sweep's points from their measures, and picks the headline.
void add_figures(Sweep& sweep, const std::vector<Measures>& measures);

/// After add_figures(): groups the points that differ only in their seed, and picks the best group.
void add_groups(Sweep& sweep);

/// Such as "fabric=roce, link.rate=400G"; printable.
std::string label_of(const std::vector<Sweep::Axis>& axes, const std::vector<std::string>& values);

boost::json::object sweep_json(const Sweep& sweep);

}  // namespace weft::results

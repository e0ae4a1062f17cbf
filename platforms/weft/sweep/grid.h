#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/input/input_error.h"
#include "weft/results/sweep.h"
#include "weft/scenario/document.h"

namespace weft::sweep {

/// The command line's options, as they were typed.
struct GridOptions {
  std::vector<std::string> assignments;
  std::string seed;
  std::vector<std::string> varied;
  std::string fabrics;
  std::string seeds;
};

/// The points of a sweep, numbered so that the first axis changes slowest and the seed fastest.
class Grid {
 public:
  static constexpr std::size_t kMaxPoints = 100'000;

  /// Throws InputError for whatever is wrong with the grid or the file, rather than with a point.
  Grid(const std::string& file, const GridOptions& options, bool is_comparison);

  std::size_t size() const { return size_; }
  const std::vector<results::Sweep::Axis>& axes() const { return axes_; }

  /// The file with --set and --seed.
  const scenario::Document& base() const { return base_; }

  /// What the keys that are not varied say, with their presets. Nothing is derived yet.
  scenario::Settings fixed_settings() const;

  /// The points that have these values, one for each axis: a point for each seed.
  Grid at(const std::vector<std::string>& values) const;

  std::size_t seed_count() const { return seeds_.size(); }
  std::vector<std::string> values(std::size_t point) const;
  std::uint64_t seed(std::size_t point) const;
  scenario::Document document(std::size_t point) const;

  /// Such as "fabric=roce, seed 2".
  std::string label(std::size_t point) const;

  /// The `weft run` that gives the same results.
  std::vector<std::string> command(std::size_t point) const;

 private:
  void multiply_size(std::size_t factor, const Location& where);
  void add_axis(const std::string& key, std::vector<std::string> values, const Location& where);

  GridOptions options_;
  std::string option_;  ///< that names the axes
  scenario::Document base_;
  std::vector<results::Sweep::Axis> axes_;
  std::map<std::string, std::size_t> axis_of_key_;  ///< with the keys inside maps
  std::vector<std::uint64_t> seeds_;
  std::size_t size_ = 1;
};

// Lists on the command line. Reading one throws InputError.

/// Splits at the commas that are outside brackets and quotes, and unquotes each value.
std::vector<std::string> read_values(std::string_view text, const Location& where);

/// A count of seeds from `first` on, or a list of seeds and ranges.
std::vector<std::uint64_t> read_seeds(std::string_view text, std::uint64_t first,
                                      std::uint64_t max);

}  // namespace weft::sweep

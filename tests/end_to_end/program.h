#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <vector>

/// Runs the `weft` program as a user would.
namespace weft::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

Outcome weft(const Words& arguments, const std::string& input = {});

/// A results document, with its numbers by JSON pointer.
struct Results {
  boost::json::value json;

  double operator[](const std::string& pointer) const;
  std::string text(const std::string& pointer) const;

  /// What depends only on the scenario and the seed.
  std::string essence(bool with_data_check = true) const;
};

/// Runs a scenario file with these --set options, and expects that exit status.
Results run_file(const std::string& file, const Words& settings = {}, int status = 0);

/// The same for a scenario made of options alone.
Results run(const Words& settings, int status = 0);

/// The same with no collective library, for the arithmetic of the fabric.
Results run_bound(const Words& settings);

/// What `weft check` says of a scenario made of options alone, which it must refuse.
std::string refusal_of(const Words& settings);

/// The greatest value in the counters.csv of that folder, over all chips and ports.
double most_of(const std::string& counter, const std::string& folder);

Words operator+(Words a, const Words& b);

}  // namespace weft::test

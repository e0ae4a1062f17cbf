#pragma once

#include <boost/json/object.hpp>

#include "weft/cli/bench/bench_setup.h"

namespace weft::cli {

struct OsuProgram;

/// A sweep of one of the OSU micro-benchmarks, and the table that it prints.
class OsuBench {
 public:
  /// Nothing unless the command names such a program, or runs its collective under MPI. Throws
  /// InputError.
  static std::optional<OsuBench> from(BenchOptions bench, const CommonOptions& options);

  BenchSetup setup;
  std::vector<std::uint64_t> sizes;  ///< as the table has them

  plan::Scenario scenario(std::uint64_t size) const;

  std::string title() const;
  std::string heading() const;

  /// Takes a collective of the results, keeps its figure, and returns its line.
  std::string add_row(const boost::json::value& collective);
  boost::json::object json() const;

 private:
  const OsuProgram* program_ = nullptr;
  std::uint64_t blocks_ = 1;  // of the table's size, in the collective's
  boost::json::array rows_;
};

}  // namespace weft::cli

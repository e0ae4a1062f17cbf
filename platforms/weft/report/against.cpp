#include "weft/report/against.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/report/text/nccl_table.h"

namespace weft::report {

std::string against_heading(const readers::NcclSweep& log, const std::string& assumed) {
  const readers::NcclPlacement& placement = log.placement;
  std::string measured = fmt::format("{}: {}", log.where.text(), count_of(log.ranks, "rank"));
  if (!log.groups.empty()) measured += " in " + count_of(log.groups.size(), "group");
  if (!placement.hosts.empty()) measured += " on " + count_of(placement.host_count(), "server");
  if (!log.device.empty()) measured += " of " + quote(log.device);
  if (placement.domains != placement.hosts)
    measured += ", in " + count_of(placement.domain_count(), "NVLink domain");
  const auto line = [](auto size, auto time, auto bandwidth, auto error) {
    return fmt::format("#{0:>12}  {1:>12}  {2:>8}  {1:>12}  {2:>8}  {3:>9}\n", size, time,
                       bandwidth, error);
  };
  return nccl_comment("Measured", measured) +
         (assumed.empty() ? "" : nccl_comment("Assumed", assumed)) +
         fmt::format("#\n#{:>36}{:>24}\n", "measured", "simulated") +
         line("size", "time", "busbw", "error") + line("(B)", "(us)", "(GB/s)", "(of time)");
}

std::string against_line(const AgainstRow& row) {
  return fmt::format("{:13}  {:12.2f}  {:8.2f}  {:12.2f}  {:8.2f}  {:+8.1f}%\n", row.measured.bytes,
                     row.measured.nanoseconds / 1e3, row.measured.bus_bandwidth,
                     row.nanoseconds / 1e3, row.bus_bandwidth, 100 * row.error());
}

boost::json::object against_json(const readers::NcclSweep& log, const std::string& assumed,
                                 const std::vector<AgainstRow>& rows, const std::string& finding) {
  boost::json::array entries;
  for (const AgainstRow& row : rows) {
    entries.push_back(boost::json::object{{"bytes", row.measured.bytes},
                                          {"measured_time_ns", row.measured.nanoseconds},
                                          {"measured_busbw_GBps", row.measured.bus_bandwidth},
                                          {"time_ns", row.nanoseconds},
                                          {"busbw_GBps", row.bus_bandwidth},
                                          {"error", row.error()},
                                          {"estimated", row.is_estimated}});
  }
  return {{"file", printable(log.where.source)},
          {"assumed", assumed},
          {"rows", entries},
          {"finding", finding}};
}

}  // namespace weft::report

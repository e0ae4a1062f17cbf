#include "weft/report/text/nccl_table.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"
#include "weft/report/text/table.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::report {
namespace {

/// Two decimals, or fewer if they would not fit, or else an exponent.
std::string fitted(double value, std::size_t width) {
  for (int decimals = 2; decimals >= 0; --decimals) {
    std::string text = fmt::format("{:{}.{}f}", value, width, decimals);
    if (text.size() <= width) return text;
  }
  return fmt::format("{:{}.{}e}", value, width, width >= 7 ? 1 : 0);
}

std::string size_at(const boost::json::value& item) {
  return readable_size(item.at("bytes").to_number<std::uint64_t>());
}

std::string split_comment(const boost::json::value& item) {
  if (item.at("split_ns").is_null()) return {};
  const auto time = [](const boost::json::value& ns) {
    return Time(std::llround(1e3 * ns.to_number<double>()));
  };
  const auto part = [&](const char* name) {
    const boost::json::value* const ns = item.at("split_ns").as_object().if_contains(name);
    return ns != nullptr ? time(*ns) : 0_ps;
  };
  const boost::json::value& bound = item.at("fabric_bound_ns");
  return nccl_comment(size_at(item).c_str(),
                      split_sentence(time(item.at("time_ns")),
                                     {part("launch"), part("gpu"), part("proxy"), part("nvlink"),
                                      part("fabric"), part("cpu")},
                                     bound.is_null() ? std::nullopt : std::optional(time(bound))));
}

}  // namespace

std::string library_comments(const boost::json::array& collectives) {
  if (collectives.empty() || !collectives.front().as_object().contains("variant")) return {};
  std::string picks;
  std::string last;
  for (const boost::json::value& item : collectives) {
    const std::string pick = fmt::format("{} with {}", item.at("variant").as_string().c_str(),
                                         item.at("protocol").as_string().c_str());
    if (pick != std::exchange(last, pick))
      picks += fmt::format("{}{} from {}", picks.empty() ? "" : "; ", pick, size_at(item));
  }
  return nccl_comment("Picked", picks) + split_comment(collectives.front()) +
         (collectives.size() > 1 ? split_comment(collectives.back()) : "") + "#\n";
}

std::string nccl_comment(const char* label, const std::string& sentence) {
  Table table;
  table.add({fmt::format("{:8}", label), sentence});
  return table.comment();
}

std::string nccl_heading() {
  const auto line = [](auto size, auto count, auto type, auto op, auto root, auto time, auto algbw,
                       auto busbw, auto wrong) {
    const std::string half = fmt::format("  {:>7}  {:>6}  {:>6}  {:>6}", time, algbw, busbw, wrong);
    std::string text = fmt::format("#{:>11}  {:>12}  {:>8}  {:>6}  {:>6}{}{}", size, count, type,
                                   op, root, half, half);
    return text.erase(text.find_last_not_of(' ') + 1) + "\n";
  };
  return fmt::format("#\n#{:>74}{:>31}\n", "out-of-place", "in-place") +
         line("size", "count", "type", "redop", "root", "time", "algbw", "busbw", "#wrong") +
         line("(B)", "(elements)", "", "", "", "(us)", "(GB/s)", "(GB/s)", "");
}

std::string nccl_row(const NcclRow& row) {
  const auto half = [&](bool is_checked) {
    return fmt::format("  {}  {}  {}  {:>6}", fitted(row.microseconds, 7),
                       fitted(row.algorithm_bandwidth, 6), fitted(row.bus_bandwidth, 6),
                       is_checked && row.wrong ? std::to_string(*row.wrong) : "N/A");
  };
  return fmt::format("{:12}  {:12}  {:>8}  {:>6}  {:6}{}{}\n", row.bytes,
                     row.bytes / size_of(row.reduction.type) / row.parts,
                     readers::nccl_name(row.reduction.type),
                     row.has_op ? name_of(row.reduction.op) : "none", row.root, half(true),
                     half(row.checks_in_place));
}

std::string nccl_footer(std::span<const NcclRow> rows) {
  std::uint64_t wrong = 0;
  double sum = 0;
  for (const NcclRow& row : rows) {
    wrong += row.wrong.value_or(0);
    sum += row.bus_bandwidth;
  }
  return fmt::format("# Out of bounds values : {} {}\n# Avg bus bandwidth    : {:g}\n#\n", wrong,
                     wrong == 0 ? "OK" : "FAILED", sum / static_cast<double>(rows.size()));
}

}  // namespace weft::report

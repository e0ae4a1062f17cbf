#include "weft/report/text/nccl_table.h"

#include <fmt/format.h>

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

}  // namespace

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

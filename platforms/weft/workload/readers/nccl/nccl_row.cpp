#include "weft/workload/readers/nccl/nccl_row.h"

#include <algorithm>
#include <cmath>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::readers {
namespace {

constexpr std::size_t kResultWords = 4;  // time, algbw, busbw and #wrong
constexpr std::size_t kMaxWords = 64;    // far more than a prefix and a row

bool is_operation(std::string_view word) {
  return word == "none" || std::ranges::count(kNcclOps, word) > 0;
}

bool is_value(const std::string& word) {
  return word == "n/a" || word == "inf" || word.ends_with("nan") || to_number(word);
}

std::size_t values_from(const Words& words, std::size_t first) {
  std::size_t end = first;
  while (end < words.size() && is_value(words[end])) ++end;
  return end - first;
}

Interval before_rounding(const std::string& word, double value) {
  const std::size_t mark = std::min(word.find('e'), word.size());
  const std::size_t point = word.find('.');
  const double exponent = mark < word.size() ? to_number(word.substr(mark + 1)).value_or(0) : 0;
  const double decimals = point < mark ? static_cast<double>(mark - point - 1) : 0;
  const double slack = 0.51 * std::pow(10, exponent - decimals);
  return {std::max(value - slack, 0.0), value + slack};
}

void read_result(const Words& row, std::size_t first, const NcclColumns& columns,
                 const Location& where, NcclMeasurement& result) {
  const auto read = [&](std::size_t offset, std::string_view what) {
    const std::string& word = row[first + offset];
    const double value = read_number(word, what, where);
    return std::pair(value, before_rounding(word, value));
  };
  if (result.bytes == 0 || row[first] == "n/a") return;
  const double unit_ns = columns.unit_ns;
  auto [time, times] = read(0, "time");
  if (columns.is_cpu_time) {
    // The bandwidths still come from the time to finish, if they have the digits to show it.
    const auto [algbw, algbws] = read(1, "algbw");
    if (algbws.min <= 0.94 * algbw) return;
    const double work = static_cast<double>(result.bytes) / unit_ns;
    time = work / algbw;
    times = {work / algbws.max, work / algbws.min};
  }
  const Time picos = checked_time(time * unit_ns, 1_ns, where);
  if (picos == Time{0}) return;
  result.nanoseconds = static_cast<double>(picos.count()) / 1e3;
  const auto factor_of = [&, span = times](const Interval& bandwidth) {
    const double scale = unit_ns / static_cast<double>(result.bytes);
    return Interval{bandwidth.min * span.min * scale, bandwidth.max * span.max * scale};
  };
  // Old all-gathers left a rank's own part out of algbw, which may halve it.
  const Interval algorithm = factor_of(read(1, "algbw").second);
  if (algorithm.min > 1 || algorithm.max < 0.5) {
    throw InputError(
        where,
        "{} bytes in {} is not the row's algbw of {} GB/s, so the row is damaged, or its columns "
        "are not those of nccl-tests, or it was made with -C 1 and has lost its heading",
        result.bytes, readable_time(picos), row[first + 1]);
  }
  result.bus_factor = factor_of(read(2, "busbw").second);
}

std::uint64_t read_count(const std::string& word, std::string_view what, const Location& where) {
  try {
    return parse_count(word);
  } catch (const ConfigError& error) {
    throw InputError(where, "{}: {}", what, error.what());
  }
}

}  // namespace

Words words_of_log(std::string_view line) {
  Words words(1);
  for (std::size_t index = 0; index < line.size(); ++index) {
    if (line.substr(index).starts_with("\x1b[")) {
      index = std::min(line.find_first_not_of("0123456789;", index + 2), line.size());
      continue;
    }
    const bool is_blank = line[index] == ' ' || line[index] == '\t';
    if (!is_blank) words.back() += line[index];
    // mpirun's tag, as in "[1,0]<stdout>:", has no blank after it.
    if ((is_blank && !words.back().empty()) || words.back().ends_with(">:")) words.emplace_back();
  }
  if (words.back().empty()) words.pop_back();
  for (std::string& word : words) word = lower_case(word);
  return words;
}

bool is_field(const std::string& word) {
  return is_value(word) || nccl_type_named(word) || is_operation(word);
}

std::uint32_t read_index(const std::string& word, std::string_view what, const Location& where) {
  const std::uint64_t index = read_count(word, what, where);
  if (index >= kMaxRanks) throw InputError(where, over_limit(kMaxRanks, "rank"));
  return static_cast<std::uint32_t>(index);
}

std::optional<std::uint32_t> positive_count(std::string_view word) {
  const double number = to_number(word).value_or(0);
  if (number < 1 || number > 1 << 30 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint32_t>(number);
}

std::optional<std::size_t> start_of_row(const Words& words) {
  const std::size_t end = std::min(words.size(), kMaxWords);
  for (std::size_t size = 0; size + 2 < end && !words[size].starts_with('#'); ++size) {
    const std::string& type = words[size + 2];
    const bool has_counts = is_digits(words[size]) && is_digits(words[size + 1]);
    const bool has_op = size + 3 < words.size() && is_operation(words[size + 3]);
    const bool has_result = values_from(words, size + 3 + (has_op ? 1 : 0)) >= kResultWords;
    // A row with one damaged field is still a row, so that it is refused and not skipped.
    if (nccl_type_named(type) ? has_counts || has_result : has_counts && has_op && has_result)
      return size;
  }
  return std::nullopt;
}

bool continues_row(const Words& words, std::size_t prefix) {
  return values_from(words, prefix) >= kResultWords;
}

std::optional<NcclMeasurement> read_row(const Words& row, const NcclColumns& columns,
                                        const Location& where) {
  NcclMeasurement result{where.line, checked_size(read_count(row[0], "size", where), where)};
  const std::uint64_t count = checked_size(read_count(row[1], "count", where), where);
  const std::optional<DataType> type = nccl_type_named(row[2]);
  if (!type) throw InputError(where, quote(row[2]) + " is not a type that Weft knows");
  result.type = *type;
  if (count > 0) result.parts = std::max<std::uint64_t>(result.bytes / size_of(*type) / count, 1);

  std::size_t next = 3;
  if (next < row.size() && is_operation(row[next])) {
    if (row[next] != "none") result.op = row[next];
    ++next;
  }
  const bool has_root = columns.has_root.value_or(
      next < row.size() && (row[next] == "-1" || values_from(row, next) % kResultWords == 1));
  // What follows the first fields may be a failure's message, and no result.
  const std::size_t first = next + (has_root ? 1 : 0);
  if (row.size() < first + kResultWords) return std::nullopt;
  if (!is_value(row[first]) && !is_value(row[first + 1])) return std::nullopt;
  if (has_root && row[next] != "-1") result.root = read_index(row[next], "root", where);
  read_result(row, first, columns, where, result);
  return result;
}

}  // namespace weft::readers

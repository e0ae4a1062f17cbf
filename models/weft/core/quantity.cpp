#include "weft/core/quantity.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <span>

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft {
namespace {

struct Unit {
  std::string_view name;
  std::uint64_t scale;
};

constexpr std::uint64_t kKilo = 1'000;
constexpr std::uint64_t kMega = kKilo * kKilo;
constexpr std::uint64_t kGiga = kMega * kKilo;
constexpr std::uint64_t kTera = kGiga * kKilo;

constexpr Unit kNoUnit[] = {{"", 1}};
constexpr Unit kTimes[] = {{"ps", 1},     {"ns", kKilo}, {"µs", kMega}, {"μs", kMega},
                           {"us", kMega}, {"ms", kGiga}, {"s", kTera}};
constexpr Unit kLengths[] = {{"mm", 1}, {"cm", 10}, {"m", kKilo}, {"km", kMega}};
constexpr Unit kFrequencies[] = {{"Hz", 1}, {"kHz", kKilo}, {"MHz", kMega}, {"GHz", kGiga}};
constexpr Unit kBitRates[] = {
    {"b/s", 1}, {"kb/s", kKilo}, {"Mb/s", kMega}, {"Gb/s", kGiga}, {"Tb/s", kTera}};
constexpr Unit kBinarySizes[] = {{"B", 1},       {"KiB", 1_KiB},    {"MiB", 1_MiB},
                                 {"GiB", 1_GiB}, {"TiB", 1024_GiB}, {"PiB", 1024_GiB << 10}};
constexpr Unit kDecimalSizes[] = {{"", 1},       {"bytes", 1},  {"kB", kKilo},       {"MB", kMega},
                                  {"GB", kGiga}, {"TB", kTera}, {"PB", kTera* kKilo}};

/// digits x 10^exponent, and whatever followed.
struct Number {
  std::uint64_t digits = 0;
  int exponent = 0;
  std::string_view unit;
};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw ConfigError(fmt::format("{} {}", quote(text), cause));
}

std::string_view read_exponent(std::string_view rest, Number& number) {
  if (rest.size() < 2 || (rest[0] != 'e' && rest[0] != 'E')) return rest;
  std::int16_t exponent = 0;
  const char* const last = rest.data() + rest.size();
  const auto [end, error] = std::from_chars(rest.data() + (rest[1] == '+' ? 2 : 1), last, exponent);
  if (error != std::errc{}) return rest;
  number.exponent += exponent;
  return {end, static_cast<std::size_t>(last - end)};
}

Number split(std::string_view text, std::string_view expected) {
  constexpr std::size_t kMaxLength = 64;
  std::string_view rest = trim(text);
  if (rest.starts_with('-')) refuse(text, "is negative");
  if (rest.size() > kMaxLength) refuse(text, "is too long");
  if (rest.starts_with('+')) rest.remove_prefix(1);
  Number number;
  bool has_digit = false;
  bool after_point = false;
  for (; !rest.empty(); rest.remove_prefix(1)) {
    if (is_digit(rest[0])) {
      has_digit = true;
      if (__builtin_mul_overflow(number.digits, 10, &number.digits) ||
          __builtin_add_overflow(number.digits, rest[0] - '0', &number.digits)) {
        refuse(text, after_point ? "has too many digits" : "is too large");
      }
      if (after_point) --number.exponent;
    } else if (rest[0] == '.' && !after_point) {
      after_point = true;
    } else if (rest[0] != '_' || !has_digit) {
      break;
    }
  }
  if (!has_digit) refuse(text, fmt::format("is not {}", expected));
  number.unit = trim(read_exponent(rest, number));
  return number;
}

std::optional<std::uint64_t> scale_of(std::string_view name, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    if (equal_ignoring_case(name, unit.name)) return unit.scale;
  }
  return std::nullopt;
}

std::uint64_t exact_value(std::string_view text, Number number, std::uint64_t scale,
                          std::string_view step) {
  constexpr Uint128 kMax = std::numeric_limits<std::uint64_t>::max();
  Uint128 value = Uint128{number.digits} * scale;
  for (; number.exponent < 0 && value != 0; ++number.exponent, value /= 10) {
    if (value % 10 != 0) refuse(text, fmt::format("is not a whole number{}", step));
  }
  for (; number.exponent > 0 && value <= kMax; --number.exponent) value *= 10;
  if (value > kMax) refuse(text, "is too large");
  return static_cast<std::uint64_t>(value);
}

std::uint64_t parse_with(std::string_view text, std::span<const Unit> units,
                         std::string_view expected, std::string_view step) {
  const Number number = split(text, expected);
  if (number.digits == 0 && number.unit.empty()) return 0;
  const auto scale = scale_of(number.unit, units);
  if (!scale) refuse(text, fmt::format("is not {}", expected));
  return exact_value(text, number, *scale, step);
}

/// The largest unit that leaves a whole part.
Unit unit_for(std::uint64_t value, std::span<const Unit> units) {
  return *std::prev(std::ranges::upper_bound(units.subspan(1), value, {}, &Unit::scale));
}

/// Every scale must be a power of ten.
std::string format_decimal(std::uint64_t value, std::span<const Unit> units) {
  const Unit best = value == 0 ? units[1] : unit_for(value, units);
  std::string fraction = std::to_string(best.scale + value % best.scale).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return fmt::format("{}{}{}{}", value / best.scale, fraction.empty() ? "" : ".", fraction,
                     best.name);
}

std::string readable(std::uint64_t value, std::span<const Unit> units) {
  const Unit best = unit_for(value, units);
  const double scaled = static_cast<double>(value) / static_cast<double>(best.scale);
  if (value % best.scale == 0) return fmt::format("{:.0f} {}", scaled, best.name);
  return fmt::format("{:.{}f} {}", scaled, scaled < 10 ? 3 : scaled < 100 ? 2 : 1, best.name);
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  return parse_with(text, kNoUnit, "a whole number", "");
}

std::uint64_t parse_size(std::string_view text) {
  constexpr std::string_view kExpected = "a size such as 4096, 64KiB, 16MiB or 2MB";
  const Number number = split(text, kExpected);
  const bool reads_as_bits = number.unit.ends_with('b') && number.unit != lower_case(number.unit);
  if (reads_as_bits) refuse(text, "could mean bits; write bytes with a capital B");
  auto scale = scale_of(number.unit, kBinarySizes);
  if (!scale) scale = scale_of(number.unit, kDecimalSizes);
  if (!scale) refuse(text, fmt::format("is not {}", kExpected));
  return exact_value(text, number, *scale, " of bytes");
}

std::uint64_t parse_millimetres(std::string_view text) {
  return parse_with(text, kLengths, "a length such as 3m or 10km", " of millimetres");
}

Time parse_time(std::string_view text) {
  const std::uint64_t picos =
      parse_with(text, kTimes, "a time such as 500ns or 20us", " of picoseconds");
  if (picos > static_cast<std::uint64_t>(kNever.count())) refuse(text, "is too large");
  return Time(picos);
}

Rate parse_rate(std::string_view text) {
  constexpr std::string_view kExpected = "a rate such as 800Gb/s, 1.6Tb/s or 400G";
  const Number number = split(text, kExpected);
  const std::string unit = lower_case(number.unit);
  for (const Unit& candidate : kBitRates) {
    const std::string prefix = lower_case(candidate.name.substr(0, candidate.name.size() - 3));
    if (unit.empty() || !unit.starts_with(prefix)) continue;
    const std::string tail = unit.substr(prefix.size());
    const bool short_form = tail == "b/s" || tail == "bps";
    if (!short_form && !tail.empty() && tail != "bit/s") continue;
    const bool bytes = short_form && number.unit[prefix.size()] == 'B';
    if (bytes && number.unit.ends_with('S'))
      refuse(text, "could mean bits or bytes; write Gb/s for bits or GB/s for bytes");
    return {exact_value(text, number, candidate.scale * (bytes ? 8 : 1), " of bits a second")};
  }
  refuse(text, fmt::format("is not {}", kExpected));
}

Frequency parse_frequency(std::string_view text) {
  return {parse_with(text, kFrequencies, "a frequency such as 800MHz or 1.25GHz", " of hertz")};
}

double parse_fraction(std::string_view text) {
  constexpr std::string_view kExpected = "a number such as 0.001, 1e-3 or 0.1%";
  const Number number = split(text, kExpected);
  if (!number.unit.empty() && number.unit != "%") refuse(text, fmt::format("is not {}", kExpected));
  const std::string plain =
      fmt::format("{}e{}", number.digits, number.exponent - (number.unit.empty() ? 0 : 2));
  double value = 0;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec != std::errc{})
    refuse(text, "is out of range");
  return value;
}

std::string format_size(std::uint64_t bytes) {
  Unit best = kBinarySizes[0];
  for (const Unit& unit : kBinarySizes) {
    if (bytes > 0 && bytes % unit.scale == 0) best = unit;
  }
  return fmt::format("{}{}", bytes / best.scale, best.name);
}

std::string format_millimetres(std::uint64_t value) { return format_decimal(value, kLengths); }
std::string format_time(Time time) { return format_decimal(time.count(), kTimes); }
std::string format_rate(Rate rate) { return format_decimal(rate.bits_per_second, kBitRates); }
std::string format_frequency(Frequency value) { return format_decimal(value.hertz, kFrequencies); }

std::string readable_time(Time time) {
  return time == 0_ps ? "0 ns" : readable(time.count(), kTimes);
}

std::string readable_size(std::uint64_t bytes) { return readable(bytes, kBinarySizes); }

std::string readable_count(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string count_of(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", readable_count(count), one)
                      : fmt::format("{} {}", readable_count(count), many);
}

}  // namespace weft

#include "weft/core/parameters.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft {
namespace {

template <class Field, class T, class Parse, class Format>
Parameter bounded(std::string_view key, Field& field, Range<T> range, std::string_view meaning,
                  std::string_view unit, Parse parse, Format format) {
  Parameter parameter{std::string(key), std::string(unit),
                      fmt::format("{} to {}", format(range.min), format(range.max)),
                      std::string(meaning)};
  parameter.read = [&field, range, parse, accepted = parameter.range](std::string_view text) {
    const T value = parse(text);
    if (value < range.min || value > range.max)
      throw ConfigError(fmt::format("{} is outside the range {}", quote(text), accepted));
    field = static_cast<Field>(value);
  };
  parameter.value = [&field, format] { return Parameter::Value(format(field)); };
  return parameter;
}

bool parse_flag(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  throw ConfigError(quote(text) + " is not true or false");
}

}  // namespace

std::string to_text(const Parameter::Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

Parameter& Parameters::time(Key key, Time& field, Range<Time> range, std::string_view meaning) {
  return add(bounded(key, field, range, meaning, "time", parse_time, format_time));
}

Parameter& Parameters::rate(Key key, Rate& field, std::string_view meaning) {
  const Range<Rate> range{{1'000'000}, 100'000_Gbps};
  return add(bounded(key, field, range, meaning, "rate", parse_rate, format_rate));
}

Parameter& Parameters::frequency(Key key, Frequency& field, Range<Frequency> range,
                                 std::string_view meaning) {
  return add(bounded(key, field, range, meaning, "frequency", parse_frequency, format_frequency));
}

Parameter& Parameters::length(Key key, std::uint64_t& millimetres, Range<std::uint64_t> range,
                              std::string_view meaning) {
  return add(
      bounded(key, millimetres, range, meaning, "length", parse_millimetres, format_millimetres));
}

Parameter& Parameters::number(Key key, double& field, Range<double> range,
                              std::string_view meaning) {
  return add(bounded(key, field, range, meaning, "number", parse_fraction,
                     [](double value) { return value; }));
}

template <class Unsigned>
Parameter& Parameters::size(Key key, Unsigned& field, Range<std::uint64_t> range,
                            std::string_view meaning) {
  return add(bounded(key, field, range, meaning, "size", parse_size, format_size));
}

template <class Unsigned>
Parameter& Parameters::count(Key key, Unsigned& field, Range<std::uint64_t> range,
                             std::string_view meaning) {
  return add(bounded(key, field, range, meaning, "count", parse_count,
                     [](std::uint64_t value) { return value; }));
}

template Parameter& Parameters::size(Key, std::uint32_t&, Range<std::uint64_t>, std::string_view);
template Parameter& Parameters::size(Key, std::uint64_t&, Range<std::uint64_t>, std::string_view);
template Parameter& Parameters::count(Key, std::uint32_t&, Range<std::uint64_t>, std::string_view);
template Parameter& Parameters::count(Key, std::uint64_t&, Range<std::uint64_t>, std::string_view);

Parameter& Parameters::flag(Key key, bool& field, std::string_view meaning) {
  Parameter parameter{std::string(key), "flag", "true or false", std::string(meaning)};
  parameter.read = [&field](std::string_view text) { field = parse_flag(text); };
  parameter.value = [&field] { return Parameter::Value(field); };
  return add(std::move(parameter));
}

Parameter& Parameters::name(Key key, std::string& field, std::vector<std::string> choices,
                            std::string_view meaning) {
  auto set = [&field, choices](std::size_t index) { field = choices[index]; };
  return indexed(key, std::move(choices), meaning, std::move(set), [&field] { return field; });
}

Parameter& Parameters::indexed(Key key, std::vector<std::string> names, std::string_view meaning,
                               std::function<void(std::size_t)> set,
                               std::function<std::string()> get) {
  Parameter parameter{std::string(key), "name", one_of(names), std::string(meaning)};
  parameter.read = [names = std::move(names), set = std::move(set)](std::string_view text) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (equal_ignoring_case(trim(text), names[index])) return set(index);
    }
    throw ConfigError(fmt::format("{} is not {}", quote(text), one_of(names)));
  };
  parameter.value = [get = std::move(get)] { return Parameter::Value(get()); };
  return add(std::move(parameter));
}

const Parameter* Parameters::find(Key key) const {
  const auto found = std::ranges::find(all_, key, &Parameter::key);
  return found != all_.end() ? &*found : nullptr;
}

}  // namespace weft

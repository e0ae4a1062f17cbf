#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "weft/core/units.h"

namespace weft {

/// One setting, bound to the field that holds it. Parsing, errors, help and the resolved scenario
/// all come from this one declaration.
struct Parameter {
  using Value = std::variant<bool, std::uint64_t, double, std::string>;

  std::string key;
  std::string unit;
  std::string range;
  std::string meaning;
  std::string derivation;  ///< how the default follows from other values, if it does
  std::function<void(std::string_view)> read;  ///< throws ConfigError
  std::function<Value()> value;
  bool has_no_default = false;

  Parameter& derived(std::string how) {
    derivation = std::move(how);
    return *this;
  }
  Parameter& without_default() {
    has_no_default = true;
    return *this;
  }
};

std::string to_text(const Parameter::Value& value);

template <class T>
struct Range {
  T min;
  T max;
};

class Parameters {
 public:
  using Key = std::string_view;

  Parameter& time(Key key, Time& field, Range<Time> range, std::string_view meaning);
  Parameter& rate(Key key, Rate& field, std::string_view meaning);
  Parameter& frequency(Key key, Frequency& field, Range<Frequency> range, std::string_view meaning);
  Parameter& length(Key key, std::uint64_t& millimetres, Range<std::uint64_t> range,
                    std::string_view meaning);
  Parameter& number(Key key, double& field, Range<double> range, std::string_view meaning);
  Parameter& flag(Key key, bool& field, std::string_view meaning);
  Parameter& name(Key key, std::string& field, std::vector<std::string> choices,
                  std::string_view meaning);

  /// For a value with a syntax of its own.
  Parameter& add(Parameter parameter) { return all_.emplace_back(std::move(parameter)); }

  /// Unsigned is std::uint32_t or std::uint64_t.
  template <class Unsigned>
  Parameter& size(Key key, Unsigned& field, Range<std::uint64_t> range, std::string_view meaning);
  template <class Unsigned>
  Parameter& count(Key key, Unsigned& field, Range<std::uint64_t> range, std::string_view meaning);

  /// For one of `names`. `set` is given its index.
  Parameter& indexed(Key key, std::vector<std::string> names, std::string_view meaning,
                     std::function<void(std::size_t)> set, std::function<std::string()> get);

  /// `names` are in the order of the enumeration's values.
  template <class Enum>
  Parameter& choice(Key key, Enum& field, std::span<const std::string_view> names,
                    std::string_view meaning) {
    return indexed(
        key, {names.begin(), names.end()}, meaning,
        [&field](std::size_t index) { field = static_cast<Enum>(index); },
        [&field, names] { return std::string(names[static_cast<std::size_t>(field)]); });
  }

  const std::deque<Parameter>& all() const { return all_; }
  const Parameter* find(Key key) const;

  /// For a key that has been declared.
  Parameter& at(Key key) { return const_cast<Parameter&>(*find(key)); }

 private:
  std::deque<Parameter> all_;
};

}  // namespace weft

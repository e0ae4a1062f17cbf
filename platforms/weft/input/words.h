#pragma once

#include <algorithm>
#include <charconv>
#include <optional>

#include "weft/core/text.h"

namespace weft {

inline bool is_digits(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Letter case is ignored.
inline bool is_any_of(std::string_view word, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return equal_ignoring_case(word, name); });
}

/// Nothing unless the whole word is a number that fits.
template <class Integer>
std::optional<Integer> to_integer(std::string_view word, int base = 10) {
  Integer value = 0;
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data(), last, value, base);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace weft

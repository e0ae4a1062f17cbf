#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "weft/core/text.h"

namespace weft {

/// Where a user wrote something: a line of a file, a whole file (line 0), or an option.
struct Location {
  std::string source;
  std::size_t line = 0;

  /// "file:line".
  std::string text() const {
    return printable(source) + (line == 0 ? "" : ":" + std::to_string(line));
  }
};

/// "file:line: " and the formatted text.
template <class... Args>
std::string message_at(const Location& where, fmt::format_string<Args...> text, Args&&... args) {
  return where.text() + ": " + fmt::format(text, std::forward<Args>(args)...);
}

/// Bad input. The program prints the message and exits with status 2.
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, std::string_view cause) : InputError(where, "{}", cause) {}

  template <class... Args>

  InputError(const Location& where, fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(message_at(where, cause, std::forward<Args>(args)...)) {}
};

}  // namespace weft

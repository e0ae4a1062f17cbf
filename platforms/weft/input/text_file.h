#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/input/input_error.h"

namespace weft {

/// A whole file. Throws InputError at `named_at` if it cannot be read, or is over `largest`.
std::string read_bytes(const std::filesystem::path& path, const Location& named_at,
                       std::uint64_t largest);

/// A user's text file as UTF-8 with LF line ends, however it was saved: with CRLF or CR, a
/// byte-order mark, no-break spaces, or in UTF-16.
class TextFile {
 public:
  static constexpr std::uint64_t kLargest = std::uint64_t{256} << 20;

  /// Throws InputError: at `named_at` if the file cannot be read, else in the file itself.
  static TextFile load(const std::filesystem::path& path, const Location& named_at,
                       std::uint64_t largest = kLargest);
  TextFile(std::string name, std::string_view bytes);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  Location at(std::size_t line) const { return {name_, line}; }

 private:
  std::string name_;
  std::string text_;
};

/// Steps through the lines of a file that are not blank.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = 65536;

  explicit LineReader(const TextFile& file, std::size_t longest = kLongestLine)
      : file_(file), longest_(longest), rest_(file.text()) {}

  /// False at the end of the file, where number() stays at the last line read.
  bool next();

  /// The same, but also passes over lines that are only a comment.
  bool next_entry();

  /// Without blanks at either end.
  std::string_view line() const { return line_; }
  std::size_t number() const { return number_; }
  Location where() const { return file_.at(number_); }

  /// The line up to any '#', and the same split at blanks.
  std::string_view before_comment() const { return line_.substr(0, line_.find('#')); }
  std::vector<std::string_view> words() const;

  /// Reads a word with a parser of quantities, or fails naming `what`.
  template <class Value>
  Value read(std::string_view word, std::string_view what, Value (*parse)(std::string_view)) const {
    try {
      return parse(word);
    } catch (const ConfigError& error) {
      fail("{}: {}", what, error.what());
    }
  }
  std::uint64_t count(std::string_view word, std::string_view what) const {
    return read(word, what, parse_count);
  }

  [[noreturn]] void fail(std::string_view cause) const { throw InputError(where(), cause); }
  template <class... Args>

  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    throw InputError(where(), cause, std::forward<Args>(args)...);
  }

 private:
  const TextFile& file_;
  std::size_t longest_;
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
  std::size_t lines_passed_ = 0;
};

}  // namespace weft

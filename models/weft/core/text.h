#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The trimmed items between separators. A separator at the end adds no item.
std::vector<std::string_view> split(std::string_view text, char separator);

/// In the pattern, * stands for any text and ? for one byte. Letter case is ignored.
bool matches_wildcards(std::string_view pattern, std::string_view text);

/// Replaces control characters and broken UTF-8, so that a user's text cannot drive a terminal.
std::string printable(std::string_view text);

/// A user's text for a message: printable, in quotes, and cut if long.
std::string quote(std::string_view text);

/// Quoted where a POSIX shell needs it.
std::string shell_word(std::string_view word);
std::string shell_command(std::span<const std::string> words);

/// "a, b or c".
std::string one_of(std::span<const std::string> names);

/// The candidate that `word` is most likely a misspelling of, or nothing.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace weft

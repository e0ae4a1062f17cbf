#include "weft/workload/readers/goal_tokens.h"

#include <algorithm>

#include "weft/core/text.h"
#include "weft/input/words.h"

namespace weft::readers {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

std::size_t token_length(std::string_view text) {
  if (text.empty()) return 0;
  const bool is_word = is_letter(text[0]);
  if (!is_word && !is_digit(text[0]) && text[0] != '-') return 1;
  std::size_t length = 1;
  while (length < text.size() &&
         (is_digit(text[length]) || (is_word ? is_letter(text[length]) : text[length] == '.'))) {
    ++length;
  }
  return length;
}

}  // namespace

void GoalTokens::skip_blanks_and_comments() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//") || rest_.starts_with('#')) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos)
        throw InputError(file_.at(next_line_), "the comment that starts here never ends");
      length += 2;
    } else if (rest_[0] != ' ' && rest_[0] != '\t' && rest_[0] != '\n') {
      return;
    }
    next_line_ += static_cast<std::uint32_t>(std::count(rest_.data(), rest_.data() + length, '\n'));
    rest_.remove_prefix(length);
  }
}

std::string_view GoalTokens::take() {
  const std::string_view taken = next_;
  line_ = next_line_;
  skip_blanks_and_comments();
  next_ = rest_.substr(0, token_length(rest_));
  rest_.remove_prefix(next_.size());
  return taken;
}

bool GoalTokens::accept(std::string_view keyword) {
  if (!equal_ignoring_case(next_, keyword)) return false;
  take();
  return true;
}

void GoalTokens::expect(std::string_view keyword) {
  if (!accept(keyword)) fail_expecting(quote(keyword));
}

std::uint64_t GoalTokens::number(std::string_view what) {
  const auto value = to_integer<std::uint64_t>(next_);
  if (!value) fail_expecting(what);
  take();
  return *value;
}

std::string_view GoalTokens::label() {
  if (next_.empty() || !is_letter(next_[0])) fail_expecting("a label or an operation");
  return take();
}

void GoalTokens::fail_expecting(std::string_view what) const {
  if (next_.empty())
    throw InputError(where(), "expected {}, but the file ends; is it cut off?", what);
  throw InputError(file_.at(next_line_), "expected {}; found {}", what, quote(next_));
}

}  // namespace weft::readers

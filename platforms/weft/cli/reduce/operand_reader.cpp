#include "weft/cli/reduce/operand_reader.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "weft/core/text.h"
#include "weft/core/units.h"
#include "weft/input/input_error.h"

namespace weft::cli {
namespace {

constexpr std::size_t kBlockBytes = 256_KiB;
constexpr std::size_t kLongestLine = 16_MiB;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

constexpr auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
constexpr auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };

}  // namespace

bool OperandReader::read(Batch& batch) {
  if (error_) std::rethrow_exception(error_);
  if (ended_) return false;
  batch.operands.clear();
  batch.lines.clear();
  const std::size_t searched = unread_.size();
  receive();
  try {
    auto start = unread_.begin();
    for (auto end = std::find_if(start + searched, unread_.end(), ends_line); end != unread_.end();
         end = std::find_if(start, unread_.end(), ends_line)) {
      const bool completes_crlf = after_carriage_return_ && end == start && *end == '\n';
      after_carriage_return_ = *end == '\r';
      if (!completes_crlf) parse_line({start, end}, batch);
      start = end + 1;
    }
    unread_.erase(unread_.begin(), start);
    if (unread_.size() > kLongestLine) refuse("the line is longer than 16 MiB");
  } catch (const InputError&) {
    error_ = std::current_exception();
  }
  return true;
}

void OperandReader::receive() {
  char block[kBlockBytes];
  ssize_t size = 0;
  while ((size = ::read(STDIN_FILENO, block, sizeof block)) < 0) {
    if (errno != EINTR) throw InputError({"standard input"}, std::strerror(errno));
  }
  unread_.append(block, static_cast<std::size_t>(size));
  ended_ = size == 0;
  if (ended_) unread_ += '\n';
}

void OperandReader::parse_line(std::string_view text, Batch& batch) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    refuse("the text is UTF-16; save it as UTF-8 or ASCII");
  text = text.substr(0, std::min(text.find('#'), text.find("//")));
  const std::size_t first = batch.operands.size();
  for (auto end = text.begin();;) {
    const auto start = std::find_if_not(end, text.end(), is_blank);
    if (start == text.end()) break;
    end = std::find_if(start, text.end(), is_blank);
    batch.operands.push_back(parse_operand({start, end}));
  }
  const std::size_t count = batch.operands.size() - first;
  if (count > max_operands_) {
    refuse(fmt::format("{} operands, but the RTL takes at most {}; the model takes any number",
                       count, max_operands_));
  }
  if (count > 0) batch.lines.push_back({first, count});
  ++lines_done_;
}

std::uint64_t OperandReader::parse_operand(std::string_view word) const {
  const bool has_prefix = word.starts_with("0x") || word.starts_with("0X");
  const std::string_view digits = word.substr(has_prefix ? 2 : 0);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
  if (error == std::errc::invalid_argument || end != digits.end())
    refuse(quote(word) + " is not hexadecimal; write each operand's bits, with blanks between");
  const std::uint32_t bits = 8 * size_of(type_);
  if (error != std::errc{} || (bits < 64 && value >> bits != 0))
    refuse(fmt::format("{} is wider than the {} bits of {}", quote(word), bits, name_of(type_)));
  return value;
}

void OperandReader::refuse(std::string_view cause) const {
  throw InputError({"standard input", lines_done_ + 1}, cause);
}

}  // namespace weft::cli

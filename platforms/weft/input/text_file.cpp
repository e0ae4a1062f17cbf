#include "weft/input/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "weft/core/text.h"

namespace weft {
namespace {

constexpr std::pair<const char*, const char*> kPlainForms[] = {
    {"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}, {"\ufeff", ""}};

/// ICU reads the encoding from the byte-order mark, and takes a file without one as UTF-8.
std::string decode(std::string_view bytes) {
  static_assert(U_CHARSET_IS_UTF8);
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  std::string text;
  icu::UnicodeString(bytes.data(), size,
                     ucnv_detectUnicodeSignature(bytes.data(), size, nullptr, &status))
      .toUTF8String(text);
  return text;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, const Location& named_at,
                       std::uint64_t largest) {
  const auto refuse = [&](std::string_view cause) {
    const bool named_itself = named_at.source == path.string();
    throw InputError(named_at, "cannot read {}: {}", named_itself ? "it" : printable(path.string()),
                     cause);
  };
  const std::string too_large = "it is larger than the limit of " + readable_size(largest);
  std::error_code unknown_size;
  if (std::filesystem::file_size(path, unknown_size) > largest && !unknown_size) refuse(too_large);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (!file) refuse(std::strerror(errno));
  std::string bytes;
  char block[65536];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file.get())) {
    if (bytes.size() + size > largest) refuse(too_large);
    bytes.append(block, size);
  }
  if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
  return bytes;
}

TextFile TextFile::load(const std::filesystem::path& path, const Location& named_at,
                        std::uint64_t largest) {
  return {path.string(), read_bytes(path, named_at, largest)};
}

TextFile::TextFile(std::string name, std::string_view bytes) : name_(std::move(name)) {
  if (bytes.starts_with("\x1f\x8b")) throw InputError(at(1), "this file is compressed; unpack it");
  text_ = decode(bytes);
  for (const auto& [saved, plain] : kPlainForms) boost::replace_all(text_, saved, plain);
  if (text_.ends_with('\x1a')) text_.pop_back();  // the DOS end-of-file mark
  const auto nul = std::ranges::find(text_, '\0');
  if (nul != text_.end()) {
    throw InputError(at(1 + std::count(text_.begin(), nul, '\n')),
                     "this is not a text file: it holds a zero byte");
  }
}

bool LineReader::next() {
  while (!rest_.empty()) {
    const std::size_t length = std::min(rest_.find('\n'), rest_.size());
    const std::string_view line = trim(rest_.substr(0, length));
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    ++lines_passed_;
    if (line.empty()) continue;
    line_ = line;
    number_ = lines_passed_;
    if (line.size() > longest_)
      fail("the line is longer than the limit of {} characters", longest_);
    return true;
  }
  return false;
}

bool LineReader::next_entry() {
  while (next()) {
    if (!line_.starts_with('#')) return true;
  }
  return false;
}

std::vector<std::string_view> LineReader::words() const {
  std::vector<std::string_view> words;
  std::string_view rest = trim(before_comment());
  while (!rest.empty()) {
    words.push_back(rest.substr(0, rest.find_first_of(" \t")));
    rest = trim(rest.substr(words.back().size()));
  }
  return words;
}

}  // namespace weft

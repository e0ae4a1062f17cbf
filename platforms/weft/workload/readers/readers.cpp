#include "weft/workload/readers/readers.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

/// Text has a lower size limit than a Chakra file. A pipe cannot be read twice to tell which it is,
/// so it counts as text.
std::uint64_t largest_for(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return TextFile::kLargest;
  std::string head(4096, ' ');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  return is_binary(head) ? kLargestChakraFile : TextFile::kLargest;
}

std::string unpacked(const std::string& name, std::string bytes) {
  return is_gzip(bytes) ? gunzip(bytes, kLargestChakraFile, {name}) : std::move(bytes);
}

Reading read_text(const std::string& name, std::string_view bytes, const Options& options) {
  if (bytes.size() > TextFile::kLargest)
    throw InputError({name}, "it is larger than the limit of " + readable_size(TextFile::kLargest));
  const TextFile file(name, bytes);
  return reader_for(file)(file, options);
}

Reading read_rank_files(const std::vector<std::string>& names, const Location& named_at,
                        const Options& options) {
  const auto load = [&](std::uint32_t rank) {
    return unpacked(names[rank], read_bytes(names[rank], named_at, kLargestChakraFile));
  };
  return read_chakra(names, load, options);
}

Reading read_lone_rank(const std::string& name, std::string bytes, const Options& options) {
  return read_chakra(
      {name}, [&](std::uint32_t) { return std::move(bytes); }, options);
}

std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

/// Files such as trace_0.et and trace_1.et are most likely the ranks of one job.
void warn_of_namesakes(const std::filesystem::path& path, Reading& reading) {
  const std::string own = path.filename().string();
  std::vector<std::string> others;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(
           path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    const std::string name = entry.path().filename().string();
    if (name != own && without_digits(name) == without_digits(own)) others.push_back(name);
  }
  if (others.empty()) return;
  reading.warnings.push_back(fmt::format(
      "{}: every rank replays this file, and {} is not read; if that is another rank's, name the "
      "files <prefix>.<rank>.et",
      printable(path.string()), quote(*std::ranges::min_element(others))));
}

}  // namespace

Reading read_workload_bytes(const std::string& name, std::string bytes, const Options& options) {
  bytes = unpacked(name, std::move(bytes));
  if (is_chakra(name, bytes)) return read_lone_rank(name, std::move(bytes), options);
  return read_text(name, bytes, options);
}

Reading read_workload(const std::filesystem::path& path, const Location& named_at,
                      const Options& options) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) || std::filesystem::is_directory(path, ignored)) {
    const std::vector<std::string> names = rank_files_with_prefix(path, named_at);
    if (!names.empty()) return read_rank_files(names, named_at, options);
    if (std::filesystem::is_directory(path, ignored)) {
      throw InputError(
          named_at, "{} is a directory; for a Chakra trace, name one of its files, or their prefix",
          printable(path.string()));
    }
  }
  const std::string name = path.string();
  std::string bytes = unpacked(name, read_bytes(path, named_at, largest_for(path)));
  if (!is_chakra(name, bytes)) return read_text(name, bytes, options);
  const std::vector<std::string> names = rank_files_beside(path, named_at);
  if (names.size() <= 1) {
    Reading reading = read_lone_rank(name, std::move(bytes), options);
    if (names.empty()) warn_of_namesakes(path, reading);
    return reading;
  }
  std::string().swap(bytes);
  return read_rank_files(names, named_at, options);
}

}  // namespace weft::readers

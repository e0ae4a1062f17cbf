#include <map>

#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

// Where a rank has several files, the one with the earliest of these counts.
constexpr std::string_view kSuffixes[] = {".et", ".et.gz", ".eg"};

struct RankName {
  std::string prefix;
  std::uint32_t rank = 0;
  std::size_t suffix = 0;
};

std::optional<RankName> parse_name(std::string_view name) {
  for (std::size_t suffix = 0; suffix < std::size(kSuffixes); ++suffix) {
    if (!name.ends_with(kSuffixes[suffix])) continue;
    name.remove_suffix(kSuffixes[suffix].size());
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos) break;
    const auto rank = to_integer<std::uint32_t>(name.substr(dot + 1));
    if (!rank) break;
    return RankName{std::string(name.substr(0, dot)), *rank, suffix};
  }
  return std::nullopt;
}

std::vector<std::string> rank_files(const std::filesystem::path& folder, const std::string& prefix,
                                    std::size_t best_suffix, const Location& named_at) {
  std::map<std::uint32_t, std::map<std::size_t, std::string>> found;  // by rank and preference
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::filesystem::path name = entry.path().filename();
    const std::optional<RankName> parts = parse_name(name.string());
    if (!parts || parts->prefix != prefix) continue;
    found[parts->rank][parts->suffix == best_suffix ? 0 : parts->suffix + 1] = folder / name;
  }
  std::vector<std::string> names;
  for (const auto& [rank, files] : found) {
    if (found.size() > 1 && rank != names.size()) {
      throw InputError(named_at, "the Chakra trace {} has a file for rank {}, but none for rank {}",
                       printable((folder / prefix).string()), rank, names.size());
    }
    names.push_back(files.begin()->second);
  }
  return names;
}

}  // namespace

std::vector<std::string> rank_files_with_prefix(const std::filesystem::path& prefix,
                                                const Location& named_at) {
  return rank_files(prefix.parent_path(), prefix.filename().string(), 0, named_at);
}

std::vector<std::string> rank_files_beside(const std::filesystem::path& file,
                                           const Location& named_at) {
  const std::optional<RankName> parts = parse_name(file.filename().string());
  if (!parts) return {};
  return rank_files(file.parent_path(), parts->prefix, parts->suffix, named_at);
}

}  // namespace weft::readers

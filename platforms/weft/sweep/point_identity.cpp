#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fstream>
#include <set>

#include "weft/core/random.h"
#include "weft/sweep/sweep.h"
#include "weft/workload/readers/formats.h"

namespace weft::sweep {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<fs::path>;

std::uint64_t digest_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::uint64_t digest_of_file(const fs::path& path) {
  std::error_code ignored;
  std::ifstream file;
  if (fs::is_regular_file(path, ignored)) file.open(path, std::ios::binary);
  Seed digest;
  std::string block(64_KiB, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    digest = digest / digest_of({block.data(), static_cast<std::size_t>(file.gcount())});
  if (file.is_open() && !file.bad()) return digest.value;
  throw InputError({path.string()}, "a sweep needs an ordinary file, which it can read again");
}

/// A Chakra trace is named by one of its files, or by their prefix.
void add_named(const fs::path& path, Paths& paths) {
  std::error_code ignored;
  const bool is_file = fs::exists(path, ignored) && !fs::is_directory(path, ignored);
  if (is_file) paths.insert(path);
  try {
    const std::vector<std::string> ranks =
        is_file ? readers::rank_files_beside(path, {}) : readers::rank_files_with_prefix(path, {});
    paths.insert(ranks.begin(), ranks.end());
  } catch (const InputError&) {
    return;  // a set with a gap, which the scenario would have been refused for reading
  }
}

/// Finds the files in a resolved scenario, where every path is absolute.
void add_resolved(const boost::json::value& value, Paths& paths) {
  if (const auto* const text = value.if_string(); text != nullptr && text->starts_with('/')) {
    add_named(std::string(*text), paths);
  } else if (const auto* const object = value.if_object()) {
    for (const auto& field : *object) add_resolved(field.value(), paths);
  } else if (const auto* const array = value.if_array()) {
    for (const auto& item : *array) add_resolved(item, paths);
  }
}

/// Finds symbolic links as the user wrote them, because a trace's other ranks lie beside the link
/// and resolving has replaced it by its target.
void add_written(std::string_view key, const YamlNode& node, const fs::path& folder, Paths& paths) {
  std::error_code ignored;
  if (key == "file" || key.ends_with(".file")) {
    const fs::path path = fs::absolute(folder / node.text, ignored);
    if (fs::is_symlink(path, ignored)) add_named(path, paths);
  }
  for (const YamlNode& child : node.children) add_written(child.key, child, folder, paths);
}

}  // namespace

std::uint64_t digest_of_build() { return digest_of_file("/proc/self/exe"); }

std::uint64_t digest_of_inputs(const scenario::Document& document,
                               const boost::json::object& config,
                               const std::vector<fs::path>& included) {
  Paths paths(included.begin(), included.end());
  for (const auto& section : config) add_resolved(section.value(), paths);
  const fs::path folder = fs::path(document.name()).parent_path();
  for (const auto& [key, entry] : document.entries())
    add_written(key, entry.value, entry.from_option ? fs::path() : folder, paths);
  Seed digest;
  for (const fs::path& path : paths)
    digest = digest / path.filename().string() / digest_of_file(path);
  return digest.value;
}

std::string point_identity(std::uint64_t build, std::uint64_t inputs,
                           const boost::json::object& config) {
  return fmt::format("{:016x}", (Seed{build} / inputs / digest_of(serialize(config))).value);
}

}  // namespace weft::sweep

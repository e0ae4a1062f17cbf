#pragma once

#include <filesystem>
#include <string_view>

namespace weft::report {

/// The folder of --out. Making it and writing throw InputError.
class OutputFolder {
 public:
  /// Creates the folder and checks access, so that a bad path is found before the run.
  explicit OutputFolder(std::filesystem::path path);

  /// The file appears whole or not at all.
  void write(std::string_view name, std::string_view text) const;

  /// Removes what killed writers left. Nothing may be writing there.
  static void remove_partial_files(const std::filesystem::path& folder);

 private:
  std::filesystem::path path_;
};

}  // namespace weft::report

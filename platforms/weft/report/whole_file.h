#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft::report {

/// A file that an option names, and that appears whole or not at all. A pipe or a device is written
/// in place. Both functions throw InputError.
class WholeFile {
 public:
  /// Checks that the path can be written, so that a bad one is found before the run.
  WholeFile(std::string option, const std::string& path);

  void write(std::string_view bytes) const;

 private:
  [[noreturn]] void refuse(int error) const;

  std::string option_;
  std::string name_;
  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< empty if it is written in place
};

}  // namespace weft::report

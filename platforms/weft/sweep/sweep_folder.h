#pragma once

#include <optional>
#include <string>

#include "weft/launch/file.h"
#include "weft/report/output_folder.h"

namespace weft::sweep {

/// A sweep's --out folder, which it locks against other sweeps. Its functions throw InputError.
class SweepFolder {
 public:
  /// Moves an earlier sweep's tables and points aside, so that the folder shows only this one's
  /// wherever it is stopped. A helper only stores points.
  explicit SweepFolder(const std::filesystem::path& path, bool is_helper = false);
  ~SweepFolder() { remove_litter(); }

  /// A child calls this, because it may take a while to die and should not block the next sweep.
  void leave_lock_to_parent() { lock_ = launch::File(); }

  /// Locks a point, after waiting for any other process that is running it.
  launch::File claim(const std::string& identity) const;

  /// A point's record, if it and its results are just as they were stored. One that was moved
  /// aside comes back.
  std::optional<std::string> find(const std::string& identity) const;
  void store(const std::string& identity, const std::string& record,
             const std::string& results) const;

  /// Relative to the folder.
  static std::string results_file(const std::string& identity);

  void write(std::string_view name, std::string_view text) const { folder_.write(name, text); }

  /// Once the new tables are written: drops the old ones, and says which points remain aside.
  /// Returns warnings.
  [[nodiscard]] std::vector<std::string> finish() const;

 private:
  void set_aside_earlier() const;
  void remove_litter() const;

  std::filesystem::path path_;
  report::OutputFolder folder_;
  launch::File lock_;
  bool is_helper_;
};

}  // namespace weft::sweep

#pragma once

#include <string>
#include <vector>

namespace weft::report {

/// Left-aligned columns for a terminal. The last column wraps.
class Table {
 public:
  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  /// A cell longer than `widest_cell` pushes the rest of its row along.
  std::string text(std::size_t indent = 0, std::size_t widest_cell = 34) const;

  /// The same, as the comment lines of nccl-tests' output.
  std::string comment() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace weft::report

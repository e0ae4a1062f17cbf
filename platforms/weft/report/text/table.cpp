#include "weft/report/text/table.h"

#include <algorithm>
#include <sstream>

namespace weft::report {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kNarrowestColumn = 40;
constexpr std::size_t kGap = 2;

void append_wrapped(std::string& out, std::string_view text, std::size_t margin) {
  const std::size_t width = std::max(kLineWidth, margin + kNarrowestColumn) - margin;
  while (text.size() > width) {
    std::size_t cut = text.rfind(' ', width);
    if (cut == std::string_view::npos) cut = text.find(' ');
    if (cut == std::string_view::npos) break;
    out.append(text.substr(0, cut)).append("\n").append(margin, ' ');
    text.remove_prefix(cut + 1);
  }
  out += text;
}

}  // namespace

std::string Table::text(std::size_t indent, std::size_t widest_cell) const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      if (row[column].size() <= widest_cell)
        widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string out;
  for (const auto& row : rows_) {
    std::string line(indent, ' ');
    std::size_t margin = indent;
    for (std::size_t column = 0; column + 1 < row.size(); ++column) {
      margin += widths[column] + kGap;
      line += row[column];
      line.resize(std::max(margin, line.size() + kGap), ' ');
    }
    if (!row.empty()) append_wrapped(line, row.back(), margin);
    line.erase(line.find_last_not_of(' ') + 1);
    out += line + "\n";
  }
  return out;
}

std::string Table::comment() const {
  std::istringstream lines(text());
  std::string out;
  for (std::string line; std::getline(lines, line);) out += "# " + line + "\n";
  return out;
}

}  // namespace weft::report

#include "weft/search/line_search.h"

#include <algorithm>
#include <vector>

namespace weft::search {
namespace {

/// Each is the place of a tried value, and stands for the untried ones before the next.
using Gaps = std::vector<Line::const_iterator>;

/// A lone gap is cut in three, so that two points can run at once.
std::set<std::size_t> cut(Gaps gaps) {
  const auto width = [](Line::const_iterator gap) { return std::next(gap)->first - gap->first; };
  std::erase_if(gaps, [&](Line::const_iterator gap) { return width(gap) == 1; });
  std::set<std::size_t> values;
  for (const Line::const_iterator gap : gaps) {
    const std::size_t parts = gaps.size() == 1 && width(gap) > 2 ? 3 : 2;
    for (std::size_t part = 1; part < parts; ++part)
      values.insert(gap->first + width(gap) * part / parts);
  }
  return values;
}

/// Between "drops" and "does not fit" there may be a value that does neither.
Gaps between_unlike_failures(const Line& line) {
  Gaps gaps;
  for (auto at = line.begin(); std::next(at) != line.end(); ++at) {
    if ((at->second.causes & std::next(at)->second.causes) == 0) gaps.push_back(at);
  }
  return gaps;
}

/// Even steps, and doubling ones for a range that spans orders of magnitude.
std::set<std::size_t> scan(const Line& line, std::size_t size) {
  constexpr std::size_t kParts = 16;
  std::set<std::size_t> values;
  for (std::size_t part = 1; part < kParts; ++part) values.insert((size - 1) * part / kParts);
  for (std::size_t value = (size - 1) / kParts; value > 0; value /= 2) values.insert(value);
  std::erase_if(values, [&](std::size_t value) { return line.contains(value); });
  return values;
}

}  // namespace

std::set<std::size_t> next_values(const Line& line, std::size_t size, Side better,
                                  bool is_thorough) {
  if (line.empty()) return {0, (size - 1) / 2, size - 1};
  const auto rank = [](const Line::value_type& tried) { return tried.second.rank(); };
  const auto first = std::ranges::min_element(line, {}, rank);
  auto last = std::prev(line.end());
  while (rank(*last) != rank(*first)) --last;
  const bool is_feasible = first->second.is_feasible();
  const bool has_lower = first != line.begin();
  const bool has_higher = std::next(last) != line.end();

  if (!is_feasible) {
    if (auto values = cut(between_unlike_failures(line)); !values.empty()) return values;
    if (!is_thorough && !(has_lower && has_higher)) return {};
    better = Side::Either;
  }
  Gaps gaps;
  if (has_lower && better != Side::Higher) gaps.push_back(std::prev(first));
  if (has_higher && better != Side::Lower) gaps.push_back(last);
  if (std::next(first) == last) gaps.push_back(first);  // two equals may flank a valley
  const std::set<std::size_t> values = cut(gaps);
  return values.empty() && !is_feasible && is_thorough ? scan(line, size) : values;
}

}  // namespace weft::search

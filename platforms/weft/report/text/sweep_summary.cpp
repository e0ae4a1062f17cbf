#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/report/text/summary.h"
#include "weft/report/text/table.h"
#include "weft/results/sweep.h"

namespace weft::report {
namespace {

using results::Sweep;

constexpr std::size_t kMaxRows = 64;
constexpr std::size_t kLongestValue = 60;
constexpr std::size_t kMaxFailures = 12;

std::string paragraph(const std::string& text) {
  Table table;
  table.add({text});
  return table.text();
}

std::string mean_cell(const Sweep& sweep, const Sweep::Group& group, std::size_t figure) {
  const auto& spread = group.figures[figure];
  return spread ? readable_figure(sweep.figures[figure], spread->mean) : "-";
}

std::string last_cell(const Sweep& sweep, const Sweep::Group& group) {
  if (group.complete == 0) {
    const auto status = static_cast<std::size_t>(sweep.points[group.points.front()].status);
    return fmt::format("({})", results::kPointStatusNames[status]);
  }
  std::string text =
      group.limit ? printable(group.limit->resource + ": " + group.limit->place) : "-";
  if (group.limit && group.limit->place.empty()) text = group.limit->resource;
  if (group.complete == group.points.size()) return text;
  return fmt::format("{} (only {} of {} seeds completed)", text, group.complete,
                     group.points.size());
}

/// The cells between a group's headline figure and its limit, or with no group, their titles.
std::vector<std::string> other_cells(const Sweep& sweep, std::optional<std::size_t> index) {
  std::vector<std::string> cells;
  const auto add = [&](std::string_view name, const std::string& title) {
    cells.push_back(index ? mean_cell(sweep, sweep.groups[*index], sweep.index_of(name)) : title);
  };
  if (sweep.is_synthetic()) {
    for (const char* name : {"accepted", "latency_ns", "latency_p99_ns"}) {
      const std::size_t figure = sweep.index_of(name);
      if (figure != sweep.headline && figure < sweep.figures.size())
        add(name, sweep.figures[figure].label);
    }
    return cells;
  }
  if (sweep.figures[sweep.headline].unit != Sweep::Figure::Unit::Nanoseconds)
    add("finish_ns", "finish");
  const auto ratio = index ? times_slower(sweep, sweep.groups[*index]) : std::nullopt;
  cells.push_back(!index                ? "slower"
                  : sweep.best == index ? "best"
                  : ratio               ? fmt::format("{:.2f}x", *ratio)
                                        : "-");
  add("achieved", "of ideal");
  return cells;
}

std::string groups_table(const Sweep& sweep) {
  const Sweep::Figure& headline = sweep.figures[sweep.headline];
  const bool has_spread = sweep.points.size() > sweep.groups.size();
  Table table;
  std::vector<std::string> row;
  row.reserve(sweep.axes.size());
  for (const Sweep::Axis& axis : sweep.axes) row.push_back(axis.key);
  row.push_back(headline.label);
  if (has_spread) row.insert(row.end(), {"least", "most", "std dev"});
  std::ranges::move(other_cells(sweep, std::nullopt), std::back_inserter(row));
  row.emplace_back("limited by");
  table.add(row);
  for (std::size_t index = 0; index < std::min(sweep.groups.size(), kMaxRows); ++index) {
    const Sweep::Group& group = sweep.groups[index];
    row.clear();
    for (const std::string& value : group.values)
      row.push_back(value.size() <= kLongestValue ? printable(value) : quote(value));
    row.push_back(mean_cell(sweep, group, sweep.headline));
    const auto& spread = group.figures[sweep.headline];
    if (has_spread && spread && spread->deviation) {
      for (const double value : {spread->min, spread->max, *spread->deviation})
        row.push_back(readable_figure(headline, value));
    } else if (has_spread) {
      row.insert(row.end(), 3, "-");
    }
    std::ranges::move(other_cells(sweep, index), std::back_inserter(row));
    row.push_back(last_cell(sweep, group));
    table.add(row);
  }
  std::string text = table.text(0, 2 * kLongestValue);
  if (sweep.groups.size() <= kMaxRows) return text;
  return text + fmt::format("and {} more, which summary.csv lists\n",
                            readable_count(sweep.groups.size() - kMaxRows));
}

std::string failures(const Sweep& sweep) {
  std::string text;
  std::size_t count = 0;
  for (const Sweep::Group& group : sweep.groups) {
    if (group.complete == group.points.size() || ++count > kMaxFailures) continue;
    const std::string label = results::label_of(sweep.axes, group.values);
    text += paragraph(
        fmt::format("Not complete{}{}: {}", label.empty() ? "" : " with ", label, group.error));
  }
  if (count <= kMaxFailures) return text;
  return text +
         fmt::format("and {} more, which sweep.csv lists\n", readable_count(count - kMaxFailures));
}

}  // namespace

std::string sweep_summary(const Sweep& sweep) {
  std::string remarks;
  for (const std::string& note : sweep.notes) remarks += paragraph(note);
  remarks += failures(sweep);
  return paragraph(sweep.finding) + "\n" + groups_table(sweep) + (remarks.empty() ? "" : "\n") +
         remarks;
}

}  // namespace weft::report

#include "weft/report/html/load_map.h"

#include <array>
#include <map>

#include "weft/report/html/page_data.h"

namespace weft::report {
namespace {

namespace json = boost::json;
using topology::End;

constexpr std::size_t kMaxLines = 4096;

struct Worst {
  double value = 0;
  End port;

  void offer(double other, const End& at) {
    if (other > value) *this = {other, at};
  }
};

struct Line {
  std::uint32_t from = 0, to = 0;  // marks
  std::size_t cables = 0;
  bool has_fault = false;
  std::array<double, 2> busy_sum{};  // forth and back
  Worst busy, stalled, queue;

  void add(const results::Recording::Load& load, const End& port, bool is_back) {
    busy_sum[is_back ? 1 : 0] += load.busy;
    busy.offer(load.busy, port);
    stalled.offer(load.stalled, port);
    queue.offer(static_cast<double>(load.deepest_queue), port);
  }
};

std::vector<Line> merge_cables(const plan::Scenario& scenario, const Layout& layout,
                               const std::vector<results::Recording::Load>& loads) {
  const std::vector<topology::Cable>& cables = scenario.graph.cables;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Line> lines;
  const auto line_of = [&](const topology::Cable& cable) -> Line& {
    const std::pair ends = std::minmax({layout.mark_of(cable.a), layout.mark_of(cable.b)});
    return lines.try_emplace(ends, Line{ends.first, ends.second}).first->second;
  };
  for (std::size_t index = 0; index < cables.size(); ++index) {
    const topology::Cable& cable = cables[index];
    Line& line = line_of(cable);
    ++line.cables;
    if (loads.empty()) continue;
    const bool is_reversed = layout.mark_of(cable.a) != line.from;
    line.add(loads[2 * index], cable.a, is_reversed);
    line.add(loads[2 * index + 1], cable.b, !is_reversed);
  }
  for (const plan::Fault& fault : scenario.faults.listed) {
    for (const std::uint32_t index : fault.cables) line_of(cables[index]).has_fault = true;
  }
  std::vector<Line> list;
  list.reserve(lines.size());
  for (const auto& [ends, line] : lines) list.push_back(line);
  return list;
}

/// Orders the lines by their worst measure, so that the worst are drawn if there are too many.
void sort_by_heat(std::vector<Line>& lines) {
  double deepest = 1;
  for (const Line& line : lines) deepest = std::max(deepest, line.queue.value);
  const auto heat = [&](const Line& line) {
    return std::max({line.busy.value, line.stalled.value, line.queue.value / deepest});
  };
  std::ranges::stable_sort(lines, std::greater(), heat);
}

json::object line_data(const topology::Graph& graph, const Line& line) {
  const auto cables = static_cast<double>(line.cables);
  json::object data{{"ends", json::array{line.from, line.to}},
                    {"cables", line.cables},
                    {"mean", json::array{rounded(line.busy_sum[0] / cables),
                                         rounded(line.busy_sum[1] / cables)}}};
  for (const auto& [name, worst] :
       {std::pair{"busy", line.busy}, {"stalled", line.stalled}, {"queue", line.queue}}) {
    if (worst.value == 0) continue;
    data[name] = json::array{rounded(worst.value), graph.port_name(worst.port) + " to " +
                                                       graph.node(graph.peer(worst.port)).name};
  }
  if (line.has_fault) data["fault"] = true;
  return data;
}

}  // namespace

json::object load_map(const plan::Scenario& scenario, const results::Results& results) {
  const Layout layout(scenario.graph);
  json::array rows;
  for (const Layout::Row& row : layout.rows)
    rows.push_back(json::object{{"name", row.name}, {"members", row.members}});
  json::array sections;
  for (const Layout::Section& section : layout.sections) {
    sections.push_back(json::object{{"first", section.first},
                                    {"last", section.last},
                                    {"from", rounded(section.from)},
                                    {"to", rounded(section.to)}});
  }
  json::array marks;
  for (const Layout::Mark& mark : layout.marks) {
    marks.push_back(json::object{{"row", mark.row},
                                 {"x", rounded(mark.x)},
                                 {"first", mark.first},
                                 {"last", mark.last},
                                 {"members", mark.members}});
  }
  const std::vector<results::Recording::Load> none;
  const auto& loads = results.recording ? results.recording->loads : none;
  std::vector<Line> lines = merge_cables(scenario, layout, loads);
  sort_by_heat(lines);
  return {{"has_loads", !loads.empty()},
          {"rows", std::move(rows)},
          {"sections", std::move(sections)},
          {"marks", std::move(marks)},
          {"lines", first_of(lines, kMaxLines,
                             [&](const Line& line) { return line_data(scenario.graph, line); })}};
}

}  // namespace weft::report

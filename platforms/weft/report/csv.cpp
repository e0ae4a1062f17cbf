#include "weft/report/csv.h"

#include <fmt/format.h>

#include "weft/core/text.h"

namespace weft::report {
namespace {

using results::Sweep;

constexpr std::string_view kLastColumns = "limit_resource,limit_place,error\n";

std::string csv_nanoseconds(std::optional<Time> time) {
  return time ? fmt::format("{}.{:03}", time->count() / 1000, time->count() % 1000) : "";
}

std::string key_cells(const Sweep& sweep) {
  std::string text;
  for (const Sweep::Axis& axis : sweep.axes) text += csv_text(axis.key) + ",";
  return text;
}

std::string value_cells(const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) text += csv_text(value) + ",";
  return text;
}

std::string number_cell(std::optional<double> value) {
  return value ? fmt::format("{},", *value) : ",";
}

std::string last_cells(const std::optional<results::Limit>& limit, const std::string& error) {
  return fmt::format("{},{},{}\n", limit ? csv_text(limit->resource) : "",
                     limit ? csv_text(limit->place) : "", csv_text(error));
}

}  // namespace

std::string csv_text(std::string_view text) {
  std::string cell = printable(text);
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + "\"";
}

std::string flows_csv(const results::Results& results) {
  std::string text = "src,dst,bytes,start_ns,finish_ns\n";
  for (const results::Flow& flow : results.flows) {
    text += fmt::format("{},{},{},{},{}\n", flow.source, flow.destination, flow.bytes,
                        csv_nanoseconds(flow.start), csv_nanoseconds(flow.finish));
  }
  return text;
}

std::string counters_csv(const results::Results& results) {
  std::string text = "chip,port,counter,value\n";
  for (const results::CounterValue& row : results.counters) {
    text += fmt::format("{},{},{},{}\n", csv_text(row.chip),
                        row.port ? std::to_string(*row.port) : "", row.name, row.value);
  }
  return text;
}

std::string sweep_csv(const Sweep& sweep) {
  std::string text = key_cells(sweep) + "seed,status,";
  for (const Sweep::Figure& figure : sweep.figures) text += csv_text(figure.name) + ",";
  text += kLastColumns;
  for (const Sweep::Point& point : sweep.points) {
    text += fmt::format("{}{},{},", value_cells(point.values), point.seed,
                        results::kPointStatusNames[static_cast<std::size_t>(point.status)]);
    for (const std::optional<double>& value : point.figures) text += number_cell(value);
    text += last_cells(point.limit, point.error);
  }
  return text;
}

std::string summary_csv(const Sweep& sweep) {
  std::string text = key_cells(sweep) + "seeds,complete,";
  for (const Sweep::Figure& figure : sweep.figures) {
    for (const char* suffix : {"_mean", "_min", "_max", "_stddev"})
      text += csv_text(figure.name + suffix) + ",";
  }
  text += kLastColumns;
  for (const Sweep::Group& group : sweep.groups) {
    text += fmt::format("{}{},{},", value_cells(group.values), group.points.size(), group.complete);
    for (const std::optional<Sweep::Spread>& spread : group.figures) {
      text += spread ? number_cell(spread->mean) + number_cell(spread->min) +
                           number_cell(spread->max) + number_cell(spread->deviation)
                     : ",,,,";
    }
    text += last_cells(group.limit, group.error);
  }
  return text;
}

}  // namespace weft::report

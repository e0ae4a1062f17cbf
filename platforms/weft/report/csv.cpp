#include "weft/report/csv.h"

#include <fmt/format.h>

#include "weft/core/text.h"

namespace weft::report {
namespace {

std::string csv_nanoseconds(std::optional<Time> time) {
  return time ? fmt::format("{}.{:03}", time->count() / 1000, time->count() % 1000) : "";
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

}  // namespace weft::report

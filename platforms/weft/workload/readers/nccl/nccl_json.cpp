#include <fmt/format.h>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/nccl/nccl_log.h"
#include "weft/workload/readers/nccl/nccl_row.h"

namespace weft::readers {
namespace {

/// A value as the table would show it; empty if there is none.
std::string json_word(const boost::json::value& parent, std::string_view pointer) {
  boost::json::error_code error;
  const boost::json::value* const value = parent.find_pointer(pointer, error);
  if (value == nullptr) return {};
  if (value->is_string()) return std::string(trim(value->get_string()));
  if (value->is_double()) return fmt::format("{:f}", value->get_double());
  return value->is_int64() ? std::to_string(value->get_int64()) : "";
}

const boost::json::array& json_list(const boost::json::value& parent, std::string_view pointer) {
  static const boost::json::array none;
  boost::json::error_code error;
  const boost::json::value* const value = parent.find_pointer(pointer, error);
  return value != nullptr && value->is_array() ? value->get_array() : none;
}

NcclRoster roster_in(const boost::json::value& run, const Location& where) {
  NcclRoster roster;
  for (const boost::json::value& gpu : json_list(run, "/config/devices")) {
    roster.ranks[read_index(json_word(gpu, "/rank"), "rank", where)] = {
        json_word(gpu, "/hostname"), read_index(json_word(gpu, "/device"), "device", where),
        json_word(gpu, "/device_hex"), json_word(gpu, "/group")};
    roster.note_model(json_word(gpu, "/device_info"));
  }
  // It lists only the first GPU of each process, and the others follow on.
  const std::uint64_t gpus =
      std::uint64_t{read_index(json_word(run, "/config/nthreads"), "nthreads", where)} *
      read_index(json_word(run, "/config/ngpus"), "ngpus", where);
  if (gpus * roster.ranks.size() > kMaxRanks)
    throw InputError(where, over_limit(kMaxRanks, "rank"));
  for (const auto& [number, first] : std::map(roster.ranks)) {
    for (std::uint32_t next = 1; next < gpus && number % gpus == 0; ++next) {
      roster.ranks.try_emplace(
          number + next, NcclRoster::Rank{first.host, first.device + next, first.bus, first.group});
    }
  }
  for (const boost::json::value& variable : json_list(run, "/env")) {
    if (variable == "NCCL_MNNVL_ENABLE=0") roster.has_mnnvl = false;
  }
  return roster;
}

NcclSettings settings_in(const boost::json::value& run) {
  const auto count = [&](std::string_view pointer) {
    return positive_count(json_word(run, pointer));
  };
  boost::json::error_code error;
  const boost::json::value* const blocks = run.find_pointer("/config/blocking_collectives", error);
  NcclSettings settings{.gpus_per_thread = count("/config/ngpus"),
                        .iterations = count("/config/iterations"),
                        .is_blocking = blocks != nullptr && (*blocks == true || *blocks == "true"),
                        .is_graph = count("/config/graph").has_value()};
  for (const boost::json::value& variable : json_list(run, "/env")) {
    const std::string text = lower_case(json_word(variable, ""));
    const std::size_t equals = text.find('=');
    if (text.starts_with("nccl_") && equals < text.size() - 1)
      settings.environment[text.substr(0, equals)] = text.substr(equals + 1);
  }
  const auto net = settings.environment.find("nccl_net");
  settings.uses_sockets = net != settings.environment.end() && net->second == "socket";
  return settings;
}

}  // namespace

NcclTable read_nccl_json(const TextFile& file) {
  const Location where = file.at(0);
  boost::json::error_code error;
  const boost::json::value run = boost::json::parse(file.text(), error);
  if (error) throw InputError(where, "this is not valid JSON: " + error.message());
  if (json_list(run, "/results").size() > kMaxNcclRows)
    throw InputError(where, over_limit(kMaxNcclRows, "row"));

  NcclTable table{.program = json_word(run, "/args/0"), .settings = settings_in(run)};
  for (const boost::json::value& result : json_list(run, "/results")) {
    const auto word = [&](std::string_view pointer) {
      return lower_case(json_word(result, pointer));
    };
    const std::string cpu_time = word("/out_of_place/cpu_time");
    const Words words{word("/size"),
                      word("/count"),
                      word("/type"),
                      word("/redop").empty() ? "none" : word("/redop"),
                      word("/root"),
                      word("/out_of_place/time") + cpu_time,
                      word("/out_of_place/alg_bw"),
                      word("/out_of_place/bus_bw"),
                      "n/a"};
    const std::optional<NcclMeasurement> row =
        read_row(words, {.has_root = true, .is_cpu_time = !cpu_time.empty()}, where);
    if (!row || row->nanoseconds == 0) continue;
    if (table.rows.empty() && !cpu_time.empty()) table.warn(where, kCpuTimes);
    table.rows.push_back(*row);
  }
  if (table.rows.empty()) {
    throw InputError(
        where, "this JSON has no results with a size and a time, as nccl-tests writes with -J");
  }
  table.roster = roster_in(run, where);
  if (to_number(json_word(run, "/config/aggregated_iterations")) > 1)
    table.warn(where, kAggregated);
  if (to_number(json_word(run, "/out_of_bounds/count")) > 0) table.warn(where, kWrongValues);
  return table;
}

}  // namespace weft::readers

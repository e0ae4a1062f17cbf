#include "weft/report/html/page.h"
#include "weft/report/html/page_data.h"

namespace weft::report {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxBenchRows = 1024;

/// Null where the run has no such field.
json::value field(const json::value& run, std::string_view pointer) {
  boost::system::error_code error;
  const json::value* value = run.find_pointer(pointer, error);
  return value != nullptr ? *value : json::value();
}

json::object sentences_at(const json::array& runs, std::string_view pointer) {
  std::vector<std::string> sentences;
  for (const json::value& run : runs) {
    const json::value list = field(run, pointer);
    if (!list.is_array()) continue;
    for (const json::value& item : list.get_array()) {
      std::string sentence(item.as_string());
      if (std::find(sentences.begin(), sentences.end(), sentence) == sentences.end())
        sentences.push_back(std::move(sentence));
    }
  }
  return sentences_data(sentences);
}

json::object row_data(const json::value& run) {
  return {{"collective", field(run, "/collectives/0")},
          {"root", field(run, "/config/workload/root")},
          {"ideal_ns", field(run, "/why/ideal_ns")},
          {"achieved", field(run, "/why/achieved")},
          {"limit", field(run, "/why/limits/0")}};
}

}  // namespace

std::string bench_page(const json::object& bench) {
  const json::array& runs = bench.at("runs").as_array();
  // The rows that were estimated follow those that were run, and have only their collectives.
  const json::array& collectives = bench.at("collectives").as_array();
  const json::object rows = first_of(collectives, kMaxBenchRows, [&](const json::value& item) {
    const auto index = static_cast<std::size_t>(&item - collectives.data());
    return index < runs.size() ? row_data(runs[index]) : json::object{{"collective", item}};
  });
  json::object data{{"page", "bench"},
                    {"status", bench.at("status")},
                    {"rows", rows},
                    {"problems", sentences_at(runs, "/problems")},
                    {"fallbacks", sentences_at(runs, "/fallbacks")},
                    {"warnings", sentences_at(runs, "/run/warnings")}};
  if (!runs.empty()) {
    data["name"] = field(runs.back(), "/config/fabric");
    data["keys"] = keys_data(runs.back().at("config").as_object());
  }
  if (const json::value* against = bench.if_contains("against")) {
    data["against"] = *against;
    data["against"].at("rows") = first_of(against->at("rows").as_array(), kMaxBenchRows);
  }
  return html_page(data);
}

}  // namespace weft::report

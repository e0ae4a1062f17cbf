#include "weft/acceptance/scorecard.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/plan/bill/bill.h"
#include "weft/report/csv.h"
#include "weft/report/text/table.h"
#include "weft/results/json.h"

namespace weft::acceptance {
namespace {

namespace json = boost::json;

json::object score_json(const Entrant& entrant, std::size_t index) {
  const Test& test = entrant.tests[index];
  const Score& score = entrant.scores[index];
  const bool has_run = !test.settings.empty(), is_complete = has_run && score.error.empty();
  const auto base = static_cast<std::size_t>(
      std::ranges::find(entrant.tests, test.baseline, &Test::name) - entrant.tests.begin());
  const bool has_base =
      is_complete && base < entrant.tests.size() && entrant.scores[base].error.empty();
  const auto known = [is_complete](auto value) {
    return is_complete ? json::value(value) : json::value();
  };
  return {{"test", test.name},
          {"status", is_complete ? "complete"
                     : has_run   ? "failed"
                                 : "skipped"},
          {"mean_ns", known(to_ns(score.mean))},
          {"tail_ns", known(to_ns(score.tail))},
          {"slowdown", has_base ? json::value(to_ns(score.tail) / to_ns(entrant.scores[base].tail))
                                : json::value()},
          {"drops", known(score.drops)},
          {"pauses", known(score.pauses)},
          {"error", has_run ? score.error : "no cable joins two switches"}};
}

json::object entrant_json(const Entrant& entrant) {
  const plan::Scenario& idle = entrant.idle;
  const plan::Bill bill = plan::bill_of(idle);
  plan::Total cost = bill.cost(plan::Build::Stated), watts = bill.watts(plan::Build::Stated);
  json::object fields{
      {"fabric", entrant.fabric},
      {"switch", idle.settings.switch_chip},
      {"nic", idle.settings.nic_chip},
      {"host_rate_Gbps",
       static_cast<double>(idle.rate_of(idle.graph.hosts.front()).bits_per_second) / 1e9},
      {"switches", bill.count(plan::Build::Stated, plan::Part::Kind::Switch)},
      {"cables", bill.count(plan::Build::Stated, plan::Part::Kind::Cable)},
      {"cost", json::value_from(cost.whole())},
      {"watts", json::value_from(watts.whole())},
      {"known_watts", watts.sum}};
  cost.missing.merge(watts.missing);
  fields["missing"] = json::value_from(cost.missing);
  json::array& scores = fields["scores"].emplace_array();
  for (std::size_t index = 0; index < entrant.tests.size(); ++index)
    scores.push_back(score_json(entrant, index));
  return fields;
}

std::string text_at(const json::value& value, std::string_view key) {
  return std::string(value.at(key).as_string());
}
double number_at(const json::value& value, std::string_view key) {
  return value.at(key).to_number<double>();
}

std::string whole_at(const json::value& value, std::string_view key) {
  return value.at(key).is_null() ? "unknown" : readable_count(std::llround(number_at(value, key)));
}

std::string time_at(const json::value& score, std::string_view key) {
  if (score.at(key).is_null()) return text_at(score, "status");
  const std::string time = readable_time(Time(std::llround(number_at(score, key) * 1e3)));
  return key != "tail_ns" || score.at("slowdown").is_null()
             ? time
             : fmt::format("{} (x{:.2f})", time, number_at(score, "slowdown"));
}

}  // namespace

json::object scorecard_json(const std::vector<Entrant>& entrants) {
  const Entrant& first = entrants.front();
  json::array tests, fabrics;
  for (const Test& test : first.tests)
    tests.push_back({{"name", test.name}, {"description", test.description}});
  for (const Entrant& entrant : entrants) fabrics.push_back(entrant_json(entrant));
  return {{"format", 1},
          {"hosts", first.idle.hosts()},
          {"tests", std::move(tests)},
          {"fabrics", std::move(fabrics)}};
}

std::string scorecard_text(const json::object& card) {
  const json::array &fabrics = card.at("fabrics").as_array(), &tests = card.at("tests").as_array();
  report::Table table, notes;
  const auto add = [&](std::string label, std::string part, const auto& cell_of) {
    std::vector<std::string> row{std::move(label), std::move(part)};
    for (const json::value& fabric : fabrics) row.push_back(cell_of(fabric));
    row.emplace_back();  // so that no figure wraps
    table.add(std::move(row));
  };
  add(count_of(card.at("hosts").to_number<std::uint64_t>(), "host"), "",
      [](const json::value& fabric) { return text_at(fabric, "fabric"); });
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const std::string name = text_at(tests[index], "name");
    add(name, "mean", [&](const json::value& fabric) {
      return time_at(fabric.at("scores").at(index), "mean_ns");
    });
    add("", "tail", [&](const json::value& fabric) {
      return time_at(fabric.at("scores").at(index), "tail_ns");
    });
    notes.add({name, text_at(tests[index], "description")});
    for (const json::value& fabric : fabrics) {
      const std::string error = text_at(fabric.at("scores").at(index), "error");
      if (!error.empty())
        notes.add({"", fmt::format("on {}: {}", text_at(fabric, "fabric"), printable(error))});
    }
  }
  for (const auto& [label, key] : {std::pair("Gb/s a host", "host_rate_Gbps"),
                                   {"switches", "switches"},
                                   {"cables", "cables"},
                                   {"cost", "cost"}})
    add(label, "", [field = key](const json::value& fabric) { return whole_at(fabric, field); });
  add("power", "W", [](const json::value& fabric) {
    return (fabric.at("watts").is_null() ? "over " : "") + whole_at(fabric, "known_watts");
  });
  notes.add({"tail", "the slowest group or flow; in brackets, over that of the undisturbed test"});
  std::set<std::string> missing;
  for (const json::value& fabric : fabrics) {
    for (const json::value& key : fabric.at("missing").as_array()) missing.emplace(key.as_string());
  }
  if (!missing.empty())
    notes.add({"cost and power", fmt::format("need {}", fmt::join(missing, ", "))});
  return table.text() + "\n" + notes.text();
}

std::string scorecard_csv(const json::object& card) {
  const auto cell = [](const json::value& value) {
    return value.is_null()     ? ""
           : value.is_string() ? report::csv_text(value.as_string())
                               : fmt::to_string(value.to_number<double>());
  };
  const auto of_score = {"test",     "status", "mean_ns", "tail_ns",
                         "slowdown", "drops",  "pauses",  "error"};
  const auto of_fabric = {"fabric", "host_rate_Gbps", "switches", "cables", "cost", "watts"};
  std::string text = fmt::format("{},{}\n", fmt::join(of_fabric, ","), fmt::join(of_score, ","));
  for (const json::value& fabric : card.at("fabrics").as_array()) {
    for (const json::value& score : fabric.at("scores").as_array()) {
      for (const char* key : of_fabric) text += cell(fabric.at(key)) + ",";
      for (const char* key : of_score) text += cell(score.at(key)) + ",";
      text.back() = '\n';
    }
  }
  return text;
}

}  // namespace weft::acceptance

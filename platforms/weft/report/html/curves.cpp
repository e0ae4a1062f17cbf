#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "weft/report/html/page_data.h"

namespace weft::report {
namespace {

namespace json = boost::json;
using results::Recording;

constexpr std::size_t kMaxPorts = 6;
constexpr std::size_t kMaxKinds = 16;
constexpr double kBinsAnOctave = 8;

json::value distribution(std::string_view subject, std::vector<double> values, std::size_t count,
                         std::size_t steps) {
  if (values.empty()) return nullptr;
  std::sort(values.begin(), values.end());
  std::set<std::size_t> ranks{1, values.size()};
  for (std::size_t step = 1; step < steps; ++step)
    ranks.insert(ceil_div(step * values.size(), steps));
  for (std::size_t part = 100; part <= values.size(); part *= 10)
    ranks.insert(values.size() - values.size() / part);
  json::array points;
  for (const std::size_t rank : ranks) {
    points.push_back(json::array{rounded(values[rank - 1]),
                                 rounded(static_cast<double>(rank) / static_cast<double>(count))});
  }
  return json::object{{"subject", subject},
                      {"count", count},
                      {"finished", values.size()},
                      {"points", std::move(points)}};
}

template <class Values>
json::array scaled(const Values& values, double scale = 1) {
  json::array list;
  for (const double value : values) list.emplace_back(rounded(value * scale));
  return list;
}

json::array worst_ports(const Recording& recording, Recording::Series Recording::Port::*series) {
  std::multimap<double, const Recording::Port*, std::greater<>> ranked;
  for (const Recording::Port& port : recording.ports) {
    const double sum = std::accumulate((port.*series).begin(), (port.*series).end(), 0.0);
    if (sum > 0) ranked.emplace(sum, &port);
  }
  json::array list;
  for (const auto& [sum, port] : ranked) {
    if (list.size() == kMaxPorts) break;
    list.push_back(json::object{{"name", port->name}, {"values", scaled(port->*series)}});
  }
  return list;
}

bool has_steps(const results::Results& results) {
  return results.recording && results.recording->end > 0_ps && results.recording->step > 0_ps;
}

}  // namespace

std::vector<double> per_nanosecond(const Recording& recording, const Recording::Series& amounts,
                                   std::size_t merged) {
  std::vector<double> rates;
  for (std::size_t first = 0; first < amounts.size(); first += merged) {
    const std::size_t end = std::min(first + merged, amounts.size());
    const double step = to_ns(recording.step);
    const double length = std::min(step * static_cast<double>(end), to_ns(recording.end)) -
                          step * static_cast<double>(first);
    const double amount = std::accumulate(amounts.data() + first, amounts.data() + end, 0.0);
    rates.push_back(length > 0 ? amount / length : 0);
  }
  return rates;
}

json::value completion_curve(const results::Results& results, std::size_t steps) {
  std::vector<double> times;
  for (const results::Flow& flow : results.flows) {
    if (flow.start && flow.finish) times.push_back(to_ns(*flow.finish - *flow.start));
  }
  if (!results.flows.empty())
    return distribution("flows", std::move(times), results.flows.size(), steps);
  if (results.collectives.size() < 2) return nullptr;
  for (const results::Collective& collective : results.collectives) {
    if (collective.time) times.push_back(to_ns(*collective.time));
  }
  return distribution("collectives", std::move(times), results.collectives.size(), steps);
}

json::value goodput_curve(const results::Results& results, std::size_t steps) {
  std::vector<double> rates;
  for (const results::Flow& flow : results.flows) {
    if (flow.start && flow.finish && *flow.finish > *flow.start)
      rates.push_back(8 * static_cast<double>(flow.bytes) / to_ns(*flow.finish - *flow.start));
  }
  const std::size_t count = rates.size();
  return distribution("finished flows", std::move(rates), count, steps);
}

json::value delivery_curve(const results::Results& results, std::size_t max_steps) {
  if (!results.recording || !has_steps(results)) return nullptr;
  const Recording& recording = *results.recording;
  const std::size_t merged =
      std::max<std::size_t>(ceil_div(recording.delivered_bytes.size(), max_steps), 1);
  return json::object{
      {"step_ns", to_ns(recording.step) * static_cast<double>(merged)},
      {"end_ns", to_ns(recording.end)},
      {"values", scaled(per_nanosecond(recording, recording.delivered_bytes, merged), 8)}};
}

json::value time_curves(const results::Results& results) {
  if (!results.recording || !has_steps(results)) return nullptr;
  const Recording& recording = *results.recording;
  const auto gigabits = [&](const Recording::Series& bytes) {
    return scaled(per_nanosecond(recording, bytes), 8);
  };
  const auto per_microsecond = [&](const Recording::Series& counts) {
    return scaled(per_nanosecond(recording, counts), 1e3);
  };
  json::array flows;
  for (const Recording::FlowRate& rate : recording.flows) {
    const results::Flow& flow = results.flows[rate.flow];
    flows.push_back(
        json::object{{"name", fmt::format("host {} to {}", flow.source, flow.destination)},
                     {"values", gigabits(rate.bytes)}});
  }
  return json::object{{"step_ns", to_ns(recording.step)},
                      {"end_ns", to_ns(recording.end)},
                      {"delivered", gigabits(recording.delivered_bytes)},
                      {"deepest_queue", scaled(recording.deepest_queue_bytes)},
                      {"pauses", per_microsecond(recording.pauses)},
                      {"ecn_marks", per_microsecond(recording.ecn_marks)},
                      {"drops", per_microsecond(recording.drops)},
                      {"trims", per_microsecond(recording.trims)},
                      {"retransmits", per_microsecond(recording.retransmits)},
                      {"flows", std::move(flows)},
                      {"busy", worst_ports(recording, &Recording::Port::busy)},
                      {"stalled", worst_ports(recording, &Recording::Port::stalled)},
                      {"queues", worst_ports(recording, &Recording::Port::queue_bytes)}};
}

json::value bandwidth_curves(const results::Results& results) {
  struct Bin {
    double count = 0, bytes = 0, bus_bytes = 0, time = 0;
  };
  std::map<std::string, std::map<long, Bin>> kinds;
  for (const results::Collective& item : results.collectives) {
    if (!item.time || *item.time == 0_ps || item.bytes == 0) continue;
    const std::string name = fmt::format("{}, {}, {} ranks", item.kind, item.algorithm, item.ranks);
    const auto bytes = static_cast<double>(item.bytes);
    Bin& bin = kinds[name][std::lround(kBinsAnOctave * std::log2(bytes))];
    bin = {bin.count + 1, bin.bytes + bytes, bin.bus_bytes + bytes * item.bus_factor,
           bin.time + to_ns(*item.time)};
  }
  if (kinds.empty()) return nullptr;
  return first_of(std::vector(kinds.begin(), kinds.end()), kMaxKinds, [](const auto& kind) {
    json::array points;
    for (const auto& [octave, bin] : kind.second)
      points.push_back(json::array{bin.bytes / bin.count, rounded(bin.bus_bytes / bin.time)});
    return json::object{{"name", kind.first}, {"points", std::move(points)}};
  });
}

}  // namespace weft::report

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "weft/core/quantity.h"
#include "weft/report/html/page_data.h"
#include "weft/report/perfetto.h"

namespace weft::report {
namespace {

using plan::Scenario;
using results::Recording;
using results::Results;
using Track = PerfettoWriter::Track;

void add_events(PerfettoWriter& writer, const Scenario& scenario, const Results& results,
                Time end) {
  const Track run = writer.add_track(PerfettoWriter::kTop, "Run");
  writer.slice(run, 0_ps, end, scenario.name,
               {{"status", results::kStatusNames[static_cast<int>(results.status)]},
                {"fabric", scenario.settings.fabric},
                {"topology", scenario.topology_summary},
                {"workload", scenario.workload_summary}});
  if (scenario.faults.listed.empty() && results.incidents.empty()) return;
  const Track events = writer.add_track(run, "Faults and incidents");
  for (const plan::Fault& fault : scenario.faults.listed) {
    if (fault.at > end) continue;
    writer.instant(events, fault.at,
                   fmt::format("{}: {}", fault.target,
                               scenario::kFaultStateNames[static_cast<int>(fault.state)]));
  }
  for (const results::Incident& incident : results.incidents) {
    writer.instant(events, incident.time.value_or(end), incident.kind,
                   {{"description", incident.description}});
  }
}

void add_counters(PerfettoWriter& writer, const Results& results, const Recording& recording) {
  const auto add = [&](Track parent, std::string_view name, std::string_view unit,
                       const auto& values, double scale) {
    if (std::all_of(values.begin(), values.end(), [](double value) { return value == 0; })) return;
    const Track track = writer.add_track(parent, name, unit);
    for (std::size_t step = 0; step < values.size(); ++step) {
      if (step > 0 && values[step] == values[step - 1]) continue;
      writer.count(track, recording.step * static_cast<std::int64_t>(step), values[step] * scale);
    }
    writer.count(track, recording.end, 0);
  };
  const Track fabric = writer.add_track(PerfettoWriter::kTop, "Fabric");
  add(fabric, "delivered", "Gb/s", per_nanosecond(recording, recording.delivered_bytes), 8);
  add(fabric, "deepest queue", "B", recording.deepest_queue_bytes, 1);
  for (const auto& [name, counts] : {std::pair{"pauses", &recording.pauses},
                                     {"ECN marks", &recording.ecn_marks},
                                     {"drops", &recording.drops},
                                     {"trims", &recording.trims},
                                     {"retransmits", &recording.retransmits}}) {
    add(fabric, name, "/us", per_nanosecond(recording, *counts), 1e3);
  }
  const Track ports = writer.add_track(PerfettoWriter::kTop, "Ports");
  for (const Recording::Port& port : recording.ports) {
    const Track track = writer.add_track(ports, port.name);
    add(track, "busy", "%", port.busy, 100);
    add(track, "stalled", "%", port.stalled, 100);
    add(track, "queue", "B", port.queue_bytes, 1);
  }
  if (recording.flows.empty()) return;
  const Track flows = writer.add_track(PerfettoWriter::kTop, "Flows");
  for (const Recording::FlowRate& rate : recording.flows) {
    const results::Flow& flow = results.flows[rate.flow];
    add(flows, fmt::format("flow {}: host {} to {}", rate.flow, flow.source, flow.destination),
        "Gb/s", per_nanosecond(recording, rate.bytes), 8);
  }
}

/// The tracks of one kind of span at one chip. Slices on a track may only nest, so a span that
/// overlaps others takes a track of its own.
class Lanes {
 public:
  Track take(PerfettoWriter& writer, Track parent, std::string_view name, Time start, Time finish) {
    Track track = 0;
    if (!by_end_.empty() && by_end_.begin()->first <= start) {
      track = by_end_.extract(by_end_.begin()).mapped();
    } else {
      track = writer.add_track(parent, name);
    }
    by_end_.emplace(finish, track);
    return track;
  }

 private:
  std::multimap<Time, Track> by_end_;
};

void add_slice(PerfettoWriter& writer, Track track, const Scenario& scenario,
               const Results& results, const Recording::Span& span) {
  switch (span.kind) {
    case Recording::Span::Kind::Send:
      return writer.slice(track, span.start, span.finish,
                          "send to " + scenario.graph.hosts[span.subject].name,
                          {{"bytes", span.bytes}});
    case Recording::Span::Kind::Compute:
      return writer.slice(track, span.start, span.finish, "compute", {});
    case Recording::Span::Kind::Collective: {
      const results::Collective& item = results.collectives[span.subject];
      writer.slice(track, span.start, span.finish, item.kind + " " + readable_size(item.bytes),
                   {{"bytes", item.bytes},
                    {"algorithm", item.algorithm},
                    {"ranks", std::uint64_t{item.ranks}}});
    }
  }
}

void add_spans(PerfettoWriter& writer, const Scenario& scenario, const Results& results,
               const Recording& recording) {
  if (recording.spans.empty()) return;
  const Track hosts = writer.add_track(PerfettoWriter::kTop, "Hosts");
  for (auto span = recording.spans.begin(); span != recording.spans.end();) {
    const std::uint32_t host = span->host;
    const Track parent = writer.add_track(hosts, scenario.graph.hosts[host].name);
    std::array<Lanes, 3> lanes;
    for (; span != recording.spans.end() && span->host == host; ++span) {
      constexpr std::string_view kNames[] = {"sends", "compute", "collectives"};
      const auto kind = static_cast<std::size_t>(span->kind);
      const Track track = lanes[kind].take(writer, parent, kNames[kind], span->start, span->finish);
      add_slice(writer, track, scenario, results, *span);
    }
  }
}

void add_stages(PerfettoWriter& writer, const Scenario& scenario, const Recording& recording) {
  if (recording.stages.empty()) return;
  const Track switches = writer.add_track(PerfettoWriter::kTop, "Packets in switches");
  for (auto stage = recording.stages.begin(); stage != recording.stages.end();) {
    const std::uint32_t chip = stage->chip;
    const topology::Switch& node = scenario.graph.switches[chip];
    const Track parent = writer.add_track(switches, node.name);
    Lanes lanes;
    while (stage != recording.stages.end() && stage->chip == chip) {
      const auto end = std::find_if(stage, recording.stages.end(), [&](const auto& later) {
        return later.chip != chip || later.packet != stage->packet;
      });
      const Track track = lanes.take(writer, parent, "packets", stage->start, (end - 1)->finish);
      for (; stage != end; ++stage) {
        writer.slice(track, stage->start, stage->finish, stage->name,
                     {{"ingress port", std::uint64_t{node.ports[stage->ingress].label}},
                      {"egress port", std::uint64_t{node.ports[stage->egress].label}},
                      {"bytes", std::uint64_t{stage->bytes}}});
      }
    }
  }
}

}  // namespace

std::string perfetto_trace(const Scenario& scenario, const Results& results) {
  PerfettoWriter writer;
  add_events(writer, scenario, results,
             std::max(results.finish, results.recording ? results.recording->end : 0_ps));
  if (results.recording) {
    add_counters(writer, results, *results.recording);
    add_spans(writer, scenario, results, *results.recording);
    add_stages(writer, scenario, *results.recording);
  }
  return writer.take();
}

}  // namespace weft::report

#include "weft/cycle/measure/measure.h"
#include "weft/mpi/share.h"
#include "weft/runtime/counter_tables.h"

namespace weft::cycle {
namespace {

void count_in_hosts(Platform& platform, results::Accounting& sums) {
  const TrafficCounters& traffic = platform.traffic.counters;
  sums.packets_made += traffic.sent;
  sums.packets_received += traffic.accepted + traffic.trimmed;
  for (const Host* const host : platform.own_hosts) {
    for (const Card& card : host->cards()) {
      Nic* const nic = card.nic.get();
      const NicCounters counters = nic->counters();
      sums.packets_made += counters.packets_made();
      sums.packets_held += nic->reorder().packets_held();
      std::uint64_t arrived = 0;
      for (std::size_t port = 0; port < nic->port_count(); ++port) {
        const PortCounters at_port = nic->port(port).counters();
        arrived += at_port.receive_packets - at_port.overruns;
      }
      sums.packets_received += arrived - counters.damaged_drops - nic->reorder().packets_held();
    }
  }
}

void count_in_switches(const Platform& platform, results::Accounting& sums) {
  for (const Switch* const chip : platform.own_switches) {
    sums.packets_made += chip->packets_emitted();
    sums.packets_received += chip->packets_consumed();
    sums.cells_held += chip->cells_held();
    if (chip->crossbar() != nullptr) sums.packets_held += chip->crossbar()->packets_held();
    if (const CellFabric* const cells = chip->cell_fabric()) {
      sums.packets_made += cells->counters().made;
      sums.packets_received += cells->counters().consumed;
      sums.packets_held += cells->packets_held();
    }
    if (chip->aggregation() == nullptr) continue;
    for (const auto& group : chip->aggregation()->groups()) {
      sums.packets_held += group->packets_held();
      sums.slots_held += group->slots_held();
    }
  }
}

}  // namespace

Totals totals_so_far(Platform& platform) {
  const TrafficCounters& traffic = platform.traffic.counters;
  Totals totals{.data_packets = traffic.sent,
                .delivered_bytes = traffic.payload_bytes,
                .drops = traffic.damaged};
  const auto add = [&totals, protocol = platform.run.scenario.protocol()](const auto& counters) {
    totals = add_to_totals(totals, counters, runtime::table_of(counters, protocol));
  };
  for (Host* const host : platform.own_hosts) {
    totals.scale_up_bytes += host->carrier().scale_up_bytes();
    const ScaleUpEndpoint* const endpoint = host->carrier().scale_up_endpoint();
    for (std::size_t link = 0; endpoint != nullptr && link < endpoint->port_count(); ++link)
      totals.replays += endpoint->port(link).counters().replayed;
    for (const Card& card : host->cards()) {
      add(card.nic->counters());
      if (card.adapter) add(card.adapter->counters());
      if (card.pcie) add(card.pcie->counters());
    }
  }
  for (const auto& chip : platform.scale_up_switches) {
    for (std::size_t port = 0; port < chip->port_count(); ++port)
      totals.replays += chip->port(port).counters().replayed;
  }
  for (const Switch* const chip : platform.own_switches) {
    add(chip->counters());
    if (chip->cell_fabric() != nullptr) add(chip->cell_fabric()->counters());
    if (chip->aggregation() != nullptr) add(chip->aggregation()->counters());
  }
  platform.for_each_port(
      [&](std::size_t, const topology::End&, const LinkPort& port) { add(port.counters()); });
  for (const RtlLink& link : platform.rtl_links) {
    totals.drops += link.packets_lost();
    totals.ecn_marks += link.counters().marked;
  }
  totals.delivered_bytes += totals.scale_up_bytes;
  return mpi::sum_fields(platform.team, totals);
}

Totals gather_totals(Platform& platform) {
  // What a port sent and its peer never took in was lost on the link.
  std::uint64_t lost = 0;
  platform.for_each_port([&lost](std::size_t, const topology::End&, const LinkPort& port) {
    const PortCounters counters = port.counters();
    lost += counters.transmit_packets - counters.receive_packets;
  });
  for (const RtlLink& link : platform.rtl_links) lost += link.packets_made() - link.packets_lost();
  Totals totals = totals_so_far(platform);
  // A block that fails stops the run with packets still on their way.
  const auto has_failed = [](const RtlLink& link) { return link.failure().has_value(); };
  if (mpi::any(platform.team, std::ranges::any_of(platform.rtl_links, has_failed))) return totals;
  totals.drops += mpi::sum(platform.team, lost);
  return totals;
}

results::Accounting gather_accounting(Platform& platform) {
  results::Accounting sums;
  count_in_hosts(platform, sums);
  count_in_switches(platform, sums);
  for (const RtlLink& link : platform.rtl_links) sums.packets_made += link.packets_made();
  return mpi::sum_fields(platform.team, sums);
}

runtime::TrafficReading read_traffic(Platform& platform, Time time) {
  std::uint64_t backlog = 0;
  for (const TrafficGenerator* const generator : platform.own_generators)
    backlog += generator->backlog(time);
  std::uint64_t losses = platform.traffic.counters.damaged;
  for (const Switch* const chip : platform.own_switches)
    losses += chip->counters().damaged_drops + chip->counters().relay_errors;
  platform.for_each_port([&losses](std::size_t, const topology::End&, const LinkPort& port) {
    losses += port.counters().down_discards;
  });
  for (const RtlLink& link : platform.rtl_links) losses += link.packets_lost();
  mpi::Team& team = platform.team;
  runtime::TrafficReading reading{time, mpi::sum_fields(team, platform.traffic.counters),
                                  mpi::sum(team, backlog)};
  reading.drops = totals_so_far(platform).drops + reading.counters.trimmed;
  reading.losses = mpi::sum(team, losses);
  for (const Durations& part : mpi::all_gather(team, std::exchange(platform.traffic.latencies, {})))
    reading.latencies.absorb(part);
  return reading;
}

results::Window gather_window(Platform& platform, Time time) {
  std::vector<std::uint64_t> flow_bytes;
  flow_bytes.reserve(platform.run.flows.size());
  for (const results::Flow& flow : platform.run.flows)
    flow_bytes.push_back(flow.finish ? flow.bytes : 0);
  for (Host* const host : platform.own_hosts) host->carrier().report_progress(flow_bytes);
  std::vector<results::Window::Switch> switches;
  for (const auto& chip : platform.switches) {
    results::Window::Switch& sums = switches.emplace_back();
    if (!chip) continue;
    sums.ecn_marks = chip->counters().marks;
    sums.deepest_queue = chip->queues().take_recent_watermark();
    for (std::size_t port = 0; port < chip->port_count(); ++port) {
      const PortCounters counters = chip->port(port).counters(time);
      sums.pauses_sent += counters.pauses_sent;
      sums.pauses_received += counters.pauses_received;
    }
  }
  const auto parts = mpi::all_gather(platform.team, switches);
  for (std::size_t index = 0; index < switches.size(); ++index)
    switches[index] = parts[platform.split.switches[index]][index];
  return {.until = time,
          .flow_bytes = mpi::combine_each(platform.team, std::move(flow_bytes), std::plus()),
          .switches = std::move(switches)};
}

}  // namespace weft::cycle

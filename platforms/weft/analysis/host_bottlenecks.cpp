#include <fmt/format.h>

#include "weft/analysis/why.h"
#include "weft/core/clock.h"

namespace weft::analysis {
namespace {

struct HoldWords {
  Hold hold;
  const char* resource;
  const char* what;
};

constexpr HoldWords kHolds[] = {
    {Hold::Window, "window", "a window: nic.window is full"},
    {Hold::CongestionWindow, "window", "a window: congestion control's is full (nic.congestion)"},
    {Hold::Pace, "congestion", "congestion control: it has cut the rate (nic.congestion)"},
    {Hold::ReceiverCredit, "credits", "credits: the receiver has given none (rccc.window)"},
    {Hold::Context, "nic",
     "the NIC: it has no delivery context free (uet.contexts), or no key (uet.rekey_time)"},
    {Hold::NotReady, "software", "software: the receiver has posted no receive request"}};

constexpr std::string_view kPoolIsFull =
    "the NIC's reorder pool: it is full, and spills to host memory (nic.reorder_pool)";

struct Spilling {
  Time time{0};
  std::size_t host = 0;
};

Spilling longest_spilling(const runtime::Outcome& outcome) {
  Spilling longest;
  for (std::size_t host = 0; outcome.chips && host < outcome.chips->hosts.size(); ++host) {
    for (const runtime::CardState& card : outcome.chips->hosts[host].cards) {
      if (const Time time = card.stages.spilling * 1_ns; time > longest.time)
        longest = {time, host};
    }
  }
  return longest;
}

/// The share of a packet's time, once it has left its NIC, that is not spent in queues.
double unloaded_share(const std::vector<results::Hop>& hops) {
  double total = 0;
  double queue = 0;
  for (std::size_t index = 0; index < hops.size(); ++index) {
    const results::Hop& hop = hops[index];
    total += hop.crossings * to_ns(hop.total() - (index == 0 ? hop.queue : 0_ps));
    if (index > 0) queue += hop.crossings * to_ns(hop.queue);
  }
  return total > 0 ? 1 - queue / total : 1;
}

Time time_on_scale_up(const plan::Scenario& scenario, std::uint64_t bytes) {
  return bytes == 0 ? 0_ps : scenario.settings.server.link.time_for(bytes);
}

/// Of the cache whose misses held a NIC up for longer.
std::string_view cache_words(const AdapterCounters& adapter) {
  return adapter.context_stall_ns >= adapter.translation_stall_ns
             ? "the NIC's context cache: it is missing (nic.queue_pair_cache, nic.cache_misses)"
             : "the NIC's translation cache: it is missing (nic.translation_cache, host.page_size, "
               "nic.cache_misses)";
}

/// PCIe, memory, the NICs' caches and reorder pools, posting, staging and scale-up links.
template <class Visit>
void visit_host_parts(const runtime::Outcome& outcome, std::size_t host, Visit visit) {
  const plan::Scenario& scenario = outcome.run.scenario;
  visit(time_on_scale_up(scenario, outcome.hosts[host].scale_up_bytes), "scale-up",
        "scale-up: the links into a GPU are busy (server.rate)");
  if (outcome.chips) {
    for (const runtime::CardState& card : outcome.chips->hosts[host].cards) {
      visit(card.stages.spilling * 1_ns, "reorder", kPoolIsFull);
    }
  }
  if (!scenario.settings.host.has_pcie()) return;
  for (const runtime::NicLoad& nic : outcome.hosts[host].nics) {
    visit(nic.pcie_to_memory, "pcie", "PCIe: the link from the NIC to memory is busy");
    visit(nic.pcie_from_memory, "pcie", "PCIe: the link from memory to the NIC is busy");
  }
  if (!outcome.chips) return;
  const runtime::HostState& state = outcome.chips->hosts[host];
  for (const runtime::CardState& card : state.cards) {
    if (card.adapter) visit(card.adapter->missing_ns * 1_ns, "cache", cache_words(*card.adapter));
    visit(card.posting, "software", "software: a core is posting work (host.post_time)");
    // If memory is saturated, PCIe's waits are only a symptom of that.
    if (!card.pcie || state.memory_busy > outcome.finish * 9 / 10) continue;
    visit(card.pcie->tag_wait_ns * 1_ns, "pcie", "PCIe: reads wait for a tag (pcie.reads)");
    visit(card.pcie->credit_wait_ns * 1_ns, "pcie",
          "PCIe: writes wait for credit (pcie.write_buffer)");
  }
  visit(state.memory_busy, "memory", "memory: it is busy (host.memory_rate)");
  visit(state.copying, "staging", "staging: a GPU is copying (host.staging_rate)");
}

class HostBottlenecks {
 public:
  HostBottlenecks(const runtime::Outcome& outcome, std::size_t index, Spilling spilling,
                  Bottlenecks& bottlenecks)
      : outcome_(outcome),
        scenario_(outcome.run.scenario),
        index_(index),
        spilling_(spilling),
        bottlenecks_(bottlenecks) {}

  void add_all(double unloaded) {
    visit_host_parts(outcome_, index_,
                     [this](Time busy, const char* resource, std::string_view what) {
                       add_work(resource, busy, what);
                     });
    const runtime::HostMeasurements& host = outcome_.hosts[index_];
    const runtime::SoftwareState& software = host.software;
    add_work("scale-up", time_on_scale_up(scenario_, software.scale_up_bytes_sent),
             "scale-up: the links out of a GPU are busy (server.rate)");
    for (const Time busy : host.sending) explained_ = std::max(explained_, busy);
    for (std::size_t nic = 0; nic < host.nics.size(); ++nic) {
      if (outcome_.chips) add_nic(outcome_.chips->hosts[index_], nic);
      add_work("software", host.nics[nic].busiest_core,
               "software: a core is running TCP (host.cores, nic.queue_pairs)");
    }
    Time sending = software.sending;
    for (std::size_t nic = 0; scenario_.runs_programs && nic < host.nics.size(); ++nic)
      sending = std::max<Time>(sending,
                               outcome_.chips->hosts[index_].cards[nic].adapter->sending_ns * 1_ns);
    const bool has_library = scenario_.settings.software.library != workload::Library::None &&
                             !scenario_.workload.collectives.empty();
    bottlenecks_.add_rest(
        "latency", scaled(sending - explained_, unloaded),
        at(has_library ? "latency: data is on its way, or passing through the collective library"
                       : "latency: all is sent, and on its way or awaiting an answer"));
    add_work("compute", software.computing, "compute: a GPU is working");
    add_work("software", software.overhead,
             has_library ? "software: a call is being launched, or an overhead passes"
                         : "software: workload.launch_overhead and workload.message_overhead pass");
  }

 private:
  Bottlenecks::Describe at(std::string_view what) const { return at(what, index_); }
  Bottlenecks::Describe at(std::string_view what, std::size_t host) const {
    return [&name = scenario_.graph.hosts[host].name, what] {
      return Bottlenecks::Words{name, fmt::format("{} at {}", what, name)};
    };
  }

  void add_work(const char* resource, Time busy, std::string_view what) {
    explained_ = std::max(explained_, busy);
    bottlenecks_.add_work(resource, busy, at(what));
  }

  void add_nic(const runtime::HostState& host, std::size_t nic) {
    const runtime::CardState& card = host.cards[nic];
    const NicCounters& counters = card.nic;
    const std::size_t ports = scenario_.ports_per_nic(scenario_.graph.hosts[index_]);
    std::uint64_t received = 0;
    for (std::size_t port = nic * ports; port < std::min((nic + 1) * ports, host.ports.size());
         ++port) {
      received += host.ports[port].counters.receive_packets;
      add_port(host, port, card);
    }
    const std::uint64_t packets =
        std::max(received, counters.data_packets + counters.retransmissions);
    add_work("pipeline",
             Clock(scenario_.settings.nic.clock).time_of(static_cast<std::int64_t>(packets)),
             "a pipeline: the NIC's takes one packet a clock (nic.clock)");
    add_work("pipeline", card.on_wqes,
             "a pipeline: the NIC is taking up messages (nic.message_rate)");
  }

  void add_port(const runtime::HostState& host, std::size_t port, const runtime::CardState& card) {
    const PortTimes& wire = host.ports[port].times;
    const Time idle = outcome_.finish - wire.busy - wire.stalled;
    const auto held = [&](Hold hold) { return std::min(host.holds[port][hold], idle); };
    Time accounted = wire.busy + wire.stalled;
    const auto add = [&](const char* resource, Time time, std::string_view what) {
      accounted += std::max(time, 0_ps);
      bottlenecks_.add_stall(resource, time, wire.busy, at(what));
    };
    // Spills hold ACKs back, so a window that was full for less long is only their symptom.
    const Time without_window = held(Hold::Window) + held(Hold::CongestionWindow);
    const bool awaits_spills = without_window < spilling_.time;
    if (awaits_spills) {
      accounted += without_window;
      bottlenecks_.add_stall("reorder", without_window, wire.busy, at(kPoolIsFull, spilling_.host));
    }
    for (const HoldWords& words : kHolds) {
      const bool is_window = words.hold == Hold::Window || words.hold == Hold::CongestionWindow;
      if (!is_window || !awaits_spills) add(words.resource, held(words.hold), words.what);
    }
    // A port that is stalled fills the send buffer, which is not DMA's fault.
    const Time fetching = std::min(host.holds[port][Hold::Fetch] - wire.stalled, idle);
    const AdapterCounters adapter = card.adapter.value_or(AdapterCounters{});
    const Time missing = (adapter.context_stall_ns + adapter.translation_stall_ns) * 1_ns;
    if (missing >= fetching) {
      add("cache", fetching, cache_words(adapter));
    } else {
      add("dma", fetching, "DMA: too little is read ahead (nic.dma_reads, nic.send_buffer)");
    }

    const Time resending =
        scaled(wire.busy, fraction(card.nic.retransmissions, card.nic.data_packets));
    accounted += held(Hold::Silence);
    bottlenecks_.add_stall(
        "loss", resending + held(Hold::Silence), wire.busy - resending,
        at(resending > held(Hold::Silence) ? "loss: packets are being sent again"
                                           : "loss: a sender waits for a timer (nic.timeout)"));
    add("window", host.without_slot - accounted,
        "a window: no slot is clear to send (nic.slots, nic.slot_size)");
    explained_ = std::max(explained_, accounted);
  }

  const runtime::Outcome& outcome_;
  const plan::Scenario& scenario_;
  std::size_t index_;
  Spilling spilling_;
  Bottlenecks& bottlenecks_;
  Time explained_{0};  // the part of its time with something to send that has a known cause
};

}  // namespace

void weigh_hosts(const runtime::Outcome& outcome, const results::Results& results,
                 Bottlenecks& bottlenecks) {
  const double unloaded = unloaded_share(results.latency);
  const Spilling spilling = longest_spilling(outcome);
  for (std::size_t index = 0; index < outcome.hosts.size(); ++index)
    HostBottlenecks(outcome, index, spilling, bottlenecks).add_all(unloaded);
}

std::optional<results::Limit> find_host_limit(const runtime::Outcome& outcome) {
  const plan::Scenario& scenario = outcome.run.scenario;
  const Time finish = outcome.finish;
  if (finish == 0_ps) return std::nullopt;
  std::optional<results::Limit> limit;
  Time max = std::max(busiest_link(outcome), finish / 2);
  for (std::size_t index = 0; index < outcome.hosts.size(); ++index) {
    const std::string& place = scenario.graph.hosts[index].name;
    visit_host_parts(outcome, index, [&](Time busy, const char* resource, std::string_view what) {
      if (busy <= max) return;
      max = busy;
      limit = limit_of(resource, {place, fmt::format("{} at {}", what, place)},
                       std::min(to_ns(busy) / to_ns(finish), 1.0));
    });
  }
  return limit;
}

}  // namespace weft::analysis

#include "weft/cycle/trackers.h"

#include <fmt/format.h>

#include "weft/nic/context/queue_pair.h"
#include "weft/tracker/rtl_tracker.h"

namespace weft::cycle {

void Trackers::attach(Host& host, std::uint32_t index) {
  const scenario::Settings& settings = run_.scenario.settings;
  if (settings.tracker == scenario::EngineKind::Model) return;
  for (std::size_t nic = 0; nic < host.cards().size(); ++nic) {
    host.cards()[nic].nic->track_with(std::make_unique<RtlTracker>(
        tracker_design(), settings.nic.clock, settings.tracker == scenario::EngineKind::Lockstep,
        std::bind_front(&Trackers::fail, this, index, nic)));
  }
}

void Trackers::fail(std::uint32_t host, std::size_t nic, const QueuePair& pair,
                    const std::string& cause) {
  if (failure_) return;
  // Switches have the addresses after the last host's.
  const std::vector<std::uint32_t>& firsts = run_.scenario.routes.first_address;
  const auto peer = static_cast<std::uint32_t>(std::ranges::upper_bound(firsts, pair.config.peer) -
                                               firsts.begin() - 1);
  failure_.emplace(
      KernelClock().now(),
      fmt::format("the RTL reorder tracker of {}, NIC {}, failed on connection {} from "
                  "{}: {}",
                  run_.host_name(host), nic, pair.config.number,
                  peer < run_.scenario.hosts() ? run_.host_name(peer) : "a switch", cause));
  // SystemC would announce the stop on standard output, among the results.
  sc_core::sc_report_handler::set_actions("/OSCI/SystemC", sc_core::SC_INFO,
                                          sc_core::SC_DO_NOTHING);
  sc_core::sc_stop();
}

}  // namespace weft::cycle

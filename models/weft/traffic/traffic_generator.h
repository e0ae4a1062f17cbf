#pragma once

#include <deque>
#include <optional>

#include "weft/link/link_port.h"
#include "weft/traffic/arrival_process.h"
#include "weft/traffic/traffic_counters.h"

namespace weft {

/// Stands in for a host and its NICs, with an open-loop source and a sink on each port. A source
/// obeys flow control, and a sink frees its buffer as soon as a packet is in.
class TrafficGenerator final : public Domain, private PortOwner {
 public:
  /// `traffic` and `tally` outlive it. Without a rank it sends nothing.
  TrafficGenerator(const sc_core::sc_module_name& name, const SyntheticTraffic& traffic,
                   std::optional<std::uint32_t> rank, const std::vector<PortConfig>& ports,
                   TrafficTally& tally);

  std::size_t port_count() const { return ports_.size(); }
  LinkPort& port(std::size_t index) { return *ports_[index]; }

  /// The packets that wait in its sources' queues.
  std::uint64_t backlog(Time time) const;

  /// Abandons those packets, and makes no more.
  void stop() { is_stopped_ = true; }
  bool is_stopped() const { return is_stopped_; }
  Time last_arrival() const { return last_arrival_; }

 private:
  struct Source {
    Source(TrafficGenerator& generator, std::uint16_t port, const PortConfig& config);

    ArrivalProcess arrivals;
    RandomStream random;
    Timer timer;
    std::uint32_t destination = 0;  // a rank
    std::uint64_t sequence = 0;
  };

  void on_arrival(LinkPort& port) override;
  Time on_transmit(LinkPort& port, Packet& packet, bool held_back) override;
  void on_departure(LinkPort& port, const Departure& /*departure*/) override {
    inject(port.index());
  }

  /// Gives an idle port its next packet, or waits until that has arrived.
  void inject(std::uint16_t port);
  std::uint32_t pick_destination(RandomStream& random) const;
  const SyntheticTraffic::Size& pick_size(RandomStream& random) const;

  const SyntheticTraffic& traffic_;
  TrafficTally& tally_;
  std::uint32_t rank_;
  std::vector<std::unique_ptr<LinkPort>> ports_;
  std::deque<Source> sources_;
  Time last_arrival_{0};
  bool is_stopped_ = false;
};

}  // namespace weft

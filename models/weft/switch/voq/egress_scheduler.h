#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/core/fifo.h"
#include "weft/switch/egress/ets.h"
#include "weft/switch/voq/cell_parts.h"

namespace weft {

/// Gives one host port's bandwidth out as credits: among priorities by ETS, and
/// within one to each leaf in turn. It stops for a priority whose egress queue has filled.
class EgressScheduler {
 public:
  EgressScheduler(const CellParts& parts, std::uint16_t port, const LinkConfig& link);

  void on_request(const Packet& request);
  void wake() {
    if (waiting_lanes_ != 0) turn_.no_later_than(std::max(turn_.now(), free_at_));
  }

 private:
  struct Requester {
    Address reply_to = 0;
    std::uint32_t wanted = 0;
    std::uint32_t given = 0;
  };

  void grant();
  void send_credit(const Requester& requester, std::uint8_t lane) const;

  const CellParts& parts_;
  std::uint16_t port_;
  Address address_ = 0;
  Time credit_time_;
  Time free_at_{0};
  EtsScheduler priorities_;
  LaneMask waiting_lanes_ = 0;
  std::array<Fifo<Requester*>, kPriorities> waiting_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint8_t>, std::unique_ptr<Requester>>
      requesters_;  // by leaf and priority
  Timer turn_;
};

}  // namespace weft

#pragma once

#include "weft/transport/transport.h"

namespace weft {

/// A NIC's key for sending. It is derived from the count of packets, so a new one needs no message,
/// but nothing is sent until it is ready. A resent packet counts again.
class Rekeying {
 public:
  explicit Rekeying(const TransportContext& context)
      : config_(context.config.uet), derived_(context.calendar, Phase::Memory, [this] {
          for (EndpointHost* const host : std::exchange(waiting_, {})) host->sender.wake();
        }) {}

  bool has_key(EndpointHost& host) {
    if (derived_.now() >= ready_at_) return true;
    if (std::ranges::count(waiting_, &host) == 0) waiting_.push_back(&host);
    derived_.no_later_than(ready_at_);
    return false;
  }

  void on_send() {
    if (++packets_ % config_.rekey_packets == 0) ready_at_ = derived_.now() + config_.rekey_time;
  }

 private:
  const UetConfig& config_;
  std::uint64_t packets_ = 0;
  Time ready_at_{0};
  std::vector<EndpointHost*> waiting_;
  Timer derived_;
};

}  // namespace weft

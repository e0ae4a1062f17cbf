#pragma once

#include "weft/nic/nic_parts.h"

namespace weft {

/// Takes up one send WQE after another at the NIC's message rate, from its doorbell until the
/// scheduler may cut it into packets. An adapter first reads it: adapter/wqe_ring_fetch.cpp.
class WqeFetch final : public sc_core::sc_module {
 public:
  WqeFetch(const sc_core::sc_module_name& name, const NicParts& parts,
           std::function<void(QueuePair&)> on_fetched);

  void ring_doorbell(QueuePair& pair, const SendRequest& request);
  Time busy() const { return wqes_ * parts_.config.message_rate.period(); }
  std::int64_t wqes() const { return wqes_; }
  const WaitSum& waits() const { return waits_; }

 private:
  struct Doorbell {
    Time fetched_at;
    QueuePair* pair;
    std::uint64_t end;
  };

  void fetch();

  const NicParts& parts_;
  Clock clock_;
  Time latency_;
  Time free_at_{0};
  std::int64_t wqes_ = 0;
  WaitSum waits_;
  Fifo<Doorbell> doorbells_;
  Timer timer_;
  std::function<void(QueuePair&)> on_fetched_;
};

}  // namespace weft

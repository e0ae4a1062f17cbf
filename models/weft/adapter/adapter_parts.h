#pragma once

#include "weft/adapter/interrupts.h"
#include "weft/adapter/key_table.h"
#include "weft/adapter/observer.h"
#include "weft/nic/context/queue_pair.h"
#include "weft/nic/nic.h"

namespace weft {

class QueueContext;

/// The unloaded round trip from a port to a peer, as a subnet manager would tell it.
using RoundTrips = std::function<Time(std::uint16_t port, Address peer)>;

/// What an adapter's queues share.
struct AdapterParts {
  AdapterParts(Domain& owner, Nic& transport, const AdapterConfig& settings, InterruptPort& line);

  Time now() const { return domain.now(); }

  /// Counts send requests in and out.
  void note_sends(std::int64_t change);

  /// Runs atomics one at a time. Each calls end_atomic().
  void begin_atomic(std::function<void()> work);
  void end_atomic();

  Domain& domain;
  Nic& nic;
  AdapterConfig config;
  RoundTrips round_trips;
  AdapterObserver* observer = nullptr;
  AdapterCounters counters;
  KeyTable keys;
  Transfers transfers;
  Interrupts interrupts;
  EventQueue<std::function<void()>> later;
  std::vector<QueueContext*> by_context;  ///< of the transport's queue pairs; null once closed
  Time last_completion{0};
  Timer poll;
  CompletionQueue transport_done;

 private:
  std::int64_t sends_ = 0;
  BusyTime sending_;
  Fifo<std::function<void()>> atomics_;
};

}  // namespace weft

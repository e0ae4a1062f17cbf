#pragma once

#include "weft/nic/nic_parts.h"

namespace weft {

/// Retires WQEs in order, and writes a CQE for each.
class CqeWriter final : public sc_core::sc_module {
 public:
  CqeWriter(const sc_core::sc_module_name& name, NicParts& parts)
      : sc_module(name), parts_(parts) {}

  /// Those that have been acknowledged; and once the sender has failed, all the others.
  static void complete_sends(QueuePair& pair);

  /// Those whose payload is in memory, once the reorder tracker knows it. The front end also hears
  /// of reads and atomics then.
  void complete_receives(QueuePair& pair) const;
  void complete_receives_before(QueuePair& pair, std::uint64_t sequence) const;

  /// The oldest gets `failure`, and the rest are flushed.
  static void flush_receives(QueuePair& pair, Failure failure);

 private:
  NicParts& parts_;
};

}  // namespace weft

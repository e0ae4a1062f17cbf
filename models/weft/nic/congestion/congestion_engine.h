#pragma once

#include "weft/nic/context/path.h"
#include "weft/nic/nic_parts.h"

namespace weft {

/// Carries congestion signals between the wire and each connection's congestion control and
/// spraying: marks, CNPs, probes and what ACKs tell. It masks a plane whose probes go unanswered.
class CongestionEngine final : public sc_core::sc_module {
 public:
  CongestionEngine(const sc_core::sc_module_name& name, NicParts& parts);

  /// A data packet came with a congestion mark.
  void on_marked(Path& path);

  /// Takes a CNP, a probe, a credit or an answer to one.
  void on_signal(Path& path, const Packet& packet) const;
  void on_ack_event(QueuePair& pair, const AckEvent& event) const;

  /// Keeps one probe out on each plane of a connection that is sending.
  void probe(QueuePair& pair) const;

  /// Whether another plane should have the connection's next packet.
  static bool should_avoid(const Path& path);

 private:
  void tell_spraying(const Path& path, const AckEvent& event) const;
  void send_cnp(Path& path) const;
  void on_probe_reply(Path& path, const Packet& reply) const;

  NicParts& parts_;
  EventQueue<Path*> owed_cnps_;
};

}  // namespace weft

#pragma once

#include "weft/nic/cqe/cqe_writer.h"

namespace weft {

/// Writes payload to memory by DMA. ACKs and CQEs advance in order, and only over payload that is
/// in memory.
class PlacementEngine final : public sc_core::sc_module {
 public:
  struct Write {
    QueuePair* pair;
    PacketPtr packet;
    bool holds_credits;  ///< of its port, until it is written
    bool acknowledge;
    std::uint64_t placed_after;  ///< all before this packet is in memory once this is
    std::uint64_t sequence;
    Syndrome nak = Syndrome::Ack;  ///< to send once this is in memory
    bool is_repeat = false;
    Time issued_at{0};
  };

  /// `on_failure` is told when a queue pair stops receiving.
  PlacementEngine(const sc_core::sc_module_name& name, NicParts& parts, const CqeWriter& cqes,
                  std::function<void(QueuePair&)> on_failure)
      : sc_module(name), parts_(parts), cqes_(cqes), on_failure_(std::move(on_failure)) {}

  /// Ack if there is a place for the packet, or else why not.
  Syndrome check(const QueuePair& pair, const Packet& packet) const;

  /// Discards and answers a packet that check() found no place for.
  void refuse(QueuePair& pair, PacketPtr packet, std::uint64_t sequence, Syndrome syndrome);
  void place(Write write, std::uint64_t sequence);
  void on_write_done(bool succeeded);

  /// These acknowledge all before the expected packet, so they wait until that is in memory.
  void send_ack(QueuePair& pair, const Packet& cause);
  void send_nak(QueuePair& pair, Syndrome syndrome);

  /// Fails the queue pair's receiving, without a word to its peer.
  void stop(QueuePair& pair, Syndrome fault) const;

  Time last_datagram() const { return last_datagram_; }
  const WaitSum& waits() const { return waits_; }

 private:
  Write* write_to_await(const QueuePair& pair);
  void finish_stateless(const Write& done, bool succeeded);
  void fail_if_due(QueuePair& pair) const;

  NicParts& parts_;
  const CqeWriter& cqes_;
  Fifo<Write> writes_;
  Time last_datagram_{0};
  WaitSum waits_;
  std::function<void(QueuePair&)> on_failure_;
};

}  // namespace weft

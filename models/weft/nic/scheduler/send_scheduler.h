#pragma once

#include "weft/nic/congestion/congestion_engine.h"

namespace weft {

/// Cuts WQEs into packets. Queue pairs take turns a packet at a time, and payload is fetched only a
/// little ahead of the wire, so that the choice is made late. A connection with several planes
/// waits at each, and so uses whichever has room first.
class SendScheduler final : public sc_core::sc_module {
 public:
  SendScheduler(const sc_core::sc_module_name& name, NicParts& parts, Transport& transport,
                const CongestionEngine& congestion, std::uint32_t lanes);

  /// Makes room for a new queue pair's ports and lane.
  void add(const QueuePair& pair);

  /// A WQE has been fetched.
  void on_work(QueuePair& pair) {
    schedule(pair);
    pump();
  }

  /// Completes what has been acknowledged or has failed, and sends what now can be.
  void on_sender_change(QueuePair& pair);
  void on_read_done(bool succeeded);
  void on_departure(Path& path, const Departure& departure);

  /// A timer has had to wake its sender.
  static void on_silence(QueuePair& pair);

  /// On whichever lane of the port it was longest.
  Time time_held(std::size_t port, Hold hold) const;
  const WaitSum& read_waits() const { return read_waits_; }

 private:
  /// One lane of one port.
  struct Channel {
    Fifo<Path*> ready;
    std::uint64_t staged_bytes = 0;
    HoldTimes holds;
  };
  struct Fetch {
    Path* path;
    PacketPtr packet;
    std::uint64_t message_start;
  };

  Channel& channel_of(const Path& path);
  static bool fail_if_unreadable(QueuePair& pair);
  static bool is_window_full(const Path& path);
  bool wake_sharers(const Path& path);
  bool is_open(Path& path);
  bool can_send(QueuePair& pair);
  void note(Path& path, Hold hold);
  bool schedule(QueuePair& pair);
  void on_wake(Path& path);
  Channel* next_channel();
  void pump();
  void address(Path& path, Packet& packet) const;
  void fetch_packet(Path& path);
  void charge(Path& path, const Packet& packet);

  NicParts& parts_;
  Transport& transport_;
  const CongestionEngine& congestion_;
  Time period_;
  std::uint32_t lanes_;
  bool pumping_ = false;
  std::size_t next_channel_ = 0;
  Time pipe_free_at_{0};
  WaitSum read_waits_;
  std::vector<Channel> channels_;             // those in use
  std::vector<std::uint16_t> channel_index_;  // by port and lane
  Fifo<Fetch> fetches_;
  Timer pipe_timer_;
  EventQueue<Path*> sleepers_;
};

}  // namespace weft

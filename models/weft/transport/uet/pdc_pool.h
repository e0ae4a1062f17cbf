#pragma once

#include "weft/core/fifo.h"
#include "weft/transport/transport.h"

namespace weft {

/// The delivery contexts with which a NIC initiates. A connection keeps one until another needs it.
/// If it is idle by then, it closes, which takes a round trip, and its next packet opens it again.
class PdcPool {
 public:
  /// A connection's hold on a context.
  struct Lease {
    enum class State : std::uint8_t { Closed, Waiting, Open, Closing };

    EndpointHost& host;
    State state = State::Closed;
    bool is_listed = false;    ///< as idle
    std::uint32_t closes = 0;  ///< its Closes so far, by which an answer names one
    std::uint32_t retries = 0;
  };

  explicit PdcPool(const TransportContext& context);

  /// False if it must wait to be woken.
  bool open(Lease& lease);

  /// Some of its packets have been acknowledged, or have failed.
  void on_progress(Lease& lease);

  /// Takes a Close or its answer.
  void on_control(Lease& lease, const Packet& packet, unsigned plane);

 private:
  static bool is_idle(const Lease& lease);
  void serve();
  void send_close(Lease& lease);
  void end_close(Lease& lease);

  std::uint32_t free_;
  std::uint32_t closing_ = 0;
  std::uint32_t control_lane_;
  Fifo<Lease*> waiting_;
  Fifo<Lease*> idle_;  // the longest first; some may be busy again
  Timer turn_;
  EventQueue<std::pair<Lease*, std::uint32_t>> timeouts_;
};

}  // namespace weft

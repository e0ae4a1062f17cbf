#pragma once

#include "weft/nic/wqe/work_request.h"

namespace weft {

class QueuePair;

/// Stands between a NIC's transport and its DMA engine, where software drives it through registers.
/// It is called from inside the NIC, and so only notes what it must do.
class FrontEnd {
 public:
  /// Each ends in Nic::finish_read() or finish_write(), in order.
  virtual void read(const QueuePair& pair, Locator place, Packet& packet) = 0;
  virtual void write(const QueuePair& pair, Locator place, const Packet& packet) = 0;

  /// Ack, or why the packet may not be taken. SequenceError drops it and no more. It may post the
  /// receive request that the packet needs.
  virtual Syndrome check(const QueuePair& pair, const Packet& packet) = 0;

  virtual void on_notice(const QueuePair& pair, const Notice& notice) = 0;

  // Where responses have their requests' PSNs. Inside the NIC, they count from 0 on a connection of
  // their own, and the front end translates.
  virtual void number_response(const QueuePair& pair, std::uint64_t sequence, Packet& packet) = 0;
  virtual bool accept_response(const QueuePair& pair, Packet& packet) = 0;  ///< false drops it
  virtual void on_missing_response(const QueuePair& pair) = 0;
  virtual void replay_responses(const QueuePair& pair, std::uint32_t psn) = 0;

  /// Receiving has failed, by no fault of a receive request.
  virtual void on_fault(const QueuePair& pair, Syndrome fault) = 0;
  virtual void on_dma_done(bool was_write, bool succeeded) = 0;

 protected:
  ~FrontEnd() = default;
};

}  // namespace weft

#pragma once

#include "weft/adapter/wqe.h"
#include "weft/packet/packet.h"

namespace weft {

class QueuePair;

/// Hears of each step that a request takes through an adapter, as it happens, and changes nothing.
/// A request is named by its queue pair's handle and its index in the ring.
class AdapterObserver {
 public:
  virtual void on_doorbell(std::uint32_t handle, std::uint32_t count) = 0;
  virtual void on_wqe(std::uint32_t handle, std::uint32_t index, const Wqe& wqe,
                      bool was_pushed) = 0;

  /// Before and after the DMA read of a request's first packet, and of its last.
  virtual void on_read(std::uint32_t handle, std::uint32_t index, const QueuePair& pair,
                       const Packet& packet, bool has_ended) = 0;

  /// Before and after the DMA write of the last packet of a message or a response.
  virtual void on_write(std::uint32_t handle, const QueuePair& pair, const Packet& packet,
                        bool has_ended) = 0;

  /// `entry` is its CQE's number among all that the completion queue has had, if it has a CQE.
  struct Ending {
    std::uint32_t handle = 0;
    std::uint32_t index = 0;
    const weft_completion& cqe;
    std::uint32_t cq = 0;
    std::optional<std::uint32_t> entry;
  };
  virtual void on_end(const Ending& ending) = 0;

  /// A CQE has left the NIC.
  virtual void on_cqe(std::uint32_t cq, std::uint32_t entry) = 0;

 protected:
  ~AdapterObserver() = default;
};

}  // namespace weft

#pragma once

#include "weft/adapter/adapter_parts.h"
#include "weft/adapter/wqe_ring.h"

namespace weft {

/// An SRQ: receive WQEs that go, in order, to whichever queue pair next needs one.
class SharedReceiveQueue : public std::enable_shared_from_this<SharedReceiveQueue> {
 public:
  SharedReceiveQueue(AdapterParts& parts, std::uint32_t handle, const weft_srq_command& setup)
      : parts_(parts),
        handle_(handle),
        domain_(setup.domain),
        ring_{setup.ring, setup.entries, setup.stride} {}

  void ring(std::uint32_t count);
  void arm(std::uint32_t limit) { limit_ = limit; }
  void close() { ring_.is_broken = true; }

  std::optional<Wqe> take();
  std::uint32_t taken() const { return ring_.ended; }
  std::uint32_t domain() const { return domain_; }

  std::uint32_t users = 0;

 private:
  void fail();

  AdapterParts& parts_;
  std::uint32_t handle_;
  std::uint32_t domain_;
  std::uint32_t limit_ = 0;
  WqeRing ring_;
};

}  // namespace weft

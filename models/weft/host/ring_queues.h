#pragma once

#include <deque>

#include "weft/adapter/adapter.h"
#include "weft/driver/driver.h"
#include "weft/host/memory.h"
#include "weft/host/register_bus.h"
#include "weft/host/work_queues.h"

namespace weft {

/// Built-in software on the C driver: one core that rings doorbells, and spins on one completion
/// queue.
class RingQueues final : public WorkQueues {
 public:
  struct Site {
    Domain& domain;
    const Adapter& adapter;
    RegisterBus& bus;
    Memory& memory;
    std::uint64_t rings_base;  ///< it maps its rings from here on; all data must lie below kDataEnd
    Time post_time;
    std::uint32_t inline_bytes = 0;  ///< a send of up to so many carries them in its WQE
  };

  static constexpr std::uint64_t kDataEnd = std::uint64_t{1} << 63;

  RingQueues(Nic& chip, const Site& site);

  /// Takes the NIC over, as the first open() otherwise does. Other software may then make queues of
  /// its own, whose events are written to `interrupts`.
  void boot(std::uint64_t interrupts = 0);

  std::uint32_t open(const QueuePairConfig& config, Role role) override;
  bool post_send(std::uint32_t pair, const SendRequest& request) override;
  bool post_receive(std::uint32_t pair, const ReceiveRequest& request) override;
  void ring(std::uint32_t pair) override;
  void stop(std::uint32_t pair) override;
  std::optional<Progress> progress(std::uint32_t pair) const override;

  Time time_posting() const { return time_posting_; }

 private:
  /// Rings, in pages that cost nothing until they are used.
  class Pages final : public Region {
   public:
    Pages(std::size_t size, Timer& poll);
    ~Pages() override;
    bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) override;
    bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;

    std::span<std::uint8_t> all;
    std::size_t used = 0;

   private:
    Timer& poll_;
  };
  struct Pair {
    std::unique_ptr<weft_qp> qp;
    CompletionQueue* completions = nullptr;
    std::uint64_t context = 0;
  };

  weft_memory allocate(std::size_t size);
  void write_register(std::uint32_t offset, const void* data, std::uint32_t bytes);
  void poll();

  Site site_;
  Timer poll_;
  std::deque<Pages> pages_;
  std::uint64_t pages_base_;  // of the newest
  weft_device device_{};
  weft_cq cq_{};
  std::uint32_t key_ = 0;    // the first that a NIC gives out, and so the same on all
  std::vector<Pair> pairs_;  // by handle, with gaps for other software's
  Time core_free_at_{0};
  Time time_posting_{0};
};

}  // namespace weft

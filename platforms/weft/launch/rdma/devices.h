#pragma once

#include "weft/cycle/platform.h"
#include "weft/launch/os/calls.h"
#include "weft/launch/rdma/event_sockets.h"
#include "weft/launch/rdma/guest_memory.h"
#include "weft/launch/rdma/timelines.h"

namespace weft::launch {

/// The kernel's driver for one host's NICs. It shares them between processes, gives each its own
/// events, and destroys what a process leaves behind.
class Devices final : private Region {
 public:
  Devices(cycle::Platform& platform, GuestHost& guest, std::uint32_t ranks, Scheduler& scheduler,
          Timelines& timelines);
  Devices(const Devices&) = delete;
  Devices& operator=(const Devices&) = delete;
  ~Devices() override;

  Verdict serve(Thread& thread);
  void close_all(const Process& process);

  bool is_open() const { return !contexts_.empty(); }

  /// After a program may have read events, from a socket that was full.
  void send_waiting_events() { events_.send_waiting(); }

  bool may_write(const Process& process, std::uint64_t address) const {
    return memory_.may_write(process, address);
  }
  Time next_write() const;
  std::uint64_t activity() const { return memory_.accesses(); }

 private:
  /// In the order in which they must be destroyed.
  enum Kind : std::uint8_t { kQueuePair, kSharedQueue, kCompletionQueue, kKey, kKinds };

  /// One opening of a NIC.
  struct Context {
    Process& process;
    std::uint32_t card = 0;
    std::array<std::set<std::uint32_t>, kKinds> handles;
    std::set<std::uint64_t> mappings;
  };
  using Contexts = std::map<std::uint32_t, Context>;

  bool read(std::uint64_t /*offset*/, std::span<std::uint8_t> /*bytes*/) override { return false; }
  bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;  // an interrupt

  Verdict serve_context(Thread& thread, Contexts::iterator entry);
  Verdict run_command(Thread& thread, Contexts::iterator entry);
  void note_command(Contexts::iterator entry, std::uint32_t code,
                    std::span<const std::uint8_t> arguments, std::uint32_t result);
  void ring_doorbell(const Thread& thread, const Context& context);
  void close(Contexts::iterator entry);
  void join_group(const Thread& thread);
  void fail_when_tree_is_lost(std::uint32_t context, const weft_connection& connection);
  const cycle::Card& card_at(std::uint64_t index) const;

  const runtime::RunState& run_;
  cycle::Host& host_;
  GuestHost& guest_;
  std::uint32_t ranks_;
  Scheduler& scheduler_;
  std::vector<Timelines::Card*> timelines_;
  GuestMemory memory_;
  Contexts contexts_;
  std::uint32_t contexts_made_ = 0;
  std::uint32_t domains_made_ = 0;
  EventSockets events_;
  std::set<const plan::ProgramGroup*> joined_;
  std::shared_ptr<Scheduler*> alive_ =
      std::make_shared<Scheduler*>(&scheduler_);  // for commands that outlast it
};

}  // namespace weft::launch

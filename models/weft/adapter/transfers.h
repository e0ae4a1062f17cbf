#pragma once

#include <boost/container/small_vector.hpp>
#include <cstring>

#include "weft/adapter/adapter_config.h"
#include "weft/adapter/context_cache.h"
#include "weft/core/busy_time.h"
#include "weft/nic/dma/dma_engine.h"
#include "weft/packet/payload.h"

namespace weft {

/// A structure from the start of `bytes`, which need not be aligned.
template <class T>
T load(std::span<const std::uint8_t> bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

// NOLINTNEXTLINE(bugprone-exception-escape): to move a small_vector allocates nothing
struct Transfer {
  struct Piece {
    std::uint64_t bus_address = 0;
    std::uint32_t bytes = 0;
  };

  boost::container::small_vector<Piece, 1>
      pieces;                    ///< with none, it only marks a place in the order
  std::uint8_t* data = nullptr;  ///< null with payload off
  Payload own_data;              ///< used in place of `data`, if set
  std::uint64_t after_fill = 0;
  bool succeeded = true;
  std::function<void(const Transfer&)> done;
};

/// All of an adapter's DMA, and the caches whose misses hold it up. Each channel finishes its
/// transfers in order, and never within the call that adds one.
class Transfers {
 public:
  enum Channel : std::uint8_t { kFetch, kRead, kWrite };

  Transfers(Calendar& calendar, DmaEngine& dma, const AdapterConfig& config,
            AdapterCounters& counters);

  /// The host memory that cache misses read. With no bytes, the adapter is not open.
  void set_context_memory(std::uint64_t bus_address, std::uint64_t bytes) {
    context_base_ = bus_address;
    context_bytes_ = bytes;
  }
  bool has_context_memory() const { return context_bytes_ > 0; }

  /// A command has just written this queue pair's context.
  void warm(std::uint32_t handle) { contexts_.touch(handle, 0); }

  /// These look up a cache, and return the number of the fill that a transfer must wait for.
  std::uint64_t need_context(std::uint32_t handle);
  std::uint64_t need_pages(std::uint32_t key, std::uint64_t address, std::uint32_t bytes);
  bool is_filled(std::uint64_t fill) const { return fill <= fills_done_; }

  void add(Channel channel, Transfer transfer);

  /// Of the adapter's own data, such as descriptors.
  void fetch(Transfer::Piece piece, std::uint64_t after_fill,
             std::function<void(const Transfer&)> done);
  void store(std::uint64_t bus_address, const void* data, std::uint32_t bytes,
             std::function<void(const Transfer&)> done);

  /// Calls `done` once all that has been added has left the NIC.
  void after_all(std::function<void()> done);

  /// Calls `done` once all of it has also reached memory, which a final read proves.
  void flush(std::function<void()> done);

  void on_dma_done(bool was_write, bool succeeded);

 private:
  struct Queue {
    Fifo<Transfer> waiting;
    Fifo<std::pair<Transfer, std::size_t>> issued;  // with its pieces that are under way
    Fifo<bool> outcomes;                            // of pieces
  };

  std::uint64_t need(ContextCache& cache, std::uint64_t tag, std::uint32_t bytes,
                     std::uint64_t& misses);
  void turn();
  void count_stalls();
  void issue(Channel channel);
  void finish(Queue& queue);

  DmaEngine& dma_;
  const AdapterConfig& config_;
  AdapterCounters& counters_;
  Timer turn_;
  ContextCache contexts_;
  ContextCache translations_;
  std::uint64_t context_base_ = 0;
  std::uint64_t context_bytes_ = 0;
  Fifo<Transfer::Piece> fills_waiting_;
  std::uint64_t fills_issued_ = 0;
  std::uint64_t fills_done_ = 0;
  Fifo<const ContextCache*> unfilled_;  // of each fill that is waiting or under way
  BusyTime missing_;
  BusyTime context_stall_;
  BusyTime translation_stall_;
  std::array<Queue, 3> queues_;
  Fifo<Queue*> readers_;  // null for a fill
};

}  // namespace weft

#pragma once

#include "weft/core/counter.h"
#include "weft/core/units.h"

namespace weft {

class Parameters;

struct AdapterConfig {
  static constexpr std::uint32_t kContextBytes = 256;
  static constexpr std::uint32_t kPagesPerLine = 8;
  static constexpr std::uint32_t kLineBytes = 8 * kPagesPerLine;

  std::uint32_t queue_pair_cache = 1024;
  std::uint32_t translation_cache = 4096;
  std::uint32_t cache_misses = 4;
  std::uint64_t page_size = 2_MiB;
  std::uint32_t data_lane = 0;
  std::uint32_t max_reads = 16;

  void declare(Parameters& parameters);
};

struct AdapterCounters {
  std::uint64_t doorbells = 0;
  std::uint64_t pushed = 0;
  std::uint64_t requests = 0;
  std::uint64_t request_bytes = 0;
  std::uint64_t sending_ns = 0;
  std::uint64_t completions = 0;
  std::uint64_t errors = 0;
  std::uint64_t overruns = 0;
  std::uint64_t interrupts = 0;
  std::uint64_t reads_served = 0;
  std::uint64_t atomics_served = 0;
  std::uint64_t context_misses = 0;
  std::uint64_t translation_misses = 0;
  std::uint64_t missing_ns = 0;
  std::uint64_t context_stall_ns = 0;
  std::uint64_t translation_stall_ns = 0;
  std::uint64_t response_timeouts = 0;
};

inline constexpr Counter<AdapterCounters> kAdapterCounters[] = {
    {&AdapterCounters::doorbells, {"doorbells", "writes", "To a send, receive or SRQ doorbell"}},
    {&AdapterCounters::pushed, {"pushed_requests", "requests", "That came with their doorbell"}},
    {&AdapterCounters::requests, {"send_requests", "requests", "Of send rings, that succeeded"}},
    {&AdapterCounters::request_bytes,
     {"send_request_bytes", "bytes", "That those wrote, sent or read"}},
    {&AdapterCounters::sending_ns,
     {"send_busy", "ns", "With a send request between its doorbell and its end"}},
    {&AdapterCounters::completions, {"completions", "entries", "Written to completion rings"}},
    {&AdapterCounters::errors,
     {"cqe_errors", "entries", "Completions with an error other than a flush"}},
    {&AdapterCounters::overruns, {"cq_overrun", "events", "Completion queues that overran"}},
    {&AdapterCounters::interrupts, {"interrupts", "events", "Raised, of any kind"}},
    {&AdapterCounters::reads_served, {"rx_read_requests", "messages", "RDMA reads served"}},
    {&AdapterCounters::atomics_served, {"rx_atomic_requests", "messages", "Atomics served"}},
    {&AdapterCounters::context_misses, {"qp_cache_misses", "reads", "Of a queue pair's context"}},
    {&AdapterCounters::translation_misses,
     {"translation_misses", "reads", "Of the addresses of eight pages"}},
    {&AdapterCounters::missing_ns,
     {"cache_miss_busy", "ns", "With nic.cache_misses reads under way"}},
    {&AdapterCounters::context_stall_ns,
     {"context_stall_miss", "ns", "With DMA held up by a miss in the context cache"}},
    {&AdapterCounters::translation_stall_ns,
     {"translation_stall_miss", "ns", "With DMA held up by a miss in the translation cache"}},
    {&AdapterCounters::response_timeouts,
     {"response_timeouts", "events", "Reads and atomics repeated because their response stopped"}},
};

}  // namespace weft

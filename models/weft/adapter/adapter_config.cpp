#include "weft/adapter/adapter_config.h"

#include "weft/core/parameters.h"

namespace weft {

void AdapterConfig::declare(Parameters& parameters) {
  parameters.count("nic.queue_pair_cache", queue_pair_cache, {1, 1U << 20},
                   "Queue pairs whose contexts the NIC holds; any other costs a read");
  parameters.count(
      "nic.translation_cache", translation_cache, {1, 1U << 20},
      "Lines, of eight pages each, whose addresses the NIC holds; any other costs a read");
  parameters.count("nic.cache_misses", cache_misses, {1, 4096}, "Such reads that may be under way");
  parameters.count("nic.max_rd_atomic", max_reads, {1, 128},
                   "The most reads and atomics that a queue pair may have outstanding, or serve");
  parameters.size("host.page_size", page_size, {4_KiB, 1_GiB}, "The pages of registered memory");
}

}  // namespace weft

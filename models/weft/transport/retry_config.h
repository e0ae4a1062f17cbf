#pragma once

#include "weft/core/units.h"

namespace weft {

enum class Recovery : std::uint8_t { GoBackN, Selective };

struct RetryConfig {
  static constexpr std::uint32_t kMaxWindow = 1U << 22;  // a quarter of the PSNs
  static constexpr Time kMaxTimeout = 100'000_ms;

  std::uint32_t window = 1024;  ///< packets sent and not yet acknowledged
  std::uint32_t ack_interval = 16;
  Time timeout = 1_ms;
  std::uint32_t retries = 7;
  bool is_adaptive = false;  ///< adaptive retransmission, on a reliable connection
  Time not_ready_delay = 10_us;
  std::uint32_t not_ready_retries = 1000;

  // Selective retransmission.
  Time reorder_time{0};  ///< 0 leaves every loss to the timeout
  std::uint32_t tail_probes = 4;
  Time tail_probe_delay{0};
  bool backs_off = false;          ///< each timeout in a row doubles the next
  bool counts_reordering = false;  ///< a large count of early packets also tells of loss
};

}  // namespace weft

#pragma once

#include <string>

#include "weft/core/registry.h"
#include "weft/packet/csig.h"
#include "weft/switch/stages.h"

namespace weft {

class Parameters;

enum class Forwarding : std::uint8_t { CutThrough, StoreAndForward };

enum class SwitchArchitecture : std::uint8_t { SharedBuffer, Crossbar, Tiled };

/// A buffer of these takes a packet for as long as it holds less than its size, on each lane.
struct CrossbarConfig {
  enum class Queues : std::uint8_t { Fifo, Voq };

  Queues queues = Queues::Voq;
  std::string allocator = "islip";
  std::uint32_t iterations = 1;
  double speedup = 1;
  std::uint32_t cell = 0;  ///< 0 allocates whenever a transfer ends
  std::uint64_t output_buffer = 8_KiB;

  // A tiled switch.
  std::uint32_t tile_radix = 8;
  std::uint64_t row_buffer = 16_KiB;
  std::uint64_t column_buffer = 16_KiB;

  void declare(Parameters& parameters);
};

struct TableSizes {
  std::uint32_t forwarding = 262'144;
  std::uint32_t groups = 4096;
  std::uint32_t group_members = 65'536;
};

struct GradeConfig {
  std::uint32_t grades = 8;
  std::uint64_t step = 16_KiB;  ///< the depth at which grade 1 starts; each later grade doubles it
  Time interval = 100_ns;
};

/// ECN and WRED on Ethernet, and FECN on InfiniBand.
struct MarkingConfig {
  bool enabled = false;
  std::uint64_t least = 150'000;   ///< Kmin
  std::uint64_t most = 1'500'000;  ///< Kmax
  double probability = 1;          ///< Pmax
  bool at_last_hop = true;
  std::uint16_t lanes = 0xffff;  ///< a bit for each that has the ramp
};

struct TrimConfig {
  bool enabled = false;
  std::uint32_t bytes = 128;
  std::uint32_t lane = 4;
};

/// Broadcom's dynamic and global load balancing.
struct BalancingConfig {
  Time interval = 250_ns;
  std::uint64_t queue_scale = 256_KiB;
  Time idle_time = 256_us;
  std::uint32_t table = 512;
  bool is_global = false;
  Time report_interval = 1_us;
};

/// A leaf of a scheduled fabric.
struct CellConfig {
  std::uint32_t payload = 256;
  std::uint32_t header = 12;
  std::uint32_t group = 17;
  std::uint32_t credit = 4_KiB;
  double credit_speedup = 1.02;
  std::uint64_t window = 512_KiB;
  Time timeout{0};  ///< 0 is off
  std::uint64_t spill_threshold = 1_MiB;
  std::uint64_t deep_buffer = 12'000'000'000;
  Rate deep_rate = 6500_Gbps;

  std::uint32_t largest_group() const { return group * (payload + header); }
  void declare(Parameters& parameters);
};

struct SwitchConfig {
  Frequency clock = 1250_MHz;
  Time latency = 330_ns;
  Forwarding forwarding = Forwarding::CutThrough;
  std::uint32_t ports_per_pipe = 1;
  std::uint32_t cell = 64;
  std::uint32_t cells_per_clock = 4;
  std::string routing = "adaptive";
  GradeConfig grading;
  bool hashes_queue_pair = false;
  OwnSettings own;
  MarkingConfig marking;

  std::uint64_t buffer = 160'000'000;  ///< on Ethernet, what the ports do not set aside is shared

  // Ethernet.
  double lossless_alpha = 1;
  double lossy_alpha = 8;
  Time watchdog = 200_ms;         ///< 0 is off
  std::uint64_t queue_limit = 0;  ///< 0 leaves lossy queues to the dynamic threshold
  TrimConfig trimming;
  CsigConfig csig;
  BalancingConfig balancing;
  CellConfig cells;
  std::string admission;  ///< empty is usual_admission()

  // The inside.
  Stages stages;  ///< their cycles give only the proportions of `latency`
  TableSizes tables;
  SwitchArchitecture architecture = SwitchArchitecture::SharedBuffer;
  std::uint32_t slices = 1;
  std::uint32_t banks = 512;  ///< of each slice
  std::uint64_t read_ahead = 8_KiB;
  CrossbarConfig crossbar;
  double multicast_rate = 4096;  ///< copies a clock

  // Parts of the buffer, each of which the slices share equally.
  std::uint64_t pool = 0;           ///< 0 is all that is not set aside
  std::uint64_t lossy_pool = 0;     ///< 0 if lossy priorities use `pool` too
  std::uint64_t headroom_pool = 0;  ///< 0 if each port's headroom is set aside

  bool has_shared_buffer() const { return architecture == SwitchArchitecture::SharedBuffer; }

  /// Pipes are dealt to the slices in turn. Before a crossbar, each port has its own memory.
  std::size_t slices_for(std::size_t ports) const {
    return has_shared_buffer() ? std::min<std::size_t>(slices, ceil_div(ports, ports_per_pipe))
                               : ports;
  }
  std::size_t slice_of(std::size_t port) const {
    return has_shared_buffer() ? port / ports_per_pipe % slices : port;
  }

  /// With the cycles that they have on this chip.
  Stages timed_stages() const;

  void declare(Parameters& parameters);

  /// A copy whose hardware fields, those of declare_chip(), are taken from `chip`.
  SwitchConfig on_chip(const SwitchConfig& chip) const;

  /// The keys that differ from chip to chip, in a section such as "switch.".
  void declare_chip(Parameters& parameters, const std::string& section);
};

}  // namespace weft

#pragma once

#include <string_view>

#include "weft/core/units.h"

namespace weft {
class Parameters;
}

/// Open MPI on UCX, with its buffers in host memory.
namespace weft::libraries::mpi {

/// Open MPI changed its choice of algorithms in 4.1.
enum class Version : std::uint8_t { From41, Before41 };
inline constexpr std::string_view kVersionNames[] = {"4.1", "4.0"};

enum class Benchmark : std::uint8_t { None, Collective, Latency, Bandwidth, Bidirectional };
inline constexpr std::string_view kBenchmarkNames[] = {"none", "collective", "latency", "bandwidth",
                                                       "bidirectional"};

struct Config {
  Version version = Version::From41;
  std::uint64_t inline_size = 192;
  std::uint64_t segment_size = 8256;
  std::uint64_t rendezvous_threshold = 16_KiB;
  Benchmark benchmark = Benchmark::None;
  std::uint32_t window = 64;
  bool offloads_tags = false;

  void declare(Parameters& parameters);
};

/// What the library's work costs the core that runs a rank.
struct Costs {
  Costs();

  Time call_time;
  Time send_time;
  Time receive_time;
  Time fifo_time;
  Time cma_time;
  Time sharp_time;
  Rate copy_rate;
  Rate shared_copy_rate;
  Rate reduce_rate;
  Rate memory_rate;

  void declare(Parameters& parameters);
};

}  // namespace weft::libraries::mpi

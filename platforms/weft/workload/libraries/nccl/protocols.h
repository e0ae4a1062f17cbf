#pragma once

#include "weft/workload/libraries/nccl/config.h"

namespace weft::libraries::nccl {

inline constexpr std::uint32_t kSlots = 8;
inline constexpr std::uint32_t kWarps = 20;  ///< of a thread block

/// How a protocol lays data out in a slot. The rest of each line is its flag.
struct Format {
  std::uint32_t line;
  std::uint32_t data;       ///< in a line
  std::uint32_t warp_pass;  ///< the data that a warp moves at once
  std::uint32_t warps;      ///< of a ring

  constexpr std::uint64_t wire_bytes(std::uint64_t bytes) const {
    return ceil_div(bytes, data) * line;
  }
  constexpr std::uint64_t block_pass() const { return std::uint64_t{warp_pass} * warps; }
};

constexpr Format format_of(Protocol protocol) {
  constexpr Format kFormats[] = {{16, 8, 256, 16}, {128, 120, 1920, 20}, {1, 1, 4096, 17}};
  return kFormats[static_cast<std::size_t>(protocol)];
}

/// The data that one slot holds.
constexpr std::uint64_t slot_bytes(Protocol protocol, const Config& config) {
  return protocol == Protocol::Ll      ? 32_KiB
         : protocol == Protocol::Ll128 ? 576'000
                                       : config.buffer / kSlots / 512 * 512;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return ceil_div(value, unit) * unit;
}

}  // namespace weft::libraries::nccl

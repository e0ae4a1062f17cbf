#pragma once

#include <algorithm>
#include <optional>

#include "weft/core/counter.h"
#include "weft/core/units.h"

namespace weft {

class Parameters;

/// Without GPUDirect, data is copied to host memory before it is sent, and from there once it has
/// arrived.
struct StagingConfig {
  bool is_direct = true;
  std::uint64_t chunk = 512_KiB;
  Time latency = 5_us;
  Rate rate = 460_Gbps;
};

/// What a collective library decides, above the NIC. Both ends of a connection need the same.
struct DriverConfig {
  std::uint32_t queue_pairs = 1;
  bool clear_to_send = false;
  std::uint32_t slots = 16;
  std::uint64_t slot_bytes = 256_KiB;
  StagingConfig staging;
  std::uint32_t first_psn = 0;
  std::optional<std::uint32_t> first_foreign_number;  ///< of other software's connections

  void declare(Parameters& parameters);
};

struct ScaleUpConfig {
  Rate rate = 7200_Gbps;
  Time latency = 500_ns;
  std::uint32_t packet = 256;  ///< the largest store
  std::uint32_t header = 32;
  std::uint32_t frame = 0;  ///< what stores and their headers are packed into; 0 packs nothing
  std::uint32_t frame_header = 0;
  std::uint32_t flit = 0;  ///< of the link layer, if it has any
  std::uint32_t flit_header = 0;
  std::uint32_t mesh_links = 0;  ///< in a mesh, a GPU has one to each other; 0 with a switch

  std::uint32_t frame_payload() const { return std::max(frame / (packet + header), 1U) * packet; }

  /// What is left for frames.
  Rate rate_of_frames() const {
    return flit == 0 ? rate
                     : Rate{static_cast<std::uint64_t>(Uint128{rate.bits_per_second} *
                                                       (flit - flit_header) / flit)};
  }

  /// Of one write on all of a GPU's links.
  Time time_for(std::uint64_t bytes) const {
    const auto count = [bytes](std::uint64_t each) {
      return std::max<std::uint64_t>(ceil_div(bytes, each), 1);
    };
    return rate_of_frames().time_for(bytes + count(packet) * header +
                                     count(frame_payload()) * frame_header);
  }

  /// In full frames.
  double bytes_a_second() const {
    const std::uint32_t payload = frame_payload(),
                        wire = payload / packet * (packet + header) + frame_header;
    return static_cast<double>(rate_of_frames().bits_per_second) / 8 * payload / wire;
  }
};

struct PcieConfig {
  std::uint32_t generation = 5;
  std::uint32_t lanes = 16;
  std::uint32_t payload = 256;
  std::uint32_t read_request = 4096;
  std::uint32_t reads = 256;
  std::uint64_t write_buffer = 64_KiB;
  Time latency = 245_ns;

  /// What is left for transaction layer packets in each direction, after 128b/130b coding or, from
  /// Gen6, 236 bytes in each flit of 256.
  Rate rate() const {
    const std::uint64_t raw = (std::uint64_t{1'000'000'000} << generation) * lanes;
    return {generation < 6 ? raw * 128 / 130 : raw * 236 / 256};
  }

  /// On the link, with headers and framing.
  std::uint64_t request_bytes() const { return generation < 6 ? 24 : 16; }
  std::uint64_t bytes_to_write(std::uint64_t bytes) const {
    return bytes + ceil_div(bytes, payload) * request_bytes();
  }
  std::uint64_t bytes_to_complete(std::uint64_t bytes) const {
    return bytes + ceil_div(bytes, payload) * (generation < 6 ? 20 : 16);
  }

  void declare(Parameters& parameters);
};

struct PcieCounters {
  std::uint64_t up_bytes = 0;
  std::uint64_t down_bytes = 0;
  std::uint64_t up_ns = 0;
  std::uint64_t down_ns = 0;
  std::uint64_t tag_wait_ns = 0;
  std::uint64_t credit_wait_ns = 0;
  std::uint64_t failed_writes = 0;
};

inline constexpr Counter<PcieCounters> kPcieCounters[] = {
    {&PcieCounters::up_bytes, {"pcie_outbound", "bytes", "From the NIC to its host, with headers"}},
    {&PcieCounters::down_bytes,
     {"pcie_inbound", "bytes", "From the host to its NIC, with headers"}},
    {&PcieCounters::up_ns, {"pcie_outbound_busy", "ns", "Sending those to the host"}},
    {&PcieCounters::down_ns, {"pcie_inbound_busy", "ns", "Sending those to the NIC"}},
    {&PcieCounters::tag_wait_ns,
     {"outbound_pci_stalled_rd", "ns", "With a read held up by pcie.reads"}},
    {&PcieCounters::credit_wait_ns,
     {"outbound_pci_stalled_wr", "ns", "With a write held up by pcie.write_buffer"}},
    {&PcieCounters::failed_writes,
     {"pcie_failed_writes", "writes", "That memory refused, which a posted write never hears of"}},
};

}  // namespace weft

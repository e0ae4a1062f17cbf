#pragma once

#include <string>

#include "weft/nic/nic_stages.h"
#include "weft/transport/transport.h"

namespace weft {

struct NicConfig {
  Frequency clock = 1000_MHz;
  Time latency = 300_ns;
  Frequency message_rate = 350_MHz;
  std::uint32_t mtu = 4096;
  std::string placement = "direct";
  std::uint64_t reorder_buffer = 1_MiB;
  Time gap_timeout{0};  ///< 0 is off
  std::uint64_t send_buffer = 8_KiB;
  std::uint32_t dma_reads = 256;
  std::uint32_t queue_depth = 256;
  RetryConfig retry;
  bool carries_payload = false;
  Protocol protocol = Protocol::InfiniBand;
  Recovery recovery = Recovery::GoBackN;
  bool multiplane = false;  ///< each connection uses every port
  std::uint32_t control_lane = 0;
  CongestionConfig congestion;
  StackConfig stack;
  UetConfig uet;
  OwnSettings own;
  Seed seed;  ///< the same on every NIC, so that both ends of a connection pick one source port
  std::string transport;  ///< empty for the usual one of the protocol
  NicStages stages;       ///< those that are not set have their usual shares of `latency`
  std::uint64_t reorder_pool = std::uint64_t{1} << 48;  ///< in bits
  Time reorder_spill_time = 580_ns;

  /// With every stage set.
  NicStages stage_cycles() const;
  Time latency_of(NicPath path) const;
  std::string_view transport_name() const {
    return transport.empty() ? usual_transport(protocol) : transport;
  }
  TransportConfig for_transport() {
    return {protocol, mtu, control_lane, retry, congestion, uet, stack};
  }
  void declare(Parameters& parameters);
};

}  // namespace weft

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/core/random.h"
#include "weft/core/registry.h"
#include "weft/packet/wire.h"

namespace weft {

class LinkSchedule;
class SharedBuffer;
struct Parameter;

inline constexpr std::uint32_t kMaxLanes = 15;
inline constexpr std::uint32_t kPriorities = 8;

/// The unit of an Ethernet port's buffer where there is no shared one, as on a NIC.
inline constexpr std::uint32_t kUnsharedCell = 64;

/// Bit n stands for virtual lane n, or Ethernet priority n.
using LaneMask = std::uint16_t;

constexpr LaneMask lane_bit(unsigned lane) { return static_cast<LaneMask>(1U << lane); }
constexpr bool has_lane(LaneMask lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

/// "3,4", or "none".
std::string format_priorities(LaneMask priorities);
Parameter priorities_parameter(std::string key, LaneMask& priorities, std::string meaning);

struct ArbitrationEntry {
  std::uint8_t lane = 0;
  std::uint8_t weight = 0;  ///< in units of 64 bytes; 0 skips the entry
};

Parameter table_parameter(std::string key, std::vector<ArbitrationEntry>& table,
                          std::string meaning);

struct ArbitrationTables {
  static constexpr std::uint32_t kNoHighLimit = 255;

  std::vector<ArbitrationEntry> high;
  std::vector<ArbitrationEntry> low;  ///< with both tables empty, lanes share equally
  std::uint32_t high_limit = 0;       ///< in units of 4 KiB

  LaneMask lanes_served() const;
};

/// A low table in which each lane has the weight of one 4 KiB packet.
std::vector<ArbitrationEntry> equal_shares(std::uint32_t lanes);

/// Ethernet's enhanced transmission selection.
struct EtsConfig {
  LaneMask strict = 0;
  std::vector<ArbitrationEntry> weights;  ///< a priority that is not listed has weight 1
};

struct PauseConfig {
  std::uint32_t quanta = 65535;
  Time reaction = 580_ns;  ///< of an 800G port
};

/// The time that a port of this rate is allowed for obeying a pause.
Time pause_reaction(Rate rate);

struct LinkRetryConfig {
  bool enabled = false;
  std::uint64_t buffer = 256_KiB;
  std::uint32_t replays = 3;
  Time extra_delay{0};  ///< that RTL on the link may add to a frame's way
};

/// What both ends of a cable agree on.
struct LinkConfig {
  Rate rate = 800_Gbps;
  Time latency = 120_ns;
  double loss = 0;
  std::uint32_t lanes = 1;
  std::uint32_t credit_block = 64;
  ArbitrationTables arbitration;
  Protocol protocol = Protocol::InfiniBand;
  EtsConfig ets;
  PauseConfig pause;
  LinkRetryConfig retry;
  Time credit_sync = 256_us;
  std::string flow_control;  ///< empty is usual_flow_control()
  std::string scheduler;     ///< empty is usual_scheduler()
  OwnSettings own;
  std::uint64_t credit_batch = 0;

  /// All keys but the schedulers', which declare_scheduling() adds.
  void declare(Parameters& parameters);

  /// Throws ConfigError unless the rate and the number of lanes are possible.
  void check() const;

  /// Throws ConfigError if the policy is for another network. An empty `network` suits any.
  void require_network(std::string_view policy, std::string_view network) const;
};

/// One end of a cable. Links are trained before time 0, so each end knows the other's buffer.
struct PortConfig {
  LinkConfig link;
  std::uint64_t lane_buffer = 128_KiB;  ///< on Ethernet, the space reserved for each priority
  std::uint64_t peer_lane_buffer = 128_KiB;
  Seed seed;

  // Ethernet.
  LaneMask lossless = 0;  ///< the priorities on which this end sends and obeys pauses
  LaneMask peer_lossless = 0;
  std::uint64_t headroom = 0;  ///< for each of them
  std::uint64_t resume_offset = 0;
  SharedBuffer* shared = nullptr;  ///< a switch sets this for its own ports
  LaneMask credited = 0;  ///< the priorities under credit-based flow control, which excludes pauses
  std::uint64_t credit_buffer = 0;  ///< for each of them
  std::uint64_t peer_credit_buffer = 0;

  std::shared_ptr<const LinkSchedule> faults;  ///< in place of the link's rate and loss, if given

  std::optional<std::uint64_t> lossy_buffer;  ///< for a lossy priority, if not lane_buffer

  /// The same cable, from its other end, as far as this end knows it.
  PortConfig reversed() const;
};

}  // namespace weft

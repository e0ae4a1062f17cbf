#pragma once

#include "weft/core/calendar.h"
#include "weft/switch/mmu/buffer_pool.h"
#include "weft/switch/mmu/wred.h"

namespace weft {

/// The references outlive the policy, apart from `ports`, which is valid only in its constructor.
struct AdmissionContext {
  const SwitchConfig& config;
  const std::vector<PortConfig>& ports;
  const BufferPool& pool;
  Wred& wred;
  const Calendar& calendar;
  Seed seed;
};

struct AdmissionTraits {
  bool drops = true;         ///< so it is refused where flow control covers every lane
  bool drops_early = false;  ///< by WRED, so the ECN keys matter even if no sender heeds marks
};

/// Decides whether an egress queue takes a packet. It is asked only about packets that came on a
/// lossy priority, and again about what is left of one that the switch has trimmed. Each slice of
/// the buffer has one of its own.
class Admission {
 public:
  /// Full trims the packet if that is allowed, and otherwise drops it. EarlyDrop always drops it.
  enum class Verdict : std::uint8_t { Admit, Full, EarlyDrop };

  virtual ~Admission() = default;

  /// The packet already has its cells of the pool, but does not count in its queue yet.
  virtual Verdict judge(const Packet& packet, std::uint16_t ingress, std::uint16_t egress) = 0;
};

using AdmissionPolicies = Registry<Admission, AdmissionContext, SwitchConfig, AdmissionTraits>;
AdmissionPolicies& admission_policies();
std::string_view usual_admission(Protocol protocol);

/// Declares switch.admission, and the keys of the built-in policies.
void declare_admission(SwitchConfig& config, Parameters& parameters);

}  // namespace weft

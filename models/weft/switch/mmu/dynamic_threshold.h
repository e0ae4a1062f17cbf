#pragma once

#include "weft/core/parameters.h"
#include "weft/switch/mmu/admission.h"

namespace weft {

/// A queue may hold alpha times the free pool in each slice, up to a fixed limit in all. An empty
/// queue takes any packet. WRED drops a packet that cannot be marked.
class DynamicThreshold final : public Admission {
 public:
  static constexpr AdmissionTraits kTraits{.drops_early = true};
  static constexpr std::string_view kKeys[] = {"switch.lossy_alpha", "switch.queue_limit"};
  static void declare(SwitchConfig& config, Parameters& parameters) {
    parameters.number("switch.lossy_alpha", config.lossy_alpha, {1.0 / 1024, 1024},
                      "A queue drops lossy packets once it holds this times the free pool");
    parameters
        .size("switch.queue_limit", config.queue_limit, {0, 64_GiB},
              "The most that a lossy queue holds, or half as much again of resent packets; 0 is no "
              "fixed limit")
        .derived(
            "on Ultra Ethernet, what a link carries in a local round trip, or three times that "
            "without trimming; else 0");
  }

  explicit DynamicThreshold(const AdmissionContext& context)
      : pool_(context.pool),
        wred_(context.wred),
        alpha_(context.config.lossy_alpha),
        limit_(context.config.queue_limit) {}

  Verdict judge(const Packet& packet, std::uint16_t /*ingress*/, std::uint16_t egress) override {
    const std::uint64_t depth = pool_.queue_cells(egress, packet.lane);
    if (depth == 0) return Verdict::Admit;
    const std::uint32_t cells = pool_.cells_for(packet.wire_bytes);
    if (pool_.queue_cells_here(egress, packet.lane) + cells > pool_.threshold(alpha_))
      return Verdict::Full;
    const std::uint64_t limit = packet.resent ? limit_ + limit_ / 2 : limit_;
    if (limit > 0 && !packet.is_trimmed() && (depth + cells) * pool_.cell_bytes() > limit)
      return Verdict::Full;
    const bool drops =
        packet.ecn == Ecn::NotCapable && wred_.fires(depth * pool_.cell_bytes(), packet.lane);
    return drops ? Verdict::EarlyDrop : Verdict::Admit;
  }

 private:
  const BufferPool& pool_;
  Wred& wred_;
  double alpha_;
  std::uint64_t limit_;
};

}  // namespace weft

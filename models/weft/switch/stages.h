#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft {

/// The stages of a switch's pipeline, in a packet's order. It waits in its queue after the fourth.
inline constexpr std::array<std::string_view, 6> kStageNames = {
    "parse", "lookup", "admission", "queueing", "scheduling", "rewrite"};
inline constexpr std::size_t kIngressStages = 4;

struct StageConfig {
  std::uint32_t cycles = 0;
  double rate = 1;  ///< packets a clock, in each pipe
};

struct Stages : std::array<StageConfig, kStageNames.size()> {
  /// No vendor publishes its stages, so these shares of the latency are assumed.
  Stages() : array{{{15}, {35}, {10}, {15}, {10}, {15}}} {}

  /// Each side of a pipe goes at the pace of its slowest stage.
  std::size_t slowest_of_ingress() const { return slowest(0, kIngressStages); }
  std::size_t slowest_of_egress() const { return slowest(kIngressStages, size()); }

  std::uint64_t cycles() const {
    std::uint64_t sum = 0;
    for (const StageConfig& stage : *this) sum += stage.cycles;
    return sum;
  }

  /// The same proportions, with `total` cycles in all.
  Stages scaled_to(std::uint64_t total) const {
    Stages scaled = *this;
    const std::uint64_t whole = cycles();
    std::uint64_t before = 0;
    for (StageConfig& stage : scaled) {
      const std::uint64_t after = before + stage.cycles;
      if (whole > 0)
        stage.cycles = static_cast<std::uint32_t>(total * after / whole - total * before / whole);
      before = after;
    }
    return scaled;
  }

 private:
  std::size_t slowest(std::size_t first, std::size_t end) const {
    for (std::size_t stage = first; stage < end; ++stage) {
      if ((*this)[stage].rate < (*this)[first].rate) first = stage;
    }
    return first;
  }
};

}  // namespace weft

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft {

class Parameters;

enum class NicPath : std::uint8_t { Send, Receive };

/// The cycles of each of a NIC's stages. A path's latency is the sum over its stages.
struct NicStages {
  enum Stage : std::uint8_t {
    kDoorbell,
    kWqeFetch,
    kIngress,
    kContext,
    kScheduler,
    kReorder,
    kTranslation,
    kDma,
    kPlacement,
    kCqe,
    kCount
  };

  static std::string key_of(std::size_t stage);
  static bool is_on(NicPath path, std::size_t stage);

  /// Of the stages that are set.
  std::uint64_t sum(NicPath path) const;

  /// With those that are not set sharing out what is left of `total` on each path. Nothing if the
  /// others make that impossible.
  std::optional<NicStages> fitted_to(std::uint64_t total) const;

  /// Such as "doorbell 30, wqe_fetch 75".
  std::string describe(NicPath path) const;
  void declare(Parameters& parameters);

  static constexpr std::uint32_t kUnset = ~0U;
  bool is_set(std::size_t stage) const { return cycles[stage] != kUnset; }
  bool operator==(const NicStages&) const = default;

  std::array<std::uint32_t, kCount> cycles = [] {
    std::array<std::uint32_t, kCount> none{};
    none.fill(kUnset);
    return none;
  }();
};

}  // namespace weft

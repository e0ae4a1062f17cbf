#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/core/quantity.h"

namespace weft::scenario {

enum class PresetKind : std::uint8_t { Fabric, Switch, Nic, Reduction, ScaleUp, Gpu };

/// The scenario key that picks a preset, by kind. Each preset may set the keys after its own.
inline constexpr std::string_view kPresetKeys[] = {"fabric",           "switch.chip",   "nic.chip",
                                                   "reduction.preset", "server.fabric", "gpu.chip"};

/// A value and how far to trust it.
struct Figure {
  std::string key;  ///< a scenario key, or a fact such as `ports`, `rate` or `network`
  std::string value;
  bool is_published = false;
  std::string basis;  ///< the source, or the reason for assuming it
};

struct Preset {
  PresetKind kind;
  std::string name;
  std::string title;
  std::string left_out;  ///< of this product, beyond what its data sheet leaves out of all
  std::vector<Figure> figures;

  const Figure& figure(std::string_view key) const;

  /// Null if the preset has no such figure.
  const Figure* find(std::string_view key) const;

  std::uint32_t ports() const {
    return static_cast<std::uint32_t>(parse_count(figure("ports").value));
  }
  Rate rate() const { return parse_rate(figure("rate").value); }

  /// Of a switch that has fewer ports the faster they are.
  std::optional<Rate> capacity() const {
    return find("capacity") ? std::optional(parse_rate(figure("capacity").value)) : std::nullopt;
  }
};

const std::vector<Preset>& presets();
const Preset& preset(PresetKind kind, std::string_view name);
std::vector<std::string> preset_names(PresetKind kind);

/// The files of platforms/presets, compiled in so that the program needs none beside it.
struct PresetFile {
  std::string_view folder;
  std::string_view name;
  std::string_view text;
};
std::span<const PresetFile> preset_files();

}  // namespace weft::scenario

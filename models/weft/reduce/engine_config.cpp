#include "weft/reduce/engine_config.h"

#include <fmt/format.h>

#include <bit>

#include "weft/core/error.h"

namespace weft {

void EngineConfig::validate() const {
  if (clock.hertz == 0 || clock.hertz > kPicosPerSecond)
    throw ConfigError("a reduction engine's clock must be above zero and at most 1000GHz");
  if (!std::has_single_bit(width) || width < 8 || width > kSlotBytes) {
    throw ConfigError(
        fmt::format("a reduction engine's width must be a power of two from 8 to {} bytes, not {}",
                    kSlotBytes, width));
  }
  if (depth == 0) throw ConfigError("a reduction engine's depth must be at least one cycle");
  if (slots == 0) throw ConfigError("a reduction engine needs at least one slot");
  if (trees == 0 || trees > kMaxTrees) {
    throw ConfigError(
        fmt::format("a reduction engine serves 1 to {} trees, not {}", kMaxTrees, trees));
  }
  if (children == 0 || children > kMaxChildren) {
    throw ConfigError(
        fmt::format("a reduction engine takes 1 to {} children, not {}", kMaxChildren, children));
  }
}

}  // namespace weft

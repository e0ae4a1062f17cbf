#pragma once

#include <algorithm>

#include "weft/core/random.h"
#include "weft/packet/ip.h"

namespace weft {

/// The UDP or TCP source port of a connection, the same at both its ends.
inline std::uint16_t source_port(Seed seed, Address one, Address other, std::uint32_t number) {
  const auto [low, high] = std::minmax(one, other);
  return static_cast<std::uint16_t>(ip::kFirstSourcePort | (seed / low / high / number).value);
}

}  // namespace weft

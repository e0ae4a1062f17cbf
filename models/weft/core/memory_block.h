#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// One of a chip's memories, for counting its bits.
struct MemoryBlock {
  std::string_view name;
  std::uint64_t entries;
  std::uint64_t bits_each;
  std::string_view key;
};

}  // namespace weft

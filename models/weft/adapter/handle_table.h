#pragma once

#include <optional>
#include <vector>

#include "weft/core/fifo.h"
#include "weft/driver/registers.h"

namespace weft {

/// Objects by handle. An empty Item converts to false, as a null pointer does.
template <class Item>
class HandleTable {
 public:
  /// An empty place, for the caller to fill.
  std::optional<std::uint32_t> claim() {
    if (!free_.empty()) return free_.pop();
    if (items_.size() == WEFT_MOST_HANDLES) return std::nullopt;
    items_.emplace_back();
    return static_cast<std::uint32_t>(items_.size() - 1);
  }

  void remove(std::uint32_t handle) {
    items_[handle] = {};
    free_.push(handle);
  }

  bool has(std::uint32_t handle) const { return handle < items_.size() && items_[handle]; }
  Item& operator[](std::uint32_t handle) { return items_[handle]; }
  const Item& operator[](std::uint32_t handle) const { return items_[handle]; }
  Item find(std::uint32_t handle) const { return has(handle) ? items_[handle] : Item{}; }
  const std::vector<Item>& places() const { return items_; }

 private:
  std::vector<Item> items_;
  Fifo<std::uint32_t> free_;
};

}  // namespace weft

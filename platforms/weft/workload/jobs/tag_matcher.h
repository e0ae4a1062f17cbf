#pragma once

#include <map>
#include <optional>

#include "weft/workload/jobs/trace.h"

namespace weft::workload {

/// MPI's matching: by source and tag, either of which a receive may leave open, and oldest first.
class TagMatcher {
 public:
  /// Returns whether a message was waiting for it.
  bool post(std::uint32_t source, std::uint32_t tag, std::uint32_t receive);

  /// Returns the receive that was waiting for it, if one was.
  std::optional<std::uint32_t> arrive(std::uint32_t source, std::uint32_t tag);

  std::optional<std::uint32_t> any_waiting() const;

 private:
  using Key = std::pair<std::uint32_t, std::uint32_t>;
  struct Posted {
    std::uint64_t age = 0;
    std::uint32_t receive = 0;
  };

  // Equal keys stay in the order that they came.
  std::multimap<Key, Posted> posted_;
  std::multimap<Key, std::uint64_t> unexpected_;
  std::uint64_t clock_ = 0;
};

}  // namespace weft::workload

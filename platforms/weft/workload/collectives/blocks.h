#pragma once

#include <numeric>

#include "weft/workload/collectives/collective.h"

namespace weft::workload {

/// The blocks of an all-to-all, or of a send to the next rank. Results come first in memory, in the
/// order of their senders, and then inputs, in the order of their receivers.
class Blocks {
 public:
  explicit Blocks(const Collective& coll) : coll_(coll), starts_(coll.shares.size() + 1) {
    std::partial_sum(coll.shares.begin(), coll.shares.end(), starts_.begin() + 1);
    half_ = coll.shares.empty()
                ? coll.bytes
                : coll.ranks() * *std::max_element(coll.shares.begin(), coll.shares.end());
  }

  bool is_shift() const { return coll_.kind->output == Data::FromPrevious; }

  /// Rank k sends to the ranks from k + first_step() to k + last_step().
  std::uint32_t first_step() const { return is_shift() ? 1 : 0; }
  std::uint32_t last_step() const { return is_shift() ? 1 : coll_.ranks() - 1; }

  std::uint64_t half() const { return half_; }
  std::uint64_t bytes(std::uint32_t from, std::uint32_t to) const {
    if (coll_.shares.empty()) return is_shift() ? coll_.bytes : coll_.bytes / coll_.ranks();
    return coll_.shares[coll_.from_experts ? from : to];
  }
  std::uint64_t input(std::uint32_t from, std::uint32_t to) const {
    return offset(to, bytes(from, to), !coll_.from_experts);
  }
  std::uint64_t output(std::uint32_t from, std::uint32_t to) const {
    return offset(from, bytes(from, to), coll_.from_experts);
  }

 private:
  std::uint64_t offset(std::uint32_t index, std::uint64_t size, bool varies) const {
    if (is_shift()) return 0;
    return varies && !coll_.shares.empty() ? starts_[index] : index * size;
  }

  const Collective& coll_;
  std::vector<std::uint64_t> starts_;
  std::uint64_t half_;
};

}  // namespace weft::workload

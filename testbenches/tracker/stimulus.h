#pragma once

#include <vector>

#include "oracle.h"
#include "weft/core/random.h"

namespace weft::testbench {

/// Constrained-random commands, in phases whose styles and rates come from the seed. It reads the
/// oracles, so that it can aim at the edges of each connection's window.
class Stimulus {
 public:
  Stimulus(Seed seed, std::uint32_t window, const std::vector<Oracle>& oracles)
      : random_(seed), window_(window), oracles_(oracles), is_open_(oracles.size()) {}

  Transaction next();

  /// If so, every connection is opened again before its next packet.
  bool wants_reset();

 private:
  struct Phase {
    std::uint32_t cycles = 0;  ///< that are left
    bool is_reversed = false;  ///< a whole window arrives backwards, on a new connection
    std::vector<std::uint32_t> connections;
    std::uint32_t window = 0;
    double idle = 0;
    double in_order = 0;
    double ack_requests = 0;
    double completions = 0;
  };

  void begin_phase();
  std::int64_t first_sequence();
  std::int64_t distance(const Oracle& oracle);
  std::uint32_t psns();
  std::uint32_t below(std::uint64_t bound) {
    return static_cast<std::uint32_t>(random_.below(bound));
  }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return std::data(values)[below(values.size())];
  }

  RandomStream random_;
  std::uint32_t window_;
  const std::vector<Oracle>& oracles_;
  std::vector<bool> is_open_;
  Phase phase_;
};

}  // namespace weft::testbench

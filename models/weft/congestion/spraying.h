#pragma once

#include "weft/core/random.h"
#include "weft/core/registry.h"

namespace weft {

struct SprayingContext {
  std::uint32_t entropies;  ///< a power of two
  Seed seed;
};

/// Chooses each packet's entropy value, which switches hash into a path.
class Spraying {
 public:
  enum class Feedback : std::uint8_t { Clean, Marked, Trimmed, TimedOut };

  virtual ~Spraying() = default;

  /// Whether it takes a value to name a path, which holds only if switches hash.
  virtual bool is_path_aware() const { return false; }

  /// Below the context's number of entropies.
  virtual std::uint16_t pick(Time now) = 0;
  virtual void on_feedback(Time /*now*/, std::uint16_t /*entropy*/, Feedback /*feedback*/) {}
};

/// The policy "none" makes no object, and keeps a connection on one value.
Registry<Spraying, SprayingContext>& spraying_policies();

/// `can_learn` if each entropy value names a path, and ACKs tell how it fared.
std::string_view usual_spraying(bool can_learn);

}  // namespace weft

#pragma once

#include <boost/dynamic_bitset.hpp>

#include "weft/core/random.h"
#include "weft/switch/switch_config.h"

namespace weft {

using PortSet = boost::dynamic_bitset<>;

struct AllocatorContext {
  std::uint16_t inputs;
  std::uint16_t outputs;
  std::uint32_t iterations;
  Seed seed;
};

/// Matches a crossbar's free inputs with its free outputs.
class Allocator {
 public:
  struct Request {
    std::uint16_t output = 0;
    PortSet inputs;  ///< that have a packet for it
  };
  struct Match {
    std::uint16_t input;
    std::uint16_t output;
  };

  virtual ~Allocator() = default;

  /// Adds at least one match, and at most one for each input and each output. There is at least
  /// one request, none is empty, and the policy may change them.
  virtual void match(std::span<Request> requests, std::vector<Match>& matches) = 0;
};

using AllocatorPolicies = Registry<Allocator, AllocatorContext, SwitchConfig>;
AllocatorPolicies& allocator_policies();

}  // namespace weft

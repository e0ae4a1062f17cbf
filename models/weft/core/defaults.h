#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "weft/core/units.h"

namespace weft {

/// The extremes of a fabric, from which its windows, timers and thresholds follow.
struct Scale {
  std::uint32_t packet = 0;  ///< the largest, on the wire
  Rate slowest{~std::uint64_t{0}};
  Rate fastest;
  Rate fastest_host;
  Time longest_hop{0};       ///< a packet from one chip's output to the next chip's
  Time round_trip{0};        ///< unloaded, from posting a packet to seeing its ACK
  Time local_round_trip{0};  ///< the same, were no cable between switches longer than 500 m

  std::uint64_t packets_in(Time time) const { return ceil_div(fastest.bytes_in(time), packet); }
};

/// What a policy may know of its fabric, when it works out its defaults.
struct FabricFacts : Scale {
  std::uint16_t control_lanes = 0;  ///< a bit for each lane that carries only control packets
  bool trims = false;
  bool keeps_early_packets = false;  ///< whether receivers keep what arrives out of order
  bool may_drop = false;  ///< whether a link or a buffer can lose a packet without a trace
  bool may_lose = false;  ///< whether anything can, a NIC or a watchdog included
  Time credit_time{0};    ///< that a switch's lane buffer holds, if credits cover every lane
  Time drain_time{0};     ///< of the queues that one packet may meet, when they are full

  /// Unloaded, as a NIC would measure it on the longest path. It takes a walk over the routes.
  std::function<Time()> measured_round_trip;
};

/// A scenario's keys while their defaults are worked out.
class Defaults {
 public:
  using List = std::initializer_list<std::string_view>;

  virtual bool given(std::string_view key) const = 0;

  /// Records that a key's value is derived, and returns true, unless the user or a preset set it.
  virtual bool mark_derived(std::string_view key) = 0;

  /// Sets a field, unless the user or a preset has.
  template <class Field, class Value>
  void derive(std::string_view key, Field& field, const Value& value) {
    if (mark_derived(key)) field = static_cast<Field>(value);
  }

  /// The keys mean nothing beside the value of `decider`, so giving one is an error. But if the
  /// command line changed `decider`, or the fabric that sets it, the file's keys are dropped with a
  /// warning. A key that ends in a dot or an underscore stands for all that start with it.
  virtual void exclude(List keys, std::string_view decider, std::string_view why) = 0;

  /// The keys that start with `prefix` describe hardware that this run leaves idle.
  virtual void set_aside(std::string_view prefix, std::string_view why) = 0;

  /// These name the key's file and line.
  [[noreturn]] virtual void fail(std::string_view key, std::string_view cause) const = 0;
  virtual void warn(std::string_view key, std::string_view text) = 0;

 protected:
  ~Defaults() = default;
};

}  // namespace weft

#pragma once

#include <limits>
#include <optional>

#include "weft/congestion/congestion_config.h"
#include "weft/core/registry.h"

namespace weft {

/// One path of one connection. The configuration outlives the controller.
struct CongestionContext {
  const CongestionConfig& config;
  Rate line_rate;
  Time round_trip;             ///< unloaded
  std::uint32_t packet_bytes;  ///< of a full packet on the wire
};

/// What a transport offers to congestion control. A scheme's `kTraits` are those that it needs.
namespace feedback {
inline constexpr unsigned kNothing = 1;      ///< it can run without congestion control
inline constexpr unsigned kBecns = 2;        ///< InfiniBand's notification of a mark
inline constexpr unsigned kCnps = 4;         ///< RoCE's
inline constexpr unsigned kEchoes = 8;       ///< of marks, in cumulative ACKs
inline constexpr unsigned kProbes = 16;      ///< that each hop stamps with its queue
inline constexpr unsigned kRoundTrips = 32;  ///< of single packets
inline constexpr unsigned kCredits = 64;     ///< from the receiver
}  // namespace feedback

/// What a scheme needs of switches and of the receiver.
struct CongestionSignals {
  enum class Marks : std::uint8_t { Ignored, Notified, Echoed };

  Marks marks = Marks::Ignored;  ///< whether they come back as CNPs, or in ACKs
  bool probes = false;
  bool credits = false;  ///< the receiver must also allow each packet, by Ultra Ethernet's RCCC
};

/// Sets a rate, a window or both. It has no timer: advance() brings it up to date before any other
/// call, so an idle connection costs nothing.
class CongestionControl {
 public:
  struct Delivery {
    std::uint32_t packets = 0;
    std::uint32_t marks = 0;
    std::uint32_t in_flight = 0;  ///< afterwards
    std::uint64_t bytes = 0;      ///< these four need selective recovery or Ultra Ethernet
    std::uint64_t bytes_in_flight = 0;
    std::optional<Time> round_trip;
    std::optional<double> tag;  ///< CSIG's value: nanoseconds, bits a second, or a fraction
  };
  struct Loss {
    std::uint32_t in_flight = 0;  ///< beforehand
    std::uint64_t bytes = 0;
    std::uint64_t bytes_in_flight = 0;  ///< afterwards
    bool at_last_hop = false;           ///< of a trim
  };
  struct ProbeResult {
    Time sent_at{0};
    Time queue_delay{0};  ///< of the deepest queue on the way
  };

  virtual ~CongestionControl() = default;
  virtual CongestionSignals signals() const = 0;

  /// The share of the line rate to send at.
  double pace() const { return pace_; }

  /// Packets that may be in flight. At least one always may.
  double window() const { return window_; }

  /// The same in bytes on the wire. Both must allow a packet.
  double byte_window() const { return byte_window_; }

  virtual void advance(Time /*now*/) {}

  /// When time alone may next raise the pace or a window.
  virtual Time next_increase() const { return kNever; }

  virtual void on_sent(std::uint32_t /*bytes*/) {}
  virtual void on_notification(Time /*now*/) {}
  virtual void on_probe(Time /*now*/, const ProbeResult& /*result*/) {}
  virtual void on_delivery(Time /*now*/, const Delivery& /*delivery*/) {}
  virtual void on_trim(Time /*now*/, const Loss& /*loss*/) {}
  virtual void on_loss(Time /*now*/, const Loss& /*loss*/) {}
  virtual void on_timeout(Time /*now*/, const Loss& /*loss*/) {}

 protected:
  double pace_ = 1;
  double window_ = std::numeric_limits<double>::infinity();
  double byte_window_ = std::numeric_limits<double>::infinity();
};

using CongestionSchemes =
    Registry<CongestionControl, CongestionContext, CongestionConfig, unsigned>;

/// The scheme `none` makes a null pointer.
CongestionSchemes& congestion_schemes();

}  // namespace weft

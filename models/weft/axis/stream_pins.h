#pragma once

#include <deque>

#include "weft/cosim/engine_pins.h"

/// A user's block with an AXI4-Stream input and output.
namespace weft {

/// What a stream's source drives in one cycle. Byte 0 is tdata[7:0], and the first on the wire.
struct StreamBeat {
  explicit StreamBeat(std::uint32_t width) : data(width), keep((width + 7) / 8) {}

  bool keeps(std::size_t byte) const { return (keep[byte / 8] >> byte % 8 & 1) != 0; }

  bool valid = false;
  bool last = false;
  std::vector<std::uint8_t> data;
  std::vector<std::uint8_t> keep;  ///< a bit for each byte
};

/// The block's ports, half a cycle at a time. It is out of reset when it has been made.
class StreamPins {
 public:
  virtual ~StreamPins() = default;

  /// Lowers the clock, drives the inputs, and reads `out`. Returns the input's tready.
  virtual bool settle(const StreamBeat& in, StreamBeat& out, bool out_ready) = 0;
  virtual void raise_clock() = 0;

  /// Whether the RTL has called $finish, $stop, $error or $fatal, or has failed an assertion.
  virtual bool has_stopped() const = 0;
};

/// A block as weft_add_rtl_link() built it.
struct LinkDesign {
  /// `scope` is null without a waveform.
  using Make = std::unique_ptr<StreamPins> (*)(const std::vector<Strap>&, const TraceScope* scope);

  std::string name;
  std::uint32_t width = 0;
  std::uint32_t latency = 0;  ///< in cycles, as declared
  std::vector<Strap> straps;  ///< with their defaults
  Make make = nullptr;        ///< its waveform is FST
  Make make_for_vcd = nullptr;
};

/// Those of this program.
inline std::deque<LinkDesign>& link_designs() {
  static std::deque<LinkDesign> designs;
  return designs;
}

}  // namespace weft

#pragma once

#include <optional>

#include "weft/axis/stream_pins.h"
#include "weft/packet/byte_writer.h"

namespace weft {

/// Gathers a stream's beats into frames, and holds their source to AXI4-Stream's rules. Like a MAC,
/// it takes only packed frames, in which all beats but the last are full.
class StreamReceiver {
 public:
  static constexpr std::size_t kLongestFrame = 65'000;

  struct Received {
    Bytes bytes;
    std::vector<std::int64_t> cycles;  ///< of each beat
  };

  /// Takes the signals as they stand before a clock edge, and returns the frame that ends at it.
  /// Throws ProtocolError.
  std::optional<Received> sample(const StreamBeat& beat, bool ready, std::int64_t cycle);

  bool is_in_frame() const { return !frame_.cycles.empty(); }

 private:
  void check_held(const StreamBeat& beat) const;

  Received frame_;
  std::optional<StreamBeat> stalled_;
};

}  // namespace weft

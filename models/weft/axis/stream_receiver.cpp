#include "weft/axis/stream_receiver.h"

#include <fmt/format.h>

#include <utility>

#include "weft/core/error.h"

namespace weft {

std::optional<StreamReceiver::Received> StreamReceiver::sample(const StreamBeat& beat, bool ready,
                                                               std::int64_t cycle) {
  check_held(beat);
  stalled_.reset();
  if (!beat.valid) return std::nullopt;
  if (!ready) {
    stalled_ = beat;
    return std::nullopt;
  }
  const std::size_t width = beat.data.size();
  std::size_t kept = 0;
  while (kept < width && beat.keeps(kept)) ++kept;
  if (kept < width && !beat.last)
    throw ProtocolError(fmt::format("tkeep[{}] is low in a beat without tlast", kept));
  for (std::size_t byte = kept; byte < width; ++byte) {
    if (beat.keeps(byte))
      throw ProtocolError(fmt::format("tkeep[{}] is high, but tkeep[{}] is low", byte, kept));
  }
  ByteWriter(frame_.bytes).append(std::span(beat.data).first(kept));
  frame_.cycles.push_back(cycle);
  if (frame_.bytes.empty()) throw ProtocolError("a frame has no bytes");
  if (frame_.bytes.size() > kLongestFrame)
    throw ProtocolError(fmt::format("no tlast came in {} bytes", kLongestFrame));
  if (!beat.last) return std::nullopt;
  return std::exchange(frame_, {});
}

void StreamReceiver::check_held(const StreamBeat& beat) const {
  if (!stalled_) return;
  const auto require = [](bool holds, std::string_view change) {
    if (!holds) throw ProtocolError(fmt::format("{} while its beat waited for tready", change));
  };
  require(beat.valid, "tvalid fell");
  require(beat.last == stalled_->last, "tlast changed");
  require(beat.keep == stalled_->keep, "tkeep changed");
  for (std::size_t byte = 0; byte < beat.data.size(); ++byte)
    require(!beat.keeps(byte) || beat.data[byte] == stalled_->data[byte], "tdata changed");
}

}  // namespace weft

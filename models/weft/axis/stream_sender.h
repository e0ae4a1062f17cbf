#pragma once

#include <deque>

#include "weft/axis/stream_pins.h"
#include "weft/core/clock.h"
#include "weft/link/protocol.h"
#include "weft/packet/wire_frame.h"

namespace weft {

/// A frame that a port has sent into a block.
struct SentFrame {
  /// When a byte would have left, had there been no block.
  Time time_of(std::size_t offset) const {
    return start + duration * static_cast<std::int64_t>(std::min<std::size_t>(offset, wire_bytes)) /
                       wire_bytes;
  }

  WireFrame wire;
  Time start;
  Time duration;
  std::uint32_t wire_bytes;  ///< that the duration stands for, with Ethernet's gap
  RetryMark retry;

  std::uint64_t number = 0;  ///< from 1
  std::int64_t entered = 0;  ///< the cycle of its first beat
  std::int64_t expiry = 0;   ///< set when its last beat has gone in
  std::uint32_t copies = 0;  ///< that have come out
};

/// Drives frames into a stream at the pace of their wire, and keeps them for a while, to recognise
/// them when they come out.
class StreamSender {
 public:
  StreamSender(std::uint32_t width, Clock clock) : clock_(clock), beat_(width) {}

  void push(SentFrame frame);

  /// The first cycle in which the beat that starts with this byte can be offered.
  std::int64_t due(const SentFrame& frame, std::size_t offset) const {
    return clock_.cycle_at(frame.time_of(offset)) + 1;
  }

  const StreamBeat& offer(std::int64_t cycle);

  /// The beat on offer was taken. Returns its frame if it was the first beat.
  const SentFrame* advance(std::int64_t cycle, std::int64_t expiry);

  /// The frame that these bytes were most likely made from. Null if none has gone in.
  SentFrame* recognise(ByteView bytes);

  /// Gives up the oldest frame, if its expiry has come.
  std::optional<SentFrame> expire(std::int64_t now);

  const std::deque<SentFrame>& frames() const { return frames_; }

  /// Only while there is a backlog.
  const SentFrame& current() const { return frames_[entered_]; }

  /// Bytes that the stream has yet to take.
  std::size_t backlog() const { return backlog_; }

 private:
  Clock clock_;
  StreamBeat beat_;
  std::deque<SentFrame> frames_;
  std::size_t entered_ = 0;   // frames that have gone in whole
  std::size_t offset_ = 0;    // in the one after them
  std::size_t expected_ = 0;  // the frame after the last that came out
  std::size_t backlog_ = 0;
  std::uint64_t pushed_ = 0;
};

}  // namespace weft

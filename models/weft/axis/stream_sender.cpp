#include "weft/axis/stream_sender.h"

#include <algorithm>

namespace weft {

void StreamSender::push(SentFrame frame) {
  frame.number = ++pushed_;
  backlog_ += frame.wire.bytes().size();
  frames_.push_back(std::move(frame));
}

const StreamBeat& StreamSender::offer(std::int64_t cycle) {
  beat_.valid = backlog_ > 0 && due(current(), offset_) <= cycle;
  if (!beat_.valid) return beat_;
  const ByteView rest = ByteView(current().wire.bytes()).subspan(offset_);
  const std::size_t count = std::min(rest.size(), beat_.data.size());
  beat_.last = count == rest.size();
  std::fill(std::ranges::copy(rest.first(count), beat_.data.begin()).out, beat_.data.end(), 0);
  for (std::size_t index = 0; index < beat_.keep.size(); ++index) {
    const std::size_t bits = std::min<std::size_t>(count - std::min(count, 8 * index), 8);
    beat_.keep[index] = static_cast<std::uint8_t>((1U << bits) - 1);
  }
  return beat_;
}

const SentFrame* StreamSender::advance(std::int64_t cycle, std::int64_t expiry) {
  SentFrame& frame = frames_[entered_];
  const bool is_first = offset_ == 0;
  const std::size_t count = std::min(frame.wire.bytes().size() - offset_, beat_.data.size());
  backlog_ -= count;
  offset_ = beat_.last ? 0 : offset_ + count;
  if (is_first) frame.entered = cycle;
  if (beat_.last) {
    frame.expiry = expiry;
    ++entered_;
  }
  return is_first ? &frame : nullptr;
}

// Frames can be alike, as one that is resent is. The search then favours the order of entry: it
// goes on from the last frame that came out, and then back.
SentFrame* StreamSender::recognise(ByteView bytes) {
  const std::size_t count = entered_ + (offset_ > 0 ? 1 : 0);
  if (count == 0) return nullptr;
  std::size_t best = 0;
  std::size_t min_cost = ~std::size_t{0};
  for (std::size_t step = 0; step < count && min_cost > 0; ++step) {
    const std::size_t index = expected_ + step < count ? expected_ + step : count - 1 - step;
    const SentFrame& frame = frames_[index];
    const std::size_t cost = 2 * frame.wire.distance(bytes) + (frame.copies > 0 ? 1 : 0);
    if (cost < min_cost) best = index;
    min_cost = std::min(min_cost, cost);
  }
  expected_ = best + 1;
  return &frames_[best];
}

std::optional<SentFrame> StreamSender::expire(std::int64_t now) {
  if (entered_ == 0 || frames_.front().expiry > now) return std::nullopt;
  SentFrame frame = std::move(frames_.front());
  frames_.pop_front();
  --entered_;
  if (expected_ > 0) --expected_;
  return frame;
}

}  // namespace weft

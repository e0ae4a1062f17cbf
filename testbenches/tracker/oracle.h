#pragma once

#include <map>

#include "weft/tracker/tracker_pins.h"

namespace weft::testbench {

/// A command, with the number that its sender gave the packet before that was cut to 24 bits.
struct Transaction {
  bool valid = false;
  TrackerCommand command;
  std::int64_t sequence = 0;
};

/// What one connection must answer. It shares nothing with PsnTracker: it keeps a set of whole
/// sequence numbers, so it has no bitmap and knows no wrap.
struct Oracle {
  TrackerAnswer answer(const Transaction& transaction, std::int64_t max_window) {
    const TrackedPacket& packet = transaction.command.packet;
    const std::int64_t sequence = transaction.sequence;
    TrackerAnswer result;
    if (transaction.command.open) {
      *this = {.expected = sequence};
      result.verdict = PsnVerdict::Opened;
    } else if (sequence < expected) {
      result.verdict = PsnVerdict::Duplicate;
    } else if (sequence == expected) {
      if (packet.accept) result = deliver(packet);
    } else if (sequence >= expected + std::min<std::int64_t>(packet.window, max_window)) {
      result.verdict = PsnVerdict::BeyondWindow;
    } else if (early.contains(sequence)) {
      result.verdict = PsnVerdict::EarlyDuplicate;
      early[sequence].ack_request |= packet.ack_request;
    } else {
      result.verdict = PsnVerdict::Early;
      if (packet.accept) early[sequence] = packet;
    }
    result.expected = static_cast<std::uint32_t>(expected & 0xffffff);
    return result;
  }

  TrackerAnswer deliver(const TrackedPacket& packet) {
    TrackerAnswer result{.completions = packet.completes ? 1U : 0U};
    const std::int64_t before = std::exchange(expected, expected + packet.psns);
    for (; early.contains(expected); ++expected) {
      if (early[expected].completes) ++result.completions;
      if (early[expected].ack_request) result.acknowledge = true;
    }
    early.erase(early.begin(), early.lower_bound(expected));
    result.advance = static_cast<std::uint32_t>(expected - before);
    return result;
  }

  std::int64_t expected = 0;
  std::map<std::int64_t, TrackedPacket> early;
};

}  // namespace weft::testbench

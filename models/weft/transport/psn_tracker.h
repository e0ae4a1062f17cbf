#pragma once

#include "weft/core/fifo.h"
#include "weft/transport/sequence.h"

namespace weft {

/// What the reorder tracker is told of a packet.
struct TrackedPacket {
  std::uint32_t psn = 0;
  std::uint32_t psns = 1;    ///< that it takes, from 1 to 2^22; a read has one for each response
  std::uint32_t window = 0;  ///< an early packet must be fewer PSNs than this ahead; at most 2^23
  bool accept = true;        ///< false if the NIC has no place for it, so it must not be recorded
  bool ack_request = false;
  bool completes = false;  ///< it is the last of a message that has a completion
};

/// The values are those of the RTL's `verdict_o`.
enum class PsnVerdict : std::uint8_t {
  Expected,
  Early,
  Duplicate,       ///< up to 2^23 PSNs behind the expected one
  EarlyDuplicate,  ///< of an early packet
  BeyondWindow,
  Opened  ///< the RTL's answer to the opening of a connection
};

struct TrackerAnswer {
  PsnVerdict verdict = PsnVerdict::Expected;
  std::uint32_t expected = 0;     ///< the cumulative PSN after this packet
  std::uint32_t advance = 0;      ///< how far that moved
  std::uint32_t completions = 0;  ///< of messages that are now whole, with all before them
  bool acknowledge = false;       ///< it passed an early packet that had asked for an ACK

  bool operator==(const TrackerAnswer&) const = default;
};

/// One connection of the reorder tracker: the NIC's own, and the reference for rtl/tracker/.
///
/// An early packet marks only its first PSN, because a read may be longer than any window. When the
/// cumulative PSN stops inside such a read, the caller gives the rest of it as the expected packet.
class PsnTracker {
 public:
  explicit PsnTracker(std::uint32_t first_psn = 0) : expected_(wire_psn(first_psn)) {}

  std::uint32_t expected() const { return expected_; }

  TrackerAnswer track(const TrackedPacket& packet) {
    const std::int32_t distance = psn_distance(expected_, packet.psn);
    if (distance == 0 && packet.accept) return advance(packet);
    if (distance == 0) return {PsnVerdict::Expected, expected_};
    return {distance < 0 ? PsnVerdict::Duplicate : mark(packet, distance), expected_};
  }

 private:
  struct Mark {
    bool arrived = false;
    bool ack_request = false;
    bool completes = false;
  };

  TrackerAnswer advance(const TrackedPacket& packet) {
    TrackerAnswer answer{.advance = packet.psns, .completions = packet.completes ? 1U : 0U};
    for (std::uint32_t own = 0; own < packet.psns && !marks_.empty(); ++own) marks_.pop();
    for (; !marks_.empty() && marks_.front().arrived; ++answer.advance) {
      const Mark passed = marks_.pop();
      answer.completions += passed.completes ? 1 : 0;
      answer.acknowledge |= passed.ack_request;
    }
    answer.expected = expected_ = wire_psn(expected_ + answer.advance);
    return answer;
  }

  PsnVerdict mark(const TrackedPacket& packet, std::uint32_t distance) {
    if (distance >= packet.window) return PsnVerdict::BeyondWindow;
    if (distance < marks_.size() && marks_[distance].arrived) {
      marks_[distance].ack_request |= packet.ack_request;
      return PsnVerdict::EarlyDuplicate;
    }
    if (packet.accept) {
      while (marks_.size() <= distance) marks_.push({});
      marks_[distance] = {true, packet.ack_request, packet.completes};
    }
    return PsnVerdict::Early;
  }

  std::uint32_t expected_;
  Fifo<Mark> marks_;  // from the expected PSN on; empty while packets come in order
};

}  // namespace weft

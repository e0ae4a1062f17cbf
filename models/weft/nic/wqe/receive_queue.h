#pragma once

#include <boost/container/flat_map.hpp>

#include "weft/nic/cqe/completion_queue.h"
#include "weft/nic/wqe/work_request.h"

namespace weft {

/// A queue pair's receive WQEs. Packets name theirs by index, so they can arrive in any
/// order while the WQEs complete in order.
class ReceiveQueue {
 public:
  std::uint32_t size() const { return wqes_.size() + blanks_; }
  void post(const ReceiveRequest& request);

  static bool consumes_wqe(const Packet& packet) {
    return packet.opcode == Opcode::Send ||
           (packet.opcode == Opcode::WriteWithImmediate && packet.ends_message());
  }

  /// Whether the packet is the last of a message that has a WQE.
  static bool completes_wqe(const Packet& packet) {
    return consumes_wqe(packet) && packet.ends_message();
  }

  /// Ack, or why the packet cannot be taken.
  Syndrome check(const Packet& packet) const {
    if (!consumes_wqe(packet)) return Syndrome::Ack;
    const std::uint32_t place = position(packet);
    if (place >= size()) return Syndrome::ReceiverNotReady;
    const bool too_long = packet.opcode == Opcode::Send &&
                          packet.message_bytes > (place < wqes_.size() ? wqes_[place].room : 0);
    return too_long ? Syndrome::InvalidRequest : Syndrome::Ack;
  }

  /// Records a packet that passed check(), and returns where its payload goes.
  Locator accept(const Packet& packet, std::uint64_t sequence) {
    const Locator remote{packet.remote_address + packet.offset, packet.remote_key};
    return packet.opcode == Opcode::Write ? remote : record(packet, sequence, remote);
  }

  /// These remove the oldest, if its message ends before `sequence`.
  std::optional<Completion> retire_before(std::uint64_t sequence) {
    fill_in(1);
    if (wqes_.empty() || wqes_.front().end > sequence) return std::nullopt;
    ++first_index_;
    return wqes_.pop().completion;
  }
  std::optional<Notice> notice_before(std::uint64_t sequence) {
    if (notices_.empty() || notices_.begin()->first >= sequence) return std::nullopt;
    const Notice notice = notices_.begin()->second;
    notices_.erase(notices_.begin());
    return notice;
  }

 private:
  struct Wqe {
    std::uint64_t address = 0;
    std::uint32_t room = 0;
    Completion completion;
    std::uint64_t end = ~std::uint64_t{0};  // until the message's last packet has come
  };

  std::uint32_t position(const Packet& packet) const { return packet.receive_index - first_index_; }
  Locator record(const Packet& packet, std::uint64_t sequence, Locator remote);
  void fill_in(std::uint32_t count) {
    for (; blanks_ > 0 && wqes_.size() < count; --blanks_)
      wqes_.push({.completion = {.is_receive = true}});
  }

  Fifo<Wqe> wqes_;
  std::uint32_t blanks_ = 0;  // empty ones after those, only counted, as idle connections keep many
  std::uint32_t first_index_ = 0;
  boost::container::flat_map<std::uint64_t, Notice> notices_;  // by sequence
};

}  // namespace weft

#pragma once

#include <functional>
#include <optional>

#include "weft/core/fifo.h"
#include "weft/transport/reliable_sender.h"

namespace weft {

/// A completion queue entry (CQE).
struct Completion {
  std::uint64_t id = 0;
  std::uint64_t context = 0;  ///< the queue pair's
  bool is_receive = false;
  Failure failure = Failure::None;
  std::uint32_t bytes = 0;
  std::optional<std::uint32_t> immediate;
  bool was_write = false;
  bool solicited = false;
  Address source = 0;
  std::uint32_t source_number = 0;  ///< of a datagram
};

class CompletionQueue {
 public:
  /// `on_entry` is the interrupt. It runs inside the NIC, so it should only schedule a poll.
  explicit CompletionQueue(
      std::uint32_t depth, std::function<void()> on_entry = [] {})
      : depth_(depth), on_entry_(std::move(on_entry)) {}

  std::optional<Completion> poll() {
    return entries_.empty() ? std::nullopt : std::optional(entries_.pop());
  }

  /// Whether a completion was ever lost to a full queue.
  bool overrun() const { return overrun_; }

  void push(const Completion& completion) {
    if (entries_.size() < depth_) {
      entries_.push(completion);
    } else {
      overrun_ = true;
    }
    on_entry_();
  }

 private:
  std::uint32_t depth_;
  bool overrun_ = false;
  Fifo<Completion> entries_;
  std::function<void()> on_entry_;
};

}  // namespace weft

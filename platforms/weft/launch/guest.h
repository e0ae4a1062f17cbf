#pragma once

#include "weft/cycle/host.h"
#include "weft/launch/event_sockets.h"
#include "weft/launch/guest_memory.h"
#include "weft/verbs/channel.h"

namespace weft::launch {

/// The operating system that a host's programs see. It serves the one process that has the device
/// open, and knows whether that process lets simulated time pass.
class Guest final : private Region {
 public:
  enum class State : std::uint8_t {
    Absent,
    Computing,  ///< which takes no simulated time
    Posting,
    Polling,
    Asleep,
    Spinning  ///< it has computed for so long that it may be watching memory
  };

  Guest(cycle::Host& host, Time post_time);

  /// Offers it the socket of a process that wants the device.
  void attach(File socket);
  void detach();
  int socket() const { return socket_.get(); }

  /// Takes the calls that have come, and says whether there were any.
  bool serve();

  /// Finds out what a process that is not in a call is doing.
  void look();

  /// After the kernel has run: answers a call whose time has come.
  void catch_up();
  void answer_poll();

  State state() const { return state_; }
  bool is_in_call() const { return state_ == State::Posting || state_ == State::Polling; }
  Time wakes_at() const { return is_in_call() ? wakes_at_ : kNever; }
  std::uint64_t register_writes() const { return register_writes_; }
  void report(results::Program& program) const;

 private:
  bool read(std::uint64_t /*offset*/, std::span<std::uint8_t> /*bytes*/) override { return false; }
  bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;  // an interrupt

  void take(const weft_call& call, File passed);
  void write_register(const weft_call& call);
  void answer(std::uint64_t value);
  void resume();
  void rouse();

  cycle::Host& host_;
  const cycle::Card& card_;
  Time post_time_;
  GuestMemory memory_;
  File socket_;
  pid_t process_ = 0;
  EventSockets events_;
  State state_ = State::Absent;
  bool is_roused_ = false;
  Time wakes_at_{0};
  Time poll_time_{0};
  std::chrono::nanoseconds resumed_after_{0};  // of processor time
  std::uint64_t register_writes_ = 0;
  std::optional<Time> last_post_;
  std::map<std::int64_t, std::uint64_t> post_gaps_;  // how many, by nanoseconds
};

}  // namespace weft::launch

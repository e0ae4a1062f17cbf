#include "weft/launch/guest.h"

#include <poll.h>
#include <sys/socket.h>

#include "weft/launch/rank_process.h"

namespace weft::launch {
namespace {

constexpr std::uint64_t kInterruptAddress = 0xfee00000;
constexpr Time kShortestPoll = 50_ns;
constexpr Time kLongestPoll = 100_us;
constexpr std::chrono::microseconds kLongestComputing{1000};

void send_value(const File& socket, std::uint64_t value) {
  send(socket.get(), &value, sizeof value, MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool is_readable(int descriptor, int milliseconds) {
  pollfd wait{descriptor, POLLIN, 0};
  return poll(&wait, 1, milliseconds) > 0;
}

}  // namespace

Guest::Guest(cycle::Host& host, Time post_time)
    : host_(host),
      card_(host.cards().front()),
      post_time_(post_time),
      memory_(host.memory(), [this](bool is_ring) {
        if (state_ == State::Spinning || (is_ring && state_ == State::Polling)) rouse();
      }) {
  host.stay_in_step();
  host.memory().map(kInterruptAddress, sizeof(std::uint32_t), this);
}

void Guest::attach(File socket) {
  weft_call call{};
  File process_memory;
  ucred peer{};
  socklen_t size = sizeof peer;
  if (receive(socket, std::as_writable_bytes(std::span(&call, 1)), process_memory) <= 0 ||
      call.kind != WEFT_CALL_ATTACH || !process_memory ||
      getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
    return;
  serve();  // the last process may just have gone
  if (socket_) return send_value(socket, 0);
  socket_ = std::move(socket);
  process_ = peer.pid;
  memory_.switch_to(std::move(process_memory));
  answer(kInterruptAddress);
}

void Guest::detach() {
  if (!socket_) return;
  const std::uint32_t reset = WEFT_COMMAND_RESET;
  card_.registers->write(WEFT_REGISTER_COMMAND, &reset, sizeof reset);
  memory_.switch_to(File());
  events_ = {};
  socket_ = File();
  state_ = State::Absent;
  last_post_.reset();
}

bool Guest::serve() {
  for (bool has_served = false;; has_served = true) {
    weft_call call{};
    File passed;
    const ssize_t length =
        socket_ ? receive(socket_, std::as_writable_bytes(std::span(&call, 1)), passed) : -1;
    if (length < 0) return has_served;
    length == 0 ? detach() : take(call, std::move(passed));
  }
}

void Guest::take(const weft_call& call, File passed) {
  switch (call.kind) {
    case WEFT_CALL_READ:
      return answer(card_.registers->read(static_cast<std::uint32_t>(call.address)));
    case WEFT_CALL_WRITE:
      return call.bytes <= sizeof call.data ? write_register(call) : detach();
    case WEFT_CALL_MAP:
    case WEFT_CALL_MAP_RINGS:
      return answer(memory_.map(call.address, call.bytes, call.kind == WEFT_CALL_MAP_RINGS));
    case WEFT_CALL_UNMAP:
      memory_.unmap(call.address);
      return answer(0);
    case WEFT_CALL_WAIT:
      state_ = State::Polling;
      poll_time_ = std::clamp(2 * poll_time_, kShortestPoll, kLongestPoll);
      wakes_at_ = host_.kernel().now() + poll_time_;
      return;
    case WEFT_CALL_NOTIFY:
      events_.assign(call.address, std::move(passed));
      return answer(0);
    default:
      return detach();
  }
}

void Guest::write_register(const weft_call& call) {
  ++register_writes_;
  poll_time_ = 0_ps;
  const bool sends = call.address == WEFT_REGISTER_SEND_DOORBELL;
  const bool posts = sends || call.address == WEFT_REGISTER_RECEIVE_DOORBELL;
  wakes_at_ = host_.kernel().now() + (posts ? post_time_ : 0_ps);
  card_.registers->write(static_cast<std::uint32_t>(call.address), call.data,
                         static_cast<std::uint32_t>(call.bytes), wakes_at_);
  if (!posts) return resume();
  state_ = State::Posting;
  if (!sends) return;
  if (last_post_) ++post_gaps_[(wakes_at_ - *last_post_) / 1_ns];
  last_post_ = wakes_at_;
}

bool Guest::write(std::uint64_t /*offset*/, std::span<const std::uint8_t> bytes) {
  const auto event = load<std::uint32_t>(bytes);
  const bool is_completion = event >> WEFT_EVENT_SHIFT == WEFT_EVENT_COMPLETION;
  const std::uint32_t source =
      is_completion ? event % (1U << WEFT_EVENT_SHIFT) : std::uint32_t{WEFT_OTHER_EVENTS};
  if (events_.send(source, event)) rouse();
  return true;
}

void Guest::rouse() {
  is_roused_ = true;
  poll_time_ = 0_ps;
  sc_core::sc_pause();
}

void Guest::answer(std::uint64_t value) {
  resume();
  send_value(socket_, value);
}

void Guest::resume() {
  state_ = State::Computing;
  resumed_after_ = processor_time_of(process_);
}

void Guest::look() {
  events_.send_waiting();
  if (state_ != State::Computing && state_ != State::Asleep) return;
  const Activity activity = activity_of(process_);
  if (activity == Activity::Asleep) {
    if (!is_readable(socket(), 0)) state_ = State::Asleep;  // otherwise it waits for an answer
  } else if (state_ == State::Asleep) {
    resume();
  } else if (activity == Activity::Runnable &&
             processor_time_of(process_) - resumed_after_ > kLongestComputing) {
    state_ = State::Spinning;
  }
}

void Guest::catch_up() {
  const bool was_roused = std::exchange(is_roused_, false);
  if (host_.kernel().now() >= wakes_at() || (was_roused && state_ == State::Polling)) {
    answer(0);
  } else if (was_roused && (state_ == State::Asleep || state_ == State::Spinning)) {
    resume();
  }
}

void Guest::answer_poll() {
  if (state_ == State::Polling) answer(0);
}

void Guest::report(results::Program& program) const {
  const AdapterCounters& counters = card_.adapter->counters();
  program.requests = counters.requests;
  program.bytes = counters.request_bytes;
  program.errors = counters.errors;
  program.sending =
      std::max<std::uint64_t>(counters.sending_ns, counters.requests > 0 ? 1 : 0) * 1_ns;
  std::uint64_t total = 0;
  for (const auto& [gap, count] : post_gaps_) total += count;
  std::uint64_t seen = 0;
  for (const auto& [gap, count] : post_gaps_) {
    if (2 * (seen += count) < total) continue;
    program.between_posts = gap * 1_ns;
    break;
  }
}

}  // namespace weft::launch

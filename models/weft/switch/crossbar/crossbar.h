#pragma once

#include <queue>

#include "weft/switch/crossbar/input_queues.h"
#include "weft/switch/switch_site.h"

namespace weft {

/// One crossbar with its input queues. A packet keeps its connection until all of it has crossed,
/// and goes only if the buffer after its output has room.
///
/// With cells, the allocator runs once in each cell's time. Without, it runs when a transfer ends,
/// or at once if none is under way, so that equal packets cross in slots of their own length.
class Crossbar {
 public:
  struct Setup {
    std::uint16_t inputs = 1;
    std::uint16_t outputs = 1;
    bool has_voqs = false;
    std::uint64_t output_buffer = 0;
    Phase phase = Phase::Software;  ///< after that of whatever feeds it
    Seed seed;

    /// Takes a packet as it starts to cross, and returns what its input held.
    std::function<Departure(Transit)> pass_on;
    /// The input no longer holds it.
    std::function<void(std::uint16_t input, const Departure&)> free;
  };

  Crossbar(const SwitchParts& chip, const SwitchSite& site, Setup setup);

  void push(std::uint16_t input, Transit transit) {
    transit.since = turn_.now();
    queues_.push(input, std::move(transit));
    wake();
  }

  /// The buffer after an output has let a packet go.
  void credit(std::uint16_t output, const Departure& packet);

  const InputQueues& queues() const { return queues_; }

  /// Gives all that waits for a port of the switch to `take`, in place of Setup::pass_on.
  void flush(std::uint16_t egress, unsigned lane, const std::function<Departure(Transit&)>& take);

  const Allocator& allocator() const { return *allocator_; }
  Time busiest_port() const;

  /// Summed over the packets that have left its queues.
  Time waited() const { return waited_; }

 private:
  struct Input {
    std::uint16_t output = 0;
    std::uint8_t last_lane = 0;
    Departure crossing;
    Time busy{0};
  };
  struct Output {
    bool is_free = true;
    LaneMask full = 0;
    Time busy{0};
  };
  using End = std::pair<Time, std::uint16_t>;  // of an input's transfer

  void wake();
  void on_turn();
  void end_transfers();
  LaneMask lanes_for(std::uint16_t output) const;
  std::size_t gather_requests();
  void connect(Allocator::Match match);
  std::uint64_t& held_after(std::size_t output, unsigned lane) {
    return held_[output * lanes_ + lane];
  }

  Setup setup_;
  std::uint32_t lanes_;
  LaneMask strict_;
  std::uint32_t gap_;
  std::uint32_t cell_;
  double picos_a_byte_;
  Time slot_;  // 0 without cells
  InputQueues queues_;
  std::unique_ptr<Allocator> allocator_;
  std::vector<Input> inputs_;
  std::vector<Output> outputs_;
  std::vector<std::uint64_t> held_;
  PortSet free_inputs_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  std::vector<Allocator::Request> requests_;
  std::vector<Allocator::Match> matches_;
  Time allocated_at_ = -1_ps;
  Time waited_{0};
  Timer turn_;
};

}  // namespace weft

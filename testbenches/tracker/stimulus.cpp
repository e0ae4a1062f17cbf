#include "stimulus.h"

namespace weft::testbench {

constexpr std::uint32_t kHalfOfPsns = kPsnModulus / 2;

Transaction Stimulus::next() {
  if (phase_.cycles == 0) begin_phase();
  --phase_.cycles;
  const std::uint32_t connection = phase_.connections[below(phase_.connections.size())];
  const Oracle& oracle = oracles_[connection];
  const bool is_plain = phase_.is_reversed;
  const bool valid = is_plain || !random_.chance(phase_.idle);
  const bool open = !is_open_[connection] || (!is_plain && random_.chance(0.01));
  if (valid) is_open_[connection] = true;

  std::int64_t sequence = oracle.expected + (is_plain ? phase_.cycles : distance(oracle));
  if (open && (is_plain || random_.chance(0.7))) sequence = first_sequence();
  if (open) sequence = kPsnModulus + (sequence & (kPsnModulus - 1));
  const TrackedPacket packet{.psn = wire_psn(sequence),
                             .psns = is_plain ? 1 : psns(),
                             .window = phase_.window,
                             .accept = is_plain || random_.chance(0.9),
                             .ack_request = random_.chance(phase_.ack_requests),
                             .completes = random_.chance(phase_.completions)};
  return {valid, {connection, open, packet}, sequence};
}

bool Stimulus::wants_reset() {
  if (phase_.cycles > 0 || !random_.chance(0.1)) return false;
  is_open_.assign(is_open_.size(), false);
  return true;
}

void Stimulus::begin_phase() {
  // Reversed phases are as long as the window, so the wider it is, the rarer they are.
  phase_ = {.cycles = 20 + below(400),
            .is_reversed = random_.chance(50.0 / (200 + window_)),
            .window = one_of({window_, window_, window_ - 1, below(window_), below(2),
                              window_ + 1 + below(kHalfOfPsns - window_)}),
            .idle = one_of({0.0, 0.0, 0.2, 0.7}),
            .in_order = one_of({0.02, 0.1, 0.5}),
            .ack_requests = one_of({0.0, 0.05, 0.5}),
            .completions = one_of({0.05, 0.5, 1.0, 1.0})};
  phase_.connections.resize(phase_.is_reversed ? 1 : one_of({1, 2, 3, 8}));
  for (std::uint32_t& connection : phase_.connections) connection = below(oracles_.size());
  if (!phase_.is_reversed) return;
  phase_.cycles = window_ + 1;
  phase_.window = window_;
  is_open_[phase_.connections.front()] = false;
}

std::int64_t Stimulus::first_sequence() {
  return one_of({below(kPsnModulus), kPsnModulus - 1 - below(window_), kPsnModulus - 1 - below(8),
                 below(kPsnModulus) | (window_ - 1)});
}

std::int64_t Stimulus::distance(const Oracle& oracle) {
  if (random_.chance(phase_.in_order)) return 0;
  if (random_.chance(0.7)) return 1 + below(one_of({4U, 16U, window_}));
  const auto some = oracle.early.lower_bound(oracle.expected + below(window_));
  const std::int64_t marked = some != oracle.early.end() ? some->first - oracle.expected : 1;
  const std::int64_t edge = std::min(phase_.window, window_);
  const std::int64_t lap = window_;
  const std::int64_t half = kHalfOfPsns;
  const std::int64_t far = below(kHalfOfPsns);
  const std::int64_t one_bit = std::int64_t{1} << below(23);
  return one_of<std::int64_t>({marked, marked, marked + lap, marked - lap, edge - 1, edge, lap, -1,
                               -lap, far, -far, one_bit, -one_bit, half - 1, -half});
}

std::uint32_t Stimulus::psns() {
  if (random_.chance(0.85)) return 1;
  return one_of({2U, 2 + below(8), 1 + below(window_), window_ - 1 + below(3),
                 1 + below(kPsnModulus / 4), 1U << below(23)});
}

}  // namespace weft::testbench

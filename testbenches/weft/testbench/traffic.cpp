#include "weft/testbench/traffic.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "weft/testbench/random_beats.h"

namespace weft::testbench {
namespace {

/// std::shuffle differs between libraries, and a seed must mean the same everywhere.
template <class Item>
void shuffle(std::vector<Item>& items, RandomStream& random) {
  for (std::size_t count = items.size(); count > 1; --count) {
    std::swap(items[count - 1], items[random.below(count)]);
  }
}

double random_rate(RandomStream& random) {
  constexpr std::array kRates = {0.15, 0.5, 0.8, 0.95, 1.0};
  return kRates[random.below(kRates.size())];
}

}  // namespace

Traffic::Traffic(Seed seed, const Shape& shape)
    : timing_(seed / "timing"),
      values_(seed / "values"),
      shape_(shape),
      inputs_{.operands = std::vector<const PortBeat*>(shape.children)},
      sent_(shape.children),
      send_chance_(shape.children),
      turns_(shape.children) {
  begin_phase();
}

void Traffic::begin_phase() {
  using enum Style;
  if (styles_left_.empty()) {
    styles_left_ = {FullRate, Random, Random, Random, Together, InTurn, Starved, Blocked, Drained};
    shuffle(styles_left_, timing_);
  }
  style_ = styles_left_.back();
  styles_left_.pop_back();
  draw_turns();
  stops_idle_clock_ = timing_.chance(0.5);
  quiet_cycles_ = 0;

  for (double& chance : send_chance_) chance = style_ == Random ? random_rate(timing_) : 1;
  if (style_ == Starved) send_chance_[timing_.below(shape_.children)] = 0;
  take_chance_ = style_ == FullRate ? 1 : style_ == Blocked ? 0 : random_rate(timing_);

  // The last three styles end when the design settles; their length is only a limit.
  const std::uint64_t room = shape_.buffered_beats + shape_.timeout;
  cycles_left_ = style_ >= Starved ? 16 * room : 20 + timing_.below(200 + room);
}

void Traffic::draw_turns() {
  std::iota(turns_.begin(), turns_.end(), 0);
  if (timing_.chance(0.8)) shuffle(turns_, timing_);
  if (timing_.chance(0.5)) std::reverse(turns_.begin(), turns_.end());
}

void Traffic::finish() {
  finishing_ = true;
  style_ = Style::Drained;
  take_chance_ = 1;
  quiet_cycles_ = 0;
  reset_due_ = false;
  stops_idle_clock_ = false;  // so that a beat left inside comes out
}

bool Traffic::take_reset() {
  if (!std::exchange(reset_due_, false)) return false;
  std::fill(inputs_.operands.begin(), inputs_.operands.end(), nullptr);
  std::fill(sent_.begin(), sent_.end(), 0);
  sets_.clear();
  return true;
}

std::size_t Traffic::max_sent() const { return *std::max_element(sent_.begin(), sent_.end()); }

bool Traffic::wants_to_send(std::uint32_t child, bool go_together) {
  const bool behind = sent_[child] < max_sent();
  switch (style_) {
    case Style::Together:
      return behind || (max_sent() == 0 && go_together);
    case Style::InTurn:
      if (max_sent() > 1) return behind;
      return child == *std::find_if(turns_.begin(), turns_.end(),
                                    [&](std::uint32_t turn) { return sent_[turn] == 0; });
    case Style::Drained:
      return sent_[child] < sets_.size();
    default:
      return timing_.chance(send_chance_[child]);
  }
}

const Inputs& Traffic::inputs() {
  const bool go_together = timing_.chance(0.5);
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (inputs_.operands[child] != nullptr || !wants_to_send(child, go_together)) continue;
    if (sent_[child] == sets_.size()) sets_.push_back(random_beats(values_, shape_));
    inputs_.operands[child] = &sets_[sent_[child]][child];
  }
  inputs_.result_ready = timing_.chance(take_chance_);
  return inputs_;
}

void Traffic::advance(const Ports& ports) {
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (!ports.operand_moves(child)) continue;
    inputs_.operands[child] = nullptr;
    ++sent_[child];
  }
  if (*std::min_element(sent_.begin(), sent_.end()) > 0) {
    sets_.pop_front();
    for (std::size_t& sent : sent_) --sent;
    if (style_ == Style::InTurn) draw_turns();
  }
  quiet_cycles_ = ports.any_beat_moves() ? 0 : quiet_cycles_ + 1;
  if (!finishing_ && (--cycles_left_ == 0 || settled())) {
    reset_due_ = timing_.chance(0.3);
    begin_phase();
  }
}

}  // namespace weft::testbench

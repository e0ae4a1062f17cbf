#include "weft/cosim/waves.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace weft {

void Waves::Twin::drive(Time edge, std::uint32_t child, const Beat& beat) {
  waves_->advance_to(edge);
  pins_->drive(child, beat);
}

void Waves::Twin::clock_edge(Time edge) {
  waves_->advance_to(edge);
  clocked_ = true;
}

Waves::Twin& Waves::add(const RtlDesign& design, std::uint32_t children, std::string name,
                        Time period) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  period_ = period;
  Twin& twin = twins_.emplace_back();
  twin.waves_ = this;
  twin.pins_ = file_->add(design, children, std::move(name));
  return twin;
}

void Waves::advance_to(Time edge) {
  if (edge <= pending_edge_) return;
  if (pending_edge_ == Time::min()) {
    file_->open();
    pending_edge_ = 0_ps;
  }
  play_pending_edge();
  // Back-to-back edges share this sample with the next edge's inputs, which are yet to come.
  if (pending_edge_ + period_ < edge) {
    settle();
    sample(pending_edge_);
  }
  pending_edge_ = edge;
}

// Inputs change just after the edge before, as they would if registers drove them.
void Waves::play_pending_edge() {
  if (pending_edge_ == 0_ps) return;
  settle();
  sample(pending_edge_ - period_);
  for (Twin& twin : twins_) {
    if (twin.clocked_) twin.pins_->evaluate(false);
  }
  sample(pending_edge_ - period_ / 2);
  for (Twin& twin : twins_) {
    if (std::exchange(twin.clocked_, false)) twin.pins_->evaluate(true);
  }
}

void Waves::settle() {
  for (Twin& twin : twins_) twin.pins_->evaluate(true);
}

void Waves::sample(Time time) {
  if (time <= last_sample_) return;
  file_->sample(time);
  last_sample_ = time;
}

void Waves::close() {
  advance_to(kNever);
  file_->close();
}

}  // namespace weft

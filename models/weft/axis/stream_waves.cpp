#include "weft/axis/stream_waves.h"

#include <cctype>
#include <utility>

namespace weft {

StreamPins& StreamWaves::add(const LinkDesign& design, const std::vector<Strap>& straps,
                             std::string name, Time period) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  period_ = period;
  // The file picks the maker for its format, and gives it the scope.
  const auto maker = [&](LinkDesign::Make make) -> MakeTraced {
    return [&, make](std::uint32_t /*children*/, const TraceScope& scope) {
      blocks_.push_back(make(straps, &scope));
      return nullptr;
    };
  };
  file_->add({.make_traced = maker(design.make), .make_traced_as_vcd = maker(design.make_for_vcd)},
             0, std::move(name));
  return *blocks_.back();
}

void StreamWaves::join_edge(StreamPins& block, Time edge) {
  if (edge != edge_) finish_edge();
  edge_ = edge;
  clocked_.push_back(&block);
}

void StreamWaves::finish_edge() {
  if (!std::exchange(is_open_, true)) file_->open();
  if (clocked_.empty()) return;
  file_->sample(edge_ - period_ / 2);
  for (StreamPins* const block : clocked_) block->raise_clock();
  clocked_.clear();
  file_->sample(edge_);
}

void StreamWaves::close() {
  finish_edge();
  file_->close();
}

}  // namespace weft

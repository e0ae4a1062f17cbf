#include "coverage.h"

#include "weft/tracker/answer_text.h"

namespace weft::testbench {

constexpr std::array<std::string_view, 2> kHazards{"one connection, back to back",
                                                   "one connection, a cycle apart"};
constexpr std::string_view kNeighbours = "two connections, back to back";

TrackerCoverage::TrackerCoverage(std::uint32_t window) : window_(window) {
  sample_verdict({});
  sample_advance({});
  sample_reset(false);
  for (const std::string_view group : {kHazards[0], kHazards[1], kNeighbours}) {
    for (std::size_t first = 0; first < kVerdictNames.size(); ++first) {
      for (std::size_t second = 0; second < kVerdictNames.size(); ++second)
        sample_pair(group, PsnVerdict(first), PsnVerdict(second));
    }
  }
  is_declaring_ = false;
}

void TrackerCoverage::bin(std::string_view group, std::string_view name, bool hit) {
  if (is_declaring_) return groups_.try_emplace(group, std::string(group)).first->second.add(name);
  if (hit) groups_.at(group).sample(name);
}

void TrackerCoverage::sample(const std::optional<TrackerEvent>& event) {
  if (event) {
    sample_verdict(*event);
    if (event->answer.advance > 0) sample_advance(*event);
    for (std::size_t age = 0; age < recent_.size(); ++age) {
      const std::optional<TrackerEvent>& earlier = recent_[age];
      if (!earlier) continue;
      const bool is_same =
          earlier->transaction.command.connection == event->transaction.command.connection;
      if (is_same || age == 0) {
        sample_pair(is_same ? kHazards[age] : kNeighbours, earlier->answer.verdict,
                    event->answer.verdict);
      }
      if (is_same) break;
    }
  }
  recent_ = {event, recent_[0]};
}

void TrackerCoverage::sample_reset(bool is_busy) {
  bin("reset", "answers in flight", is_busy);
  recent_ = {};
}

void TrackerCoverage::sample_pair(std::string_view group, PsnVerdict first, PsnVerdict second) {
  if (first == PsnVerdict::Opened && second == PsnVerdict::EarlyDuplicate && group != kNeighbours)
    return;  // nothing is early yet
  bin(group,
      fmt::format("{}, then {}", kVerdictNames[std::size_t(first)],
                  kVerdictNames[std::size_t(second)]),
      true);
}

void TrackerCoverage::sample_verdict(const TrackerEvent& event) {
  using enum PsnVerdict;
  const TrackedPacket& packet = event.transaction.command.packet;
  const std::int64_t distance = event.distance;
  const std::int64_t half = kPsnModulus / 2;
  const bool wraps = distance != std::int64_t{packet.psn} - event.answer.expected;
  const auto verdict = [&](PsnVerdict wanted, std::string_view name, bool hit) {
    bin("verdict", name, hit && event.answer.verdict == wanted);
  };
  verdict(Expected, "expected, but refused before a gap", !packet.accept && event.early_before > 0);
  verdict(Early, "early, but refused", !packet.accept);
  verdict(Early, "early by 1", distance == 1);
  verdict(Early, "early at the bitmap's edge", distance == window_ - 1);
  verdict(Early, "early at a smaller window's edge",
          distance + 1 == packet.window && distance + 1 < window_);
  verdict(Early, "early across the wrap", wraps);
  verdict(Early, "an early read", packet.psns > 1);
  verdict(EarlyDuplicate, "an early duplicate asks for an ACK", packet.ack_request);
  verdict(EarlyDuplicate, "an early duplicate across the wrap", wraps);
  verdict(Duplicate, "behind by 1", distance == -1);
  verdict(Duplicate, "behind by half of all PSNs", distance == -half);
  verdict(Duplicate, "behind across the wrap", wraps);
  verdict(Duplicate, "a lap behind a mark", event.is_lap_from_mark);
  verdict(BeyondWindow, "just beyond the window", distance == packet.window);
  verdict(BeyondWindow, "just beyond the bitmap", distance == window_ && packet.window > window_);
  verdict(BeyondWindow, "beyond a window of 0", packet.window == 0);
  verdict(BeyondWindow, "ahead by almost half of all PSNs", distance == half - 1);
  verdict(BeyondWindow, "a lap ahead of a mark", event.is_lap_from_mark);
  verdict(Opened, "opened over early packets", event.early_before > 0);
}

void TrackerCoverage::sample_advance(const TrackerEvent& event) {
  const TrackedPacket& packet = event.transaction.command.packet;
  const TrackerAnswer& answer = event.answer;
  const std::uint32_t passed = answer.advance - packet.psns;
  const std::uint32_t next = packet.psn + packet.psns;
  const auto advance = [this](std::string_view name, bool hit) { bin("advance", name, hit); };
  advance("in order", event.early_before == 0);
  advance("passes nothing, and a gap stays", passed == 0 && event.early_after > 0);
  advance("passes one", passed == 1);
  advance("passes several, and a gap stays", passed > 1 && event.early_after > 0);
  advance("passes a whole window", passed == window_ - 1);
  advance("passes the top of the ring", next % window_ + passed > window_);
  advance("stops at the bottom of the ring", passed > 0 && answer.expected % window_ == 0);
  advance("passes the wrap", next < kPsnModulus && next + passed > kPsnModulus);
  advance("a read", packet.psns > 1 && passed > 0);
  advance("a read across the wrap", next > kPsnModulus);
  advance("a read covers early packets", event.early_before > event.early_after + passed);
  advance("a read as long as the bitmap", packet.psns == window_ && event.early_before > 0);
  advance("a read longer than the bitmap", packet.psns > window_ && event.early_before > 0);

  const auto completion = [this](std::string_view name, bool hit) { bin("completion", name, hit); };
  completion("none", passed > 0 && answer.completions == 0);
  completion("its own", packet.completes && answer.completions == 1);
  completion("an early packet's", !packet.completes && answer.completions == 1);
  completion("a whole window of them", answer.completions == window_);
  completion("an early packet's ACK", answer.acknowledge);
  completion("no ACK but its own", passed > 0 && packet.ack_request && !answer.acknowledge);
}

std::vector<std::string> TrackerCoverage::missed() const {
  std::vector<std::string> names;
  for (const auto& [title, group] : groups_) {
    for (const auto& [name, hits] : group.bins()) {
      if (hits == 0) names.push_back(fmt::format("{}: {}", title, name));
    }
  }
  return names;
}

std::string TrackerCoverage::report(bool every_bin) const {
  std::string text;
  for (const auto& [title, group] : groups_) {
    const auto hit = std::ranges::count_if(group.bins(), [](auto& bin) { return bin.second > 0; });
    text += fmt::format("  {:<36}{:>3} of {:>2} bins\n", title, hit, group.bins().size());
    if (!every_bin) continue;
    for (const auto& [name, hits] : group.bins())
      text += fmt::format("    {:<44}{:>9}\n", name, hits);
  }
  return text;
}

}  // namespace weft::testbench

#include <bit>

#include "weft/workload/libraries/nccl/algorithms/sums.h"
#include "weft/workload/libraries/nccl/schedule.h"

// Parallel aggregated trees: a binomial tree for each rank's part. A round joins ranks at one
// distance, and the chunks that it moves share messages as far as a slot holds them.
namespace weft::libraries::nccl {
namespace {

/// One message of a loop, which every rank both sends and receives.
struct Exchange {
  std::uint32_t level = 0;  // the distance is 2 to this power
  std::uint32_t first = 0;  // its chunks, by how far their owners are from the nearer rank
  std::uint32_t count = 0;
  bool sends = false;
};

class Pat {
 public:
  Pat(const Schedule& schedule, bool reduces, std::uint32_t channel)
      : ranks_(schedule.comm->layout().ranks),
        size_(schedule.comm->ranks()),
        block_(schedule.bytes / size_),
        reduces_(reduces),
        loops_{schedule.share(block_, channel), schedule.choice.chunk},
        in_a_slot_(static_cast<std::uint32_t>(
            std::clamp<std::uint64_t>(slot_bytes(Protocol::Simple, schedule.comm->system.config) /
                                          std::max<std::uint64_t>(loops_.max_bytes(), 1),
                                      1, size_))) {
    for (std::uint32_t round = 0; round < levels(); ++round)
      add_round(reduces ? levels() - 1 - round : round);
  }

  std::uint32_t levels() const { return std::bit_width(size_ - 1); }
  std::uint64_t steps() const { return loops_.count() * exchanges_.size(); }

  std::uint32_t receiver(std::uint32_t place, std::uint32_t level) const {
    return (reduces_ ? place + size_ - (1U << level) : place + (1U << level)) % size_;
  }
  Schedule::Traffic traffic(std::uint32_t channel, std::uint32_t level) const {
    return {channel, loops_.count() * ceil_div(chunks_at(level), in_a_slot_),
            loops_.max_bytes() * std::min(chunks_at(level), in_a_slot_)};
  }

  Step step(std::uint32_t place, std::uint64_t index) const {
    const auto [level, first, count, sends] = exchanges_[index % exchanges_.size()];
    const std::uint32_t distance = 1U << level;
    Step step;
    for (std::uint32_t near = first; near < first + count; ++near) {
      const std::uint32_t back = sends == reduces_ ? near + distance : near;
      Move move{loops_.whole(index / exchanges_.size())};
      move.extent.address += block_ * ranks_[(place + size_ - back) % size_];
      (sends ? move.to : move.from) = distance;
      // The output holds what a rank has gathered, or the sums that it has begun.
      const bool is_begun = reduces_ ? back + 2 * distance < size_ : back > 0 || level > 0;
      if (sends || reduces_) move.source = is_begun ? Move::Source::Output : Move::Source::Input;
      if (!sends || (!reduces_ && !is_begun)) move.sink = Move::Sink::Output;
      step.moves.push_back(move);
    }
    return step;
  }

  void expect(const workload::Collective& coll,
              const workload::Method::VisitExpectation& visit) const {
    for (std::uint32_t owner = 0; owner < size_; ++owner) {
      Sum sum;
      const Extent extent{loops_.share.address + block_ * ranks_[owner], loops_.share.bytes};
      visit({extent, extent.address,
             sum.ending_in(reduces_ ? sum_at(sum, owner, 0) : Sum::input(ranks_[owner])),
             holders_of(coll, ranks_[owner])});
    }
  }

 private:
  std::uint32_t chunks_at(std::uint32_t level) const {
    return std::min(1U << level, size_ - (1U << level));
  }

  // Sends run half the slots ahead of receives, so that neither waits for the other.
  void add_round(std::uint32_t level) {
    const auto messages = static_cast<std::uint32_t>(ceil_div(chunks_at(level), in_a_slot_));
    const auto add = [&](std::uint32_t message, bool sends) {
      const std::uint32_t first = message * in_a_slot_;
      exchanges_.push_back({level, first, std::min(in_a_slot_, chunks_at(level) - first), sends});
    };
    for (std::uint32_t message = 0; message < messages + kSlots / 2; ++message) {
      if (message >= kSlots / 2) add(message - kSlots / 2, false);
      if (message < messages) add(message, true);
    }
  }

  Sum::Term sum_at(Sum& sum, std::uint32_t owner, std::uint32_t ahead) const {
    Sum::Term total = Sum::input(ranks_[(owner + ahead) % size_]);
    for (std::uint32_t distance = std::bit_floor(size_); distance > ahead; distance /= 2) {
      if (ahead + distance < size_) total = sum.of({total, sum_at(sum, owner, ahead + distance)});
    }
    return total;
  }

  const std::vector<std::uint32_t>& ranks_;
  std::uint32_t size_;
  std::uint64_t block_;
  bool reduces_;
  Loops loops_;
  std::uint32_t in_a_slot_;  // chunks
  std::vector<Exchange> exchanges_;
};

}  // namespace

void schedule_pat(Schedule& schedule, const workload::Collective& coll) {
  const std::vector<std::uint32_t>& ranks = schedule.comm->layout().ranks;
  std::vector<std::shared_ptr<const Pat>> pats;
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
    const auto pat =
        pats.emplace_back(std::make_shared<const Pat>(schedule, coll.kind->reduces, channel));
    std::vector<WarpGroup> groups(ranks.size(), {.warps = 17, .steps = pat->steps()});
    for (std::uint32_t level = 0; level < pat->levels(); ++level) {
      for (std::uint32_t place = 0; place < ranks.size(); ++place) {
        const std::uint32_t peer = pat->receiver(place, level);
        const Schedule::Ends ends =
            schedule.connect(ranks[place], ranks[peer], pat->traffic(channel, level));
        groups[place].sends.push_back(ends.sender);
        groups[peer].receives.push_back(ends.receiver);
      }
    }
    for (std::uint32_t place = 0; place < ranks.size(); ++place) {
      groups[place].step = [pat, place](std::uint64_t index) { return pat->step(place, index); };
      schedule.add(ranks[place], std::move(groups[place]));
    }
  }
  schedule.loop_bytes = schedule.choice.chunk * schedule.choice.channels * ranks.size();
  schedule.depth = 2;
  schedule.expect = [pats](const workload::Collective& call, const auto& visit) {
    for (const auto& pat : pats) pat->expect(call, visit);
  };
}

}  // namespace weft::libraries::nccl

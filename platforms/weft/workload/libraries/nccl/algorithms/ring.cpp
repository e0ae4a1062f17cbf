#include "weft/workload/libraries/nccl/algorithms/sums.h"
#include "weft/workload/libraries/nccl/schedule.h"

namespace weft::libraries::nccl {
namespace {

using workload::Collective;
using workload::CollectiveKind;
using workload::Data;
using Source = Move::Source;
using Sink = Move::Sink;

/// One channel's ring. A broadcast starts at its first rank, and a reduce ends at its last.
class Ring {
 public:
  Ring(const Schedule& schedule, const Collective& coll, std::uint32_t channel)
      : ranks(schedule.comm->ring(channel)),
        kind_(*coll.kind),
        size_(static_cast<std::uint32_t>(ranks.size())),
        block_(kind_.has_equal_parts() ? schedule.bytes / size_ : 0),
        slices_(schedule.choice.protocol == Protocol::Simple && !kind_.has_root() ? 2 : 1),
        hops_(kind_.has_root()          ? 1
              : kind_.has_equal_parts() ? size_
                                        : 2 * size_ - 1),
        loops_{schedule.share(kind_.has_equal_parts() ? block_ : schedule.bytes, channel),
               schedule.choice.chunk, hops_ > size_ ? size_ : 1} {
    if (!kind_.has_root()) return;
    const auto root = std::ranges::find(ranks, coll.root);
    std::ranges::rotate(ranks, kind_.reduces ? root + 1 : root);
  }

  std::vector<std::uint32_t> ranks;

  std::uint64_t steps() const { return loops_.count() * hops_ * slices_; }
  bool sends(std::uint32_t place) const { return kind_.has_root() ? place + 1 < size_ : size_ > 1; }

  Schedule::Traffic traffic(std::uint32_t channel) const {
    const std::uint64_t messages = loops_.count() * std::max(hops_ - 1, 1U) * slices_;
    return {channel, messages, slice_of(loops_.part(0, 0), 0).bytes, kSlots / slices_};
  }

  Step step(std::uint32_t place, std::uint64_t index) const {
    const std::uint64_t loop = index / slices_ / hops_;
    const auto hop = static_cast<std::uint32_t>(index / slices_ % hops_);
    // A chunk's sum starts just after the place that owns it, and its copy starts at that place.
    const bool only_copies = kind_.input == Data::OwnPart || kind_.input == Data::RootVector;
    const std::uint32_t owner = (place + 2 * size_ - hop - (only_copies ? 0 : 1)) % size_;
    const bool is_first = kind_.has_root() ? place == 0 : hop == 0;
    const bool is_last = kind_.has_root() ? place + 1 == size_ : hop + 1 == hops_;
    const bool adds = only_copies ? is_first : hop < size_;
    const bool keeps = only_copies || (kind_.has_root() ? is_last : hop + 1 >= size_);
    return {
        {Move{slice_of(chunk_of(loop, owner), index % slices_), adds ? Source::Input : Source::None,
              is_first ? 0U : 1U, keeps ? Sink::Output : Sink::None, is_last ? 0U : 1U}}};
  }

  void expect(const Collective& coll, const workload::Method::VisitExpectation& visit) const {
    for (std::uint32_t owner = 0; owner < (kind_.has_root() ? 1 : size_); ++owner) {
      workload::Expectation expected{.order = workload::copy_of(ranks[owner]),
                                     .holders = holders_of(coll, ranks[owner])};
      if (kind_.reduces) {
        std::vector<std::uint32_t> chain = ranks;
        if (!kind_.has_root()) std::ranges::rotate(chain, chain.begin() + owner + 1);
        std::ranges::reverse(chain);
        Sum sum;
        expected.order = sum.ending_in(sum.up(chain));
      }
      Loops loops = loops_;
      loops.share.address += block_ * ranks[owner];
      expect_each_loop(loops, loops.parts > 1 ? owner : 0, std::move(expected), visit);
    }
  }

 private:
  Extent chunk_of(std::uint64_t loop, std::uint32_t owner) const {
    Extent chunk = loops_.part(loop, loops_.parts > 1 ? owner : 0);
    chunk.address += block_ * ranks[owner];
    return chunk;
  }

  Extent slice_of(Extent chunk, std::uint64_t slice) const {
    if (slices_ == 1) return chunk;
    return piece_of(chunk, slice, std::max(round_up(ceil_div(chunk.bytes, 2), 16), 32_KiB));
  }

  const CollectiveKind& kind_;
  std::uint32_t size_;
  std::uint64_t block_;  // a rank's part of an all-gather or a reduce-scatter
  std::uint32_t slices_;
  std::uint32_t hops_;  // of a loop
  Loops loops_;
};

}  // namespace

void schedule_ring(Schedule& schedule, const Collective& coll) {
  const std::uint32_t size = schedule.comm->ranks();
  const Protocol protocol = schedule.choice.protocol;
  std::vector<std::shared_ptr<const Ring>> rings;
  for (std::uint32_t channel = 0; channel < schedule.choice.channels; ++channel) {
    const auto ring = rings.emplace_back(std::make_shared<const Ring>(schedule, coll, channel));
    std::vector<WarpGroup> groups(size);
    for (std::uint32_t place = 0; place < size && ring->sends(place); ++place) {
      const std::uint32_t next = (place + 1) % size;
      const Schedule::Ends ends =
          schedule.connect(ring->ranks[place], ring->ranks[next], ring->traffic(channel));
      groups[place].sends = {ends.sender};
      groups[next].receives = {ends.receiver};
    }
    for (std::uint32_t place = 0; place < size; ++place) {
      schedule.add(ring->ranks[place],
                   {static_cast<double>(format_of(protocol).warps), protocol,
                    groups[place].receives, groups[place].sends, ring->steps(),
                    [ring, place](std::uint64_t index) { return ring->step(place, index); }});
    }
  }
  schedule.loop_bytes =
      schedule.choice.chunk * schedule.choice.channels * (coll.kind->has_root() ? 1 : size);
  schedule.depth = coll.kind->has_root() ? 2 * kSlots : 1;
  schedule.expect = [rings](const Collective& call, const auto& visit) {
    for (const auto& ring : rings) ring->expect(call, visit);
  };
}

}  // namespace weft::libraries::nccl

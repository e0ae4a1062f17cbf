#include "weft/loose/mover.h"

#include "weft/loose/transients.h"

namespace weft::loose {
namespace {

struct BurstSizes {
  std::uint64_t least;
  std::uint64_t shared;
  std::uint64_t alone;  // limited, because a newcomer must wait for the burst in progress
};
constexpr BurstSizes kFabric{32_KiB, 256_KiB, 1_MiB};
constexpr BurstSizes kScaleUp{1_MiB, 1_MiB, 16_MiB};

// The packets of a library's channels interleave, so their messages end together, and not in turn.
constexpr std::uint64_t kBurstsOfMessage = 8;

// A run of more bursts than this has up to so many times larger ones.
constexpr double kMaxBursts = 1U << 24;
constexpr double kMaxScale = 16;

}  // namespace

Mover::Mover(Calendar& calendar, Network& network, double run_bytes, Transients* transients)
    : turns_(calendar, Phase::Transmit, [this](Pipe* pipe) { send_burst(*pipe); }),
      network_(network),
      scale_(static_cast<std::uint64_t>(
          std::clamp(run_bytes / kFabric.shared / kMaxBursts, 1.0, kMaxScale))),
      transients_(transients) {}

void Mover::send(Pipe& pipe, std::uint64_t bytes) {
  pipe.bytes_left_.push(bytes);
  if (pipe.bytes_left_.size() > 1) return;
  pipe.free_at_ > turns_.now() ? turns_.add(pipe.free_at_, &pipe) : send_burst(pipe);
}

std::optional<Time> Mover::recovery_from(Time cut) const {
  const auto found = recovered_at_.find(cut);
  if (found == recovered_at_.end()) return 0_ps;
  return found->second != kNever ? std::optional(found->second - cut) : std::nullopt;
}

// A pipe that is cut waits for a route, and then for as long as the cycle models take to resume.
bool Mover::waits_for_route(Pipe& pipe) {
  const Time now = turns_.now();
  const std::uint64_t changes = network_.catch_up(now);
  if (std::exchange(pipe.routed_after_, changes) != changes) pipe.route = pipe.find_route();
  const bool is_cut = pipe.route.cut_at <= now;
  if (is_cut && !pipe.outage_) pipe.outage_ = {now, pipe.route.is_cut_inside};
  if (!pipe.outage_) return false;
  const Outage outage = *pipe.outage_;
  pipe.free_at_ = is_cut ? network_.next_change() : now;
  if (!is_cut && transients_ != nullptr)
    pipe.free_at_ = std::max(now, outage.since + transients_->delay(pipe.route, outage, now));
  if (!is_cut) pipe.outage_.reset();
  recovered_at_[outage.since] = std::max(recovered_at_[outage.since], pipe.free_at_);
  if (pipe.free_at_ != kNever) turns_.add(pipe.free_at_, &pipe);
  return true;
}

void Mover::send_burst(Pipe& pipe) {
  if (waits_for_route(pipe)) return;
  const Time now = turns_.now();
  const Route& route = pipe.route;
  Service& service = pipe.service_;
  const BurstSizes& sizes = route.stays_in_server ? kScaleUp : kFabric;
  const bool is_alone = std::ranges::all_of(
      route.uses, [&](const Route::Use& use) { return use.resource->last_user == &pipe; });
  std::uint64_t& left = pipe.bytes_left_.front();
  if (pipe.started_ == kNever) {
    pipe.shared_bytes_ = pipe.kind_ == Pipe::Kind::Channel
                             ? std::clamp(left / kBurstsOfMessage, sizes.least, sizes.shared)
                             : sizes.shared;
  }
  pipe.burst_bytes_ = std::max(is_alone ? std::min(2 * pipe.burst_bytes_, sizes.alone) : 0,
                               scale_ * pipe.shared_bytes_);
  const std::uint64_t bytes = std::min(left, pipe.burst_bytes_);

  Time network = now, unhindered = now, alone{0};
  for (const Route::Use& use : route.uses) {
    const Time own(static_cast<std::int64_t>(use.picos_a_byte * static_cast<double>(bytes)) + 1);
    Resource& resource = *use.resource;
    resource = {std::max(resource.free_at, now) + own, resource.busy + own, &pipe};
    unhindered = std::max(unhindered, use.place <= Place::Pace ? resource.free_at
                                      : route.is_tree          ? now + own
                                                               : now);
    if (use.place == Place::Source) alone = std::max(alone, own);
    if (use.place == Place::Pace || resource.free_at <= network) continue;
    network = resource.free_at;
    if (use.place != Place::Source) service.held_at = use.place;
  }
  const Time end = std::max(network, unhindered);
  if (route.cut_at < end) {  // the burst is lost
    pipe.outage_ = {route.cut_at, route.is_cut_inside};
    return turns_.add(pipe.free_at_ = route.cut_at, &pipe);
  }
  if (pipe.started_ == kNever) {
    pipe.started_ = now;
    service = {.held_at = service.held_at,
               .streak_bytes = now - pipe.free_at_ > service.whole ? 0 : service.streak_bytes};
  }
  if (!route.stays_in_server) pipe.sender_.add(now, unhindered, end);
  service.whole += end - now;
  service.network += network - now;
  service.unhindered += unhindered - now;
  service.alone += alone;
  service.streak_bytes += bytes;
  pipe.free_at_ = end;
  pipe.on_burst(bytes);
  if ((left -= bytes) == 0) end_message(pipe);
  if (!pipe.bytes_left_.empty()) turns_.add(pipe.free_at_, &pipe);
}

void Mover::end_message(Pipe& pipe) {
  pipe.bytes_left_.pop();
  const std::optional<Time> delay =
      transients_ != nullptr
          ? transients_->delay(pipe.route, pipe.service_, pipe.kind_ == Pipe::Kind::Many)
          : std::nullopt;
  pipe.free_at_ += delay.value_or(0_ps);
  pipe.on_served(std::exchange(pipe.started_, kNever), pipe.free_at_, delay.has_value());
}

}  // namespace weft::loose

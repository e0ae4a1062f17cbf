#include "weft/loose/mover.h"

namespace weft::loose {
namespace {

struct BurstSizes {
  std::uint64_t shared;
  std::uint64_t alone;  // limited, because a newcomer must wait for the burst in progress
};
constexpr BurstSizes kFabric{256_KiB, 1_MiB};
constexpr BurstSizes kScaleUp{1_MiB, 16_MiB};

}  // namespace

void Mover::send(Pipe& pipe, std::uint64_t bytes) {
  pipe.bytes_left_.push(bytes);
  if (pipe.bytes_left_.size() > 1) return;
  pipe.free_at_ > turns_.now() ? turns_.add(pipe.free_at_, &pipe) : send_burst(pipe);
}

void Mover::send_burst(Pipe& pipe) {
  const Time now = turns_.now();
  const Route& route = pipe.route;
  const BurstSizes& sizes = route.stays_in_server ? kScaleUp : kFabric;
  const bool is_alone = std::ranges::all_of(
      route.uses, [&](const Route::Use& use) { return use.resource->last_user == &pipe; });
  pipe.burst_bytes_ = is_alone ? std::min(2 * pipe.burst_bytes_, sizes.alone) : sizes.shared;
  std::uint64_t& left = pipe.bytes_left_.front();
  const std::uint64_t bytes = std::min(left, pipe.burst_bytes_);

  Time end = now;
  Time unhindered = now;
  for (const Route::Use& use : route.uses) {
    const Time own(static_cast<std::int64_t>(use.picos_a_byte * static_cast<double>(bytes)) + 1);
    Resource& resource = *use.resource;
    resource = {std::max(resource.free_at, now) + own, resource.busy + own, &pipe};
    end = std::max(end, resource.free_at);
    unhindered = std::max(unhindered, use.is_at_source ? resource.free_at : now + own);
  }
  sending_ += static_cast<double>((end - now).count());
  held_up_ += static_cast<double>((end - unhindered).count());
  pipe.free_at_ = end;
  pipe.started_ = std::min(pipe.started_, now);
  pipe.on_burst(bytes);
  if ((left -= bytes) == 0) {
    pipe.bytes_left_.pop();
    pipe.on_served(std::exchange(pipe.started_, kNever), end);
  }
  if (!pipe.bytes_left_.empty()) turns_.add(end, &pipe);
}

}  // namespace weft::loose

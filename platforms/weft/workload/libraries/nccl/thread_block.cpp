#include "weft/workload/libraries/nccl/thread_block.h"

#include <bit>
#include <cmath>

namespace weft::libraries::nccl {
namespace {

double picos_a_byte(Rate rate) { return 8e12 / static_cast<double>(rate.bits_per_second); }

/// For one warp.
double simple_picos_a_byte(const Schedule& schedule, const WarpGroup& group, const Move& move) {
  const GpuCosts& gpu = schedule.comm->system.gpu;
  const double local = picos_a_byte(gpu.warp_rate);
  const double multimem = picos_a_byte(gpu.warp_multimem_rate);
  double picos = std::popcount(move.from) * local;
  if (move.source != Move::Source::None)
    picos += move.source == Move::Source::NvSwitch ? multimem : local;
  if (move.sink != Move::Sink::None) picos += move.sink == Move::Sink::NvSwitch ? multimem : local;
  for (std::size_t index = 0; index < group.sends.size(); ++index) {
    if ((move.to >> index & 1) == 0) continue;
    const bool is_remote =
        schedule.connections[group.sends[index]].medium == Connection::Medium::NvLink;
    picos += is_remote ? picos_a_byte(gpu.warp_store_rate) : local;
  }
  return picos;
}

double ll_picos(const GpuCosts& gpu, const WarpGroup& group, const Move& move,
                std::uint64_t bytes) {
  const Format format = format_of(group.protocol);
  const double passes = std::ceil(static_cast<double>(bytes) / (group.warps * format.warp_pass));
  const std::uint64_t touched =
      format.wire_bytes(bytes) * (std::popcount(move.from) + std::popcount(move.to)) +
      bytes *
          ((move.source != Move::Source::None ? 1 : 0) + (move.sink != Move::Sink::None ? 1 : 0));
  return passes * to_ps(group.protocol == Protocol::Ll ? gpu.memory_wait : gpu.ll128_pass) +
         static_cast<double>(touched) * picos_a_byte(gpu.warp_ll_rate) / group.warps;
}

}  // namespace

Time barrier_time(const Schedule& schedule, const WarpGroup& group) {
  const bool is_alone =
      group.receives.empty() && group.sends.empty() && !group.waits_for && !group.adds_to;
  const bool has_barriers = group.protocol == Protocol::Simple && group.warps > 0 && !is_alone;
  return has_barriers ? schedule.comm->system.gpu.simple_step : 0_ps;
}

Time fence_time(const Schedule& schedule, const WarpGroup& group, const Step& step) {
  if (group.warps == 0 || group.protocol == Protocol::Ll) return 0_ps;
  bool is_before_nic = false;
  bool has_stores = false;
  for (const Move& move : step.moves) {
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      is_before_nic |=
          (move.to >> index & 1) != 0 &&
          schedule.connections[group.sends[index]].medium != Connection::Medium::NvLink;
    }
    has_stores |= move.extent.bytes > 0 && (move.to != 0 || group.adds_to);
  }
  // A NIC cannot check LL128's flags, so the lines must be in memory before it reads them.
  const GpuCosts& gpu = schedule.comm->system.gpu;
  if (is_before_nic) return gpu.host_fence_time;
  return has_stores && group.protocol == Protocol::Simple ? gpu.fence_time : 0_ps;
}

Time copy_time(const Schedule& schedule, const WarpGroup& group, const Step& step,
               std::uint64_t bytes) {
  if (group.warps == 0) return 0_ps;
  if (group.protocol != Protocol::Simple)
    return Time(std::llround(ll_picos(schedule.comm->system.gpu, group, step.moves[0], bytes)));
  // One warp of a large group only fences and posts.
  const double workers =
      group.warps - (group.warps >= 3 && (!group.sends.empty() || group.adds_to) ? 1 : 0);
  double picos = 0;
  std::int64_t copies = 0;
  for (const Move& move : step.moves) {
    picos += static_cast<double>(move.extent.bytes) * simple_picos_a_byte(schedule, group, move);
    if (move.extent.bytes > 0) copies += move.parts;
  }
  // A copy's first loads overlap with nothing.
  return Time(std::llround(picos / workers)) + copies * schedule.comm->system.gpu.memory_wait;
}

}  // namespace weft::libraries::nccl

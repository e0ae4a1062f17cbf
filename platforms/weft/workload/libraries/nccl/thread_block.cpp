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
  return passes * to_ps(group.protocol == Protocol::Ll ? gpu.ll_pass : gpu.ll128_pass) +
         static_cast<double>(touched) * picos_a_byte(gpu.warp_ll_rate) / group.warps;
}

}  // namespace

Time barrier_time(const Schedule& schedule, const WarpGroup& group) {
  const bool is_alone =
      group.receives.empty() && group.sends.empty() && !group.waits_for && !group.adds_to;
  const bool has_barriers = group.protocol == Protocol::Simple && group.warps > 0 && !is_alone;
  return has_barriers ? schedule.comm->system.gpu.simple_step : 0_ps;
}

Time fence_time(const Schedule& schedule, const WarpGroup& group, bool has_data) {
  const System& system = schedule.comm->system;
  const bool is_to_nic = std::ranges::any_of(group.sends, [&](std::uint32_t index) {
    return schedule.connections[index].medium != Connection::Medium::NvLink;
  });
  // A NIC cannot check LL128's flags. From Hopper on, the lines need a system fence before it.
  const bool fences = group.protocol == Protocol::Simple
                          ? is_to_nic || (has_data && (!group.sends.empty() || group.adds_to))
                          : group.protocol == Protocol::Ll128 && is_to_nic &&
                                system.architecture >= Architecture::Hopper;
  return fences && group.warps > 0 ? system.gpu.fence_time : 0_ps;
}

Time copy_time(const Schedule& schedule, const WarpGroup& group, const Step& step,
               std::uint64_t bytes) {
  if (group.warps == 0) return 0_ps;
  if (group.protocol != Protocol::Simple)
    return Time(std::llround(ll_picos(schedule.comm->system.gpu, group, step.moves[0], bytes)));
  const double workers = group.warps - (has_posting_warp(group) ? 1 : 0);
  double picos = 0;
  for (const Move& move : step.moves)
    picos += static_cast<double>(move.extent.bytes) * simple_picos_a_byte(schedule, group, move);
  return Time(std::llround(picos / workers));
}

}  // namespace weft::libraries::nccl

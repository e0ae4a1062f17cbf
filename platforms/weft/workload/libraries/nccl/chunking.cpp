#include <bit>
#include <cmath>

#include "weft/workload/libraries/nccl/protocols.h"
#include "weft/workload/libraries/nccl/tuner.h"

// A small call uses few channels, and chunks that are short enough to fill its pipeline.
namespace weft::libraries::nccl {
namespace {

using workload::Collective;

std::uint64_t max_channels(const Choice& choice, const Communicator& comm, std::uint64_t bytes) {
  if (choice.algorithm == Algorithm::Nvls || choice.algorithm == Algorithm::NvlsTree)
    return comm.nvls_channels;
  const bool adds_half = uses_sharp(choice.algorithm, comm) && comm.ranks() > comm.nodes() &&
                         comm.system.config.channels == 0;
  const std::uint64_t all = std::min(adds_half ? comm.channels * 3 / 2 : comm.channels, 64U);
  if (choice.algorithm == Algorithm::CollNetDirect)
    return std::min(all, bytes / (comm.rails() * 64_KiB));
  const std::uint64_t threads = choice.protocol == Protocol::Ll128 ? 640 : 512;
  std::uint64_t for_each_thread = choice.protocol == Protocol::Simple ? 64 : 8;
  if (choice.algorithm == Algorithm::CollNetChain) for_each_thread = 512;
  if (choice.algorithm == Algorithm::Ring && choice.protocol == Protocol::Ll)
    for_each_thread *= comm.ranks();
  return std::min(all, bytes / (threads * for_each_thread));
}

/// `share` is one channel's part of the size.
std::uint64_t chunk_of(const Choice& choice, const Communicator& comm, const Collective& coll,
                       std::uint64_t share) {
  std::uint64_t chunk = slot_bytes(choice.protocol, comm.system.config);
  const auto halve_for = [&](double chunks, std::uint64_t min) {
    while (share / chunk < static_cast<std::uint64_t>(std::ceil(chunks)) && chunk > min) chunk /= 2;
  };
  const double gpus = comm.gpus_per_node();
  const double heads = comm.nvls_heads;
  switch (choice.algorithm) {
    case Algorithm::Ring:
      return choice.protocol == Protocol::Simple && !coll.kind->has_root() ? 4 * chunk : chunk;
    case Algorithm::Tree:
      if (choice.protocol == Protocol::Ll128) {
        const double depth = std::bit_width(comm.nodes()) + gpus / 10;
        halve_for(64 * depth / gpus, 128_KiB);
        halve_for(16 * depth / gpus, 32_KiB);
        chunk -= chunk % format_of(Protocol::Ll128).warp_pass;
      }
      break;
    case Algorithm::CollNetChain:
      chunk = std::min(chunk, 256_KiB);
      halve_for(64 * gpus, 128_KiB);
      halve_for(8 * gpus, 64_KiB);
      halve_for(gpus, 32_KiB);
      break;
    case Algorithm::CollNetDirect:
      halve_for(128 * comm.rails(), 128_KiB);
      halve_for(16 * comm.rails(), 32_KiB);
      break;
    case Algorithm::Nvls:
      chunk = 128_KiB;
      halve_for(64 * heads, 64_KiB);
      halve_for(8 * heads, 32_KiB);
      halve_for(2 * heads, 16_KiB);
      break;
    case Algorithm::NvlsTree:
      chunk = comm.nodes() >= 4 ? 64_KiB : 128_KiB;
      halve_for(4 * heads, 64_KiB);
      halve_for(heads, 32_KiB);
      break;
    default:
      halve_for(coll.kind->reduces ? 16 : 32, 64_KiB);
  }
  return chunk / 16 * 16;
}

void size_sends(Choice& choice, const Communicator& comm, const Collective& coll) {
  constexpr std::uint32_t kPeersOnAChannel = 8;
  constexpr double kChannelRate = 14e9 * 8;
  const System& system = comm.system;
  const std::uint32_t all = send_channels(comm);
  const bool spans_nodes = comm.nodes() > 1;
  std::uint32_t max = all;
  if (spans_nodes) {
    const double needed =
        std::ceil(static_cast<double>(system.nic_rate.bits_per_second) / kChannelRate);
    max = std::min(all, std::bit_ceil(static_cast<std::uint32_t>(needed)));
    while (max > 1 && max * ceil_div(comm.ranks(), kPeersOnAChannel) > all) max /= 2;
  }
  std::uint32_t min = max;
  while (min > 1 && min * comm.ranks() > all) min /= 2;

  const std::uint64_t slot =
      std::min(slot_bytes(Protocol::Simple, system.config), spans_nodes ? 128_KiB : 512_KiB);
  const std::uint64_t bytes = !coll.shares.empty()           ? std::ranges::max(coll.shares)
                              : coll.kind->has_equal_parts() ? coll.bytes / comm.ranks()
                                                             : coll.bytes;
  choice.channels = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(ceil_div(bytes, slot / (spans_nodes ? 2 : 8)), 1, min));
  while (bytes / choice.channels > (spans_nodes ? slot : 32 * slot) && 2 * choice.channels <= max)
    choice.channels *= 2;
  choice.chunk = !spans_nodes || bytes >= 8 * slot ? slot : slot / (bytes < slot ? 4 : 2);
  // NCCL_PROTO does not reach sends, which use LL by NVLink while they are short.
  choice.protocol = bytes <= choice.channels * 16_KiB ? Protocol::Ll : Protocol::Simple;
}

}  // namespace

std::uint32_t send_channels(const Communicator& comm) { return std::bit_ceil(comm.channels); }

void size_call(Choice& choice, const Communicator& comm, const Collective& coll) {
  if (choice.algorithm == Algorithm::SendReceive) return size_sends(choice, comm, coll);
  const std::uint64_t bytes = bytes_of(coll);
  // Work is dealt in cells of 32 KiB of traffic, and LL's counts four times.
  const std::uint64_t traffic = bytes *
                                (coll.kind->has_root() || coll.kind->has_equal_parts() ? 1 : 2) *
                                (choice.protocol == Protocol::Ll ? 4 : 1);
  choice.channels = static_cast<std::uint32_t>(std::max<std::uint64_t>(
      std::min(max_channels(choice, comm, bytes), ceil_div(traffic, 32_KiB)), 1));
  choice.chunk = chunk_of(choice, comm, coll, bytes / choice.channels);
}

}  // namespace weft::libraries::nccl

#pragma once

#include "weft/workload/readers/msccl/msccl_plan.h"

namespace weft::readers {

/// A plan's memory and messages at one size. As in MSCCL's runtime, the algorithm runs once for
/// each slice of the chunks, so that a large chunk is forwarded while the rest of it arrives.
struct MscclLayout {
  MscclLayout(const MscclPlan& plan, const workload::Collective& coll);

  /// The size of a message, including the flags of the LL and LL128 protocols.
  std::uint64_t on_wire(std::uint64_t bytes) const;

  std::uint64_t bytes_in(std::uint64_t slice) const {
    return std::min(slice_bytes, chunk_bytes - slice * slice_bytes);
  }

  /// The offset of a message's staging buffer. No two messages share one, because a write may land
  /// early and may read its source late.
  std::uint64_t staging(std::uint32_t slot, std::uint32_t count, std::uint64_t slice) const {
    return staging_base + (slot * slices + slice * count) * on_wire(slice_bytes);
  }

  MscclPlan::Protocol protocol;
  std::uint64_t chunk_bytes;
  std::uint64_t slice_bytes;
  std::uint64_t slices = 1;
  std::uint64_t staging_base;
};

std::unique_ptr<workload::Program> make_msccl_program(const MscclPlan& plan,
                                                      const workload::Call& call);

}  // namespace weft::readers

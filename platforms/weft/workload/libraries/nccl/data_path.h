#pragma once

#include "weft/workload/libraries/nccl/schedule.h"

namespace weft::libraries::nccl {

/// The bytes of one rank's kernel, in a call that carries data.
class DataPath {
 public:
  /// The next message of each of a group's connections.
  using Messages = std::span<const std::uint64_t>;

  DataPath(const Schedule& schedule, const workload::Call& call)
      : schedule_(schedule), call_(call) {}

  /// Carries out `piece` of a step's only move, or else all of its moves.
  void run(const WarpGroup& group, const Step& step, Extent piece, Messages received,
           Messages sent);

 private:
  using Bytes = std::span<std::uint8_t>;

  Bytes memory(std::uint32_t rank, std::uint64_t offset, std::uint64_t bytes) const {
    return call_.memory->bytes(call_.coll.hosts[rank], {call_.address + offset, bytes});
  }
  void load(const Move& move, Extent extent, std::uint64_t input_offset);
  void store(const Move& move, Extent extent) const;

  const Schedule& schedule_;
  const workload::Call& call_;
  std::vector<std::uint8_t> value_;
  std::vector<std::uint8_t> operand_;
};

}  // namespace weft::libraries::nccl

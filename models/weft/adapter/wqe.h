#pragma once

#include "weft/adapter/key_table.h"
#include "weft/adapter/transfers.h"
#include "weft/packet/reduction.h"

namespace weft {

/// A work queue element of a send or receive ring, as the NIC has read it.
// NOLINTNEXTLINE(bugprone-exception-escape): to move a small_vector allocates nothing
struct Wqe {
  /// What a queue pair accepts.
  struct Rules {
    const KeyTable& keys;
    std::uint32_t domain = 0;
    weft_opcode last_opcode = WEFT_OPCODE_COMPARE_SWAP;
    bool writes_only = false;
    bool aggregates = false;
    bool datagrams = false;
    std::uint32_t max_bytes = 0;
  };

  /// Any bytes are safe to read. What is wrong with them becomes the status.
  static Wqe read_send(std::span<const std::uint8_t> entry, const Rules& rules);
  static Wqe read_receive(std::span<const std::uint8_t> entry, const Rules& rules);

  bool has(weft_flag flag) const { return (head.flags & flag) != 0; }
  bool wants_response() const { return head.opcode >= WEFT_OPCODE_READ; }
  std::uint64_t service_level() const { return has(WEFT_FLAG_SERVICE_LEVEL) ? head.operand : 0; }
  void end(weft_status how) {
    status = how;
    has_ended = true;
  }
  Reduction reduction() const {
    return {static_cast<DataType>(head.operand & 0xff),
            static_cast<ReduceOp>(head.operand >> 8 & 0xff)};
  }

  weft_send head{};  ///< of a receive, only the id, and the flags of its CQE
  boost::container::small_vector<weft_segment, 1> segments;
  Payload inline_bytes;
  std::uint32_t bytes = 0;
  weft_status status = WEFT_STATUS_OK;
  bool is_acknowledged = false;
  bool has_ended = false;
};

}  // namespace weft

#pragma once

#include "weft/adapter/queue_context.h"

namespace weft {

/// Carries out software's commands, and owns the objects that they make.
class Commands {
 public:
  explicit Commands(AdapterParts& parts) : parts_(parts) {}

  struct Reply {
    weft_outcome outcome = WEFT_OUTCOME_DONE;
    std::uint32_t result = 0;
  };
  using Then = std::function<void(Reply)>;

  /// Replies within the call, unless the command must wait for DMA to end.
  void run(std::uint32_t code, std::span<const std::uint8_t> arguments, Then then);

  /// Null if there is none.
  std::shared_ptr<QueueContext> qp(std::uint32_t handle) const { return qps_.find(handle); }
  std::shared_ptr<CqeRing> cq(std::uint32_t handle) const { return cqs_.find(handle); }
  std::shared_ptr<SharedReceiveQueue> srq(std::uint32_t handle) const { return srqs_.find(handle); }

 private:
  weft_outcome dispatch(std::uint32_t code, std::span<const std::uint8_t> arguments);
  weft_outcome run_on_qp(std::uint32_t code, std::span<const std::uint8_t> arguments);
  weft_outcome reset();
  weft_outcome open(const weft_open_command& command);
  weft_outcome add_region(const weft_region& region);
  weft_outcome create_cq(const weft_cq_command& command);
  weft_outcome moderate(const weft_moderation& moderation);
  weft_outcome destroy_cq(std::uint32_t handle);
  weft_outcome create_srq(const weft_srq_command& command);
  weft_outcome destroy_srq(std::uint32_t handle);
  weft_outcome create_qp(const weft_qp_command& command);
  weft_outcome flush();

  AdapterParts& parts_;
  HandleTable<std::shared_ptr<QueueContext>> qps_;
  HandleTable<std::shared_ptr<CqeRing>> cqs_;
  HandleTable<std::shared_ptr<SharedReceiveQueue>> srqs_;

  // Of the command that is running.
  std::uint32_t result_ = 0;
  Then then_;
};

}  // namespace weft

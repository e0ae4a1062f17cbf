#pragma once

#include "weft/adapter/adapter_parts.h"

namespace weft {

/// A completion queue in host memory, and its interrupt.
class CqeRing : public std::enable_shared_from_this<CqeRing> {
 public:
  /// `on_broken` is called once it has overrun, or could not be written.
  CqeRing(AdapterParts& parts, std::uint32_t handle, const weft_cq_command& setup,
          std::function<void()> on_broken)
      : parts_(parts), handle_(handle), setup_(setup), on_broken_(std::move(on_broken)) {}

  void add(const weft_completion& cqe);
  std::uint32_t handle() const { return handle_; }
  std::uint32_t added() const { return producer_ + held_.size(); }
  void arm(std::uint32_t consumer, bool solicited_only);
  void moderate(const weft_moderation& moderation) { moderation_ = moderation; }
  void close() { is_open_ = false; }
  bool is_open() const { return is_open_; }

  std::uint32_t users = 0;  ///< rings that complete into it

 private:
  enum class Armed : std::uint8_t { No, Solicited, Any };

  bool is_full() const { return producer_ - consumer_ >= setup_.entries; }
  void write_held();
  void read_consumer_index(bool checks_overrun);
  void overrun();
  void consider_event();

  AdapterParts& parts_;
  std::uint32_t handle_;
  weft_cq_command setup_;
  std::function<void()> on_broken_;
  bool is_open_ = true;
  Fifo<weft_completion> held_;  // while the ring seems full
  std::uint32_t producer_ = 0;
  std::uint32_t written_ = 0;
  std::uint32_t consumer_ = 0;  // as far as the NIC knows
  bool is_reading_ = false;

  weft_moderation moderation_{.count = 1};
  Armed armed_ = Armed::No;
  std::uint32_t armed_at_ = 0;
  std::uint32_t last_solicited_ = 0;
  Time event_due_ = kNever;
};

}  // namespace weft

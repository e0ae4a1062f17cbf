#include "weft/nic/placement.h"

namespace weft {
namespace {

/// Each packet says where it goes, and lands in memory as it arrives.
class DirectPlacement final : public Placement {
 public:
  explicit DirectPlacement(const NicConfig& /*config*/) {}
  bool tolerates_reordering() const override { return true; }
  Framing framing() const override { return Framing::SelfLocating; }
  bool holds_packets() const override { return false; }
  Verdict on_early(const Packet& /*packet*/, std::uint64_t /*held_bytes*/) const override {
    return Verdict::Place;
  }
};

/// Early packets wait on the NIC, as far as they fit.
class ReorderPlacement final : public Placement {
 public:
  explicit ReorderPlacement(const NicConfig& config) : capacity_(config.reorder_buffer) {}
  bool tolerates_reordering() const override { return true; }
  Verdict on_early(const Packet& packet, std::uint64_t held_bytes) const override {
    return held_bytes + packet.payload_bytes <= capacity_ ? Verdict::Hold : Verdict::Discard;
  }

 private:
  std::uint64_t capacity_;
};

/// Classic go-back-N.
class InOrderPlacement final : public Placement {
 public:
  explicit InOrderPlacement(const NicConfig& /*config*/) {}
  bool tolerates_reordering() const override { return false; }
  Verdict on_early(const Packet& /*packet*/, std::uint64_t /*held_bytes*/) const override {
    return Verdict::Discard;
  }
};

}  // namespace

Registry<Placement, NicConfig>& placement_policies() {
  using Policies = Registry<Placement, NicConfig>;
  static Policies policies{Policies::entry<DirectPlacement>("direct"),
                           Policies::entry<ReorderPlacement>("reorder"),
                           Policies::entry<InOrderPlacement>("in-order")};
  return policies;
}

std::string_view usual_placement(bool keeps_early_packets) {
  return keeps_early_packets ? "direct" : "in-order";
}

}  // namespace weft

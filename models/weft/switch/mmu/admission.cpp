#include "weft/switch/mmu/admission.h"

#include "weft/switch/mmu/dynamic_threshold.h"

namespace weft {
namespace {

/// Leaves the buffer to flow control alone.
struct AdmitAll final : Admission {
  static constexpr AdmissionTraits kTraits{.drops = false};
  explicit AdmitAll(const AdmissionContext& /*context*/) {}
  Verdict judge(const Packet& /*packet*/, std::uint16_t /*in*/, std::uint16_t /*out*/) override {
    return Verdict::Admit;
  }
};

}  // namespace

AdmissionPolicies& admission_policies() {
  static AdmissionPolicies policies{AdmissionPolicies::entry<DynamicThreshold>("dynamic-threshold"),
                                    AdmissionPolicies::entry<AdmitAll>("none")};
  return policies;
}

std::string_view usual_admission(Protocol protocol) {
  return wire::format(protocol).has_priorities ? "dynamic-threshold" : "none";
}

void declare_admission(SwitchConfig& config, Parameters& parameters) {
  parameters
      .name("switch.admission", config.admission, admission_policies().names(),
            "Which packets of a lossy priority an egress queue takes")
      .derived("dynamic-threshold on Ethernet, and none on InfiniBand");
  DynamicThreshold::declare(config, parameters);
}

}  // namespace weft

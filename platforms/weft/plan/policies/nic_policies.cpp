#include <fmt/format.h>

#include <bit>

#include "weft/congestion/spraying.h"
#include "weft/nic/placement.h"
#include "weft/plan/policies/policies.h"

/// The policies that a transport needs or allows beside it.
namespace weft::plan {
namespace {

constexpr std::string_view kTransport = "nic.transport";
constexpr std::string_view kScheme = "nic.congestion";
constexpr std::string_view kSpraying = "nic.spraying";

std::string with_transport(const NicConfig& nic, const TransportTraits& transport) {
  return fmt::format("with the transport {}",
                     transport.title.empty() ? nic.transport : transport.title);
}

void choose_scheme(scenario::Keys& keys, scenario::Settings& settings, const NicTraits& traits,
                   bool has_voqs) {
  // Cells pass through their switches unseen, so no hop but the first stamps a probe.
  const unsigned offered = traits.transport.feedback & ~(has_voqs ? feedback::kProbes : 0);
  std::string& scheme = settings.nic.congestion.scheme;
  std::vector<std::string> suited;
  for (const auto& entry : congestion_schemes().entries()) {
    if ((entry.traits & ~offered) == 0) suited.push_back(entry.name);
  }
  if (std::ranges::count(suited, scheme) == 0) {
    keys.fail(
        keys.given(kScheme) ? kScheme : kTransport,
        fmt::format("the {} runs {}, not {}{}",
                    keys.given(kTransport) ? "transport " + settings.nic.transport
                                           : "fabric " + settings.fabric,
                    one_of(suited), scheme, keys.given(kScheme) ? "" : "; set nic.congestion"));
  }
  if (traits.signals.credits && (offered & feedback::kCredits) == 0) {
    keys.fail(kScheme, fmt::format("{} needs a receiver's credits, which {} does not have", scheme,
                                   settings.nic.transport));
  }
  if (!traits.transport.is_stateless) return;
  if (traits.has_congestion_control) {
    keys.exclude(
        {kScheme}, traits.transport.mode_key,
        with_transport(settings.nic, traits.transport) + ", which has no congestion control");
  }
  scheme = CongestionConfig{}.scheme;
  keys.omit(kScheme);
}

void choose_placement(scenario::Keys& keys, NicConfig& nic, const TransportTraits& transport) {
  if (transport.order == TransportTraits::Order::ByPlacement) return;
  keys.exclude({"nic.placement", "nic.recovery"}, kTransport,
               with_transport(nic, transport) + ", which decides what becomes of early packets");
  const bool keeps_early = transport.order == TransportTraits::Order::AnyOrder;
  nic.placement = usual_placement(keeps_early);
  nic.recovery = keeps_early ? Recovery::Selective : Recovery::GoBackN;
}

void choose_recovery(scenario::Keys& keys, NicConfig& nic, const NicTraits& traits) {
  const bool keeps_early = traits.tolerates_reordering;
  if (keys.is_in_effect("nic.recovery")) {
    keys.derive("nic.recovery", nic.recovery,
                traits.transport.prefers_selective && keeps_early ? Recovery::Selective
                                                                  : Recovery::GoBackN);
  }
  nic.retry.backs_off = traits.transport.backs_off;
  if (!traits.holds_packets)
    keys.exclude({"nic.reorder_buffer"}, "nic.placement", "unless nic.placement is reorder");
  if (nic.recovery == Recovery::Selective) {
    if (!keeps_early) {
      keys.fail("nic.recovery",
                "selective needs a receiver that keeps early packets; see nic.placement");
    }
    return keys.exclude({"nic.gap_timeout"}, "nic.recovery", "where the sender finds its losses");
  }
  keys.exclude({"nic.reorder_time", "nic.tail_probes", "nic.tail_probe_delay"}, "nic.recovery",
               "with go-back-N");
  if (!keeps_early)
    keys.exclude({"nic.gap_timeout"}, "nic.placement", "where every gap is reported at once");
}

/// Whether an entropy value names a path.
bool hashes_entropy(const RoutingTraits& routing) {
  return routing.keeps_order && routing.reads_hash && !routing.reads_quality &&
         !routing.reads_exact_matches;
}

void choose_spraying(scenario::Keys& keys, NicConfig& nic, const TransportTraits& transport,
                     const RoutingTraits& routing) {
  if (transport.sprays) {
    const bool can_learn = hashes_entropy(routing) && routing.is_stateless && transport.is_reliable;
    return keys.derive(kSpraying, nic.uet.spraying, usual_spraying(can_learn));
  }
  keys.exclude({kSpraying, "nic.entropies"}, kTransport,
               with_transport(nic, transport) + ", which does not spray");
  nic.uet.spraying = UetConfig{}.spraying;
}

void check_spraying(scenario::Keys& keys, const scenario::Settings& settings,
                    const NicTraits& traits, const RoutingTraits& routing) {
  const UetConfig& uet = settings.nic.uet;
  if (!traits.sprays) return keys.exclude({"nic.entropies"}, kSpraying, "without spraying");
  if (!std::has_single_bit(uet.entropies)) keys.fail("nic.entropies", "must be a power of two");
  if (!traits.is_path_aware) return;
  if (!traits.transport.is_reliable) {
    keys.fail(kSpraying, fmt::format("{} learns from ACKs, and there are none {}", uet.spraying,
                                     with_transport(settings.nic, traits.transport)));
  }
  if (!hashes_entropy(routing)) {
    keys.fail(kSpraying, fmt::format("{} takes an entropy value to name a path, which it does not "
                                     "with switch.routing: {}",
                                     uet.spraying, settings.switches.routing));
  }
}

void choose_tags(scenario::Keys& keys, NicConfig& nic, const TransportTraits& transport) {
  CsigConfig& csig = nic.uet.csig;
  if (!transport.carries_tags) {
    csig.enabled = false;
    return keys.exclude({"csig."}, kTransport,
                        with_transport(nic, transport) + ", which has no tags");
  }
  const bool feeds_nscc = nic.congestion.nscc.delay == NsccConfig::Delay::Tag;
  keys.derive("csig.enabled", csig.enabled, feeds_nscc || keys.any_given("csig."));
  if (feeds_nscc && (!csig.enabled || csig.seeks_min()))
    keys.fail("nscc.delay", "csig needs tags whose csig.signal is delay or queue");
  if (!csig.enabled) {
    return keys.exclude({"csig.signal", "csig.tag", "csig.longest_delay", "csig.interval"},
                        "csig.enabled", "without tags");
  }
  keys.exclude({csig.seeks_min() ? "csig.longest_delay" : "csig.interval"}, "csig.signal",
               "for this csig.signal");
}

}  // namespace

NicTraits choose_nic_policies(scenario::Keys& keys, scenario::Settings& settings,
                              const RoutingTraits& routing, bool has_voqs) {
  NicConfig& nic = settings.nic;
  const NicTraits asked = traits_of(nic);
  const TransportTraits& transport = asked.transport;
  choose_scheme(keys, settings, asked, has_voqs);
  Calendar idle;
  make_transport(nic, asked.signals, idle, 1)->check_keys(keys);
  choose_placement(keys, nic, transport);
  choose_spraying(keys, nic, transport, routing);
  choose_tags(keys, nic, transport);
  if (!transport.accepts_trims) {
    keys.exclude({"switch.trimming", "switch.trim_"}, kTransport,
                 with_transport(nic, transport) + ", which has no use for a trimmed packet");
  }
  if (nic.mtu > transport.max_mtu) {
    keys.warn("nic.mtu", fmt::format("this transport's largest MTU is {}; this is an extrapolation",
                                     transport.max_mtu));
  }

  const NicTraits chosen = traits_of(nic);
  choose_recovery(keys, nic, chosen);
  check_spraying(keys, settings, chosen, routing);
  if (chosen.signals.marks != CongestionSignals::Marks::Notified)
    keys.exclude({"nic.notification_gap"}, kScheme, "where no CNP is sent");
  return chosen;
}

}  // namespace weft::plan

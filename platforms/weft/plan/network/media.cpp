#include "weft/plan/network/media.h"

#include <fmt/format.h>

#include "weft/core/quantity.h"
#include "weft/plan/network/network.h"

namespace weft::plan {
namespace {

const scenario::Preset& media_figures() {
  static const scenario::Preset figures{
      .name = "media",
      .figures = {
          {"media.copper.watts", "0.1", false, "a passive cable has only its EEPROM"},
          {"media.copper.fit", "50", false, "no laser, so only connectors and handling"},
          {"media.copper.reach", "2m", false, "passive twinax at 100G a lane"},
          {"media.pluggable.watts", "15", true,
           "15 to 16 W for an 800G port, in MapYourTech's survey of co-packaged optics"},
          {"media.pluggable.fit", "780", false,
           "Alibaba's HPN paper has 0.057% of host links failing each month, of no stated medium"},
          {"media.co-packaged.watts", "6", true,
           "under 6 W for an 800G port, in MapYourTech's survey of co-packaged optics"},
          {"media.co-packaged.fit", "78", false,
           "a tenth of pluggable's, after NVIDIA's claim of ten times the resiliency"}}};
  return figures;
}

/// A cable keeps only its latency, which tells its length if that is how it was given.
void check_reach(Resolver& resolver) {
  const Scenario& scenario = resolver.scenario;
  const std::uint64_t reach = scenario.settings.topology.media.copper_reach;
  const Time longest = scenario::CableLength{reach, Medium::Copper}.latency();
  std::uint64_t count = 0;
  const topology::Cable* first = nullptr;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (cable.medium != Medium::Copper || scenario.latency_of(cable) <= longest) continue;
    if (count++ == 0) first = &cable;
  }
  if (first == nullptr) return;
  resolver.warn(
      resolver.given("link.medium") ? "link.medium" : "media.copper.reach",
      fmt::format("copper reaches {} (media.copper.reach), which takes {}, but {} "
                  "longer; the first is at {}, with {}",
                  format_millimetres(reach), format_time(longest),
                  count_of(count, "copper cable takes", "copper cables take"),
                  scenario.graph.port_name(first->a), format_time(scenario.latency_of(*first))));
}

std::string describe(const MediaTotals& totals, std::uint64_t all_cables) {
  std::string counts;
  for (std::size_t medium = 0; medium < totals.cables.size(); ++medium) {
    if (totals.cables[medium] == 0) continue;
    counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ",
                          readable_count(totals.cables[medium]), scenario::kMediumNames[medium]);
    all_cables -= totals.cables[medium];
  }
  std::string text = fmt::format("the cables ({}) draw {:.1f} W", counts, totals.watts);
  if (totals.hours_between_failures) {
    text += fmt::format(", and on average one fails every {:.1f} days",
                        *totals.hours_between_failures / 24);
  }
  if (all_cables > 0)
    text += fmt::format("; that leaves out {} of no stated medium", readable_count(all_cables));
  return text;
}

}  // namespace

double end_watts(const scenario::Settings& settings, Medium medium, Rate rate) {
  return settings.topology.media.figures[static_cast<std::size_t>(medium)].watts *
         static_cast<double>(rate.bits_per_second) / 800e9;
}

MediaTotals media_totals(const Scenario& scenario) {
  MediaTotals totals;
  double fit = 0;
  for (const topology::Cable& cable : scenario.graph.cables) {
    if (!cable.medium) continue;
    const auto medium = static_cast<std::size_t>(*cable.medium);
    const scenario::MediaSettings::Figures& figures =
        scenario.settings.topology.media.figures[medium];
    ++totals.cables[medium];
    totals.watts += 2 * end_watts(scenario.settings, *cable.medium, scenario.rate_of(cable));
    fit += figures.fit;
  }
  if (fit > 0) totals.hours_between_failures = 1e9 / fit;
  return totals;
}

void resolve_media(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  resolver.apply(media_figures());
  const MediaTotals totals = media_totals(scenario);
  for (std::size_t medium = 0; medium < totals.cables.size(); ++medium) {
    if (totals.cables[medium] > 0) continue;
    // The bill may still need the watts, so resolve_bill() decides on those.
    for (const char* field : {"fit", "reach"}) {
      resolver.set_aside(fmt::format("media.{}.{}", scenario::kMediumNames[medium], field),
                         fmt::format("no cable is known to be {}", scenario::kMediumNames[medium]));
    }
  }
  if (totals.empty()) return;
  check_reach(resolver);
  scenario.notes.push_back(describe(totals, scenario.graph.cables.size()));
}

}  // namespace weft::plan

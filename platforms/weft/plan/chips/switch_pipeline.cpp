#include <fmt/format.h>

#include "weft/core/clock.h"
#include "weft/core/quantity.h"
#include "weft/plan/chips/chips.h"

// The stages of a switch's pipeline, and the tables that they look in.
namespace weft::plan {
namespace {

std::string stage_key(std::size_t stage, std::string_view field) {
  return fmt::format("switch.stages.{}.{}", kStageNames[stage], field);
}

struct TableUse {
  std::uint64_t forwarding = 0;
  std::uint64_t groups = 0;
  std::uint64_t group_members = 0;
};

// InfiniBand's linear table has an entry for every LID. IP sums the hosts of a leaf up in a prefix.
TableUse table_use(const Scenario& scenario, std::uint32_t chip) {
  const topology::SwitchRoutes& routes = scenario.routes.switches[chip];
  TableUse use{scenario.routes.attachments.size() + scenario.graph.switches.size()};
  if (scenario.format().has_mac_addresses) {
    const auto leads_to_host = [&](const topology::Port& port) {
      const topology::Cable& cable = scenario.graph.cables[port.cable];
      return cable.a.kind != cable.b.kind;
    };
    use.forwarding = routes.group_of_leaf.size() -
                     std::ranges::count(routes.group_of_leaf, topology::kNoRoute) +
                     std::ranges::count_if(scenario.graph.switches[chip].ports, leads_to_host);
  }
  for (const std::vector<std::uint16_t>& group : routes.groups) {
    if (group.size() < 2) continue;
    ++use.groups;
    use.group_members += group.size();
  }
  return use;
}

}  // namespace

void plan_stages(scenario::Keys& keys, SwitchConfig& config) {
  const Clock clock(config.clock);
  const auto cycles = static_cast<std::uint64_t>(clock.cycle_at(clock.round_up(config.latency)));
  const Stages usual = Stages().scaled_to(cycles);
  Stages open;  // those that are not given
  std::uint64_t given = 0;
  std::uint64_t rest = 0;
  std::string blamed;
  for (std::size_t stage = 0; stage < open.size(); ++stage) {
    if (!keys.given(stage_key(stage, "rate"))) keys.omit(stage_key(stage, "rate"));
    if (keys.given(stage_key(stage, "cycles"))) {
      blamed = stage_key(stage, "cycles");
      given += config.stages[stage].cycles;
      open[stage].cycles = 0;
    } else {
      keys.omit(stage_key(stage, "cycles"));
      rest += usual[stage].cycles;
    }
  }
  if (blamed.empty()) return;
  if (!keys.given("switch.latency") || keys.prevails(blamed, "switch.latency")) {
    config.latency = clock.time_of(static_cast<std::int64_t>(given + rest));
    if (config.latency > 1_ms) keys.fail(blamed, "the stages take over the limit of 1ms together");
    if (!keys.given("switch.latency")) keys.omit("switch.latency");
  } else if (given > cycles || (open.cycles() == 0 && given != cycles)) {
    keys.fail(blamed, fmt::format("the stages that are given take {}, but switch.latency is {} of "
                                  "{}; leave it out, and it is their sum",
                                  count_of(given, "cycle"), count_of(cycles, "cycle"),
                                  readable_time(clock.period())));
  } else {
    rest = cycles - given;
  }
  const Stages shared = open.scaled_to(rest);
  for (std::size_t stage = 0; stage < open.size(); ++stage) {
    if (open[stage].cycles > 0) config.stages[stage].cycles = shared[stage].cycles;
  }
}

// The default sizes are mostly assumed, so only a size that is given refuses a topology.
void check_tables(scenario::Keys& keys, const Scenario& scenario) {
  const TableSizes& sizes = scenario.settings.switches.tables;
  std::vector<TableUse> uses;
  uses.reserve(scenario.routes.switches.size());
  for (std::uint32_t chip = 0; chip < scenario.routes.switches.size(); ++chip)
    uses.push_back(table_use(scenario, chip));
  const auto check = [&](std::string_view key, std::uint64_t TableUse::*field, std::uint64_t size,
                         std::string_view what) {
    if (!keys.given(key)) keys.omit(key);
    const auto fullest = std::ranges::max_element(uses, {}, field);
    if (fullest == uses.end() || (*fullest).*field <= size) return;
    const std::string cause =
        fmt::format("{} needs {} {}, and its table has {}",
                    scenario.graph.switches[fullest - uses.begin()].name,
                    readable_count((*fullest).*field), what, readable_count(size));
    if (keys.given(key)) keys.fail(key, cause);
    keys.warn("topology.kind", fmt::format("{} ({}); this is an extrapolation", cause, key));
  };
  check("switch.tables.forwarding", &TableUse::forwarding, sizes.forwarding, "forwarding entries");
  check("switch.tables.groups", &TableUse::groups, sizes.groups, "port groups");
  check("switch.tables.group_members", &TableUse::group_members, sizes.group_members,
        "members of port groups");
}

}  // namespace weft::plan

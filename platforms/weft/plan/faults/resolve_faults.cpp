#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/plan/faults/fault_entry.h"
#include "weft/plan/faults/faults.h"
#include "weft/plan/record_list.h"

/// From the list of faults to a schedule for each cable.
namespace weft::plan {
namespace {

using FaultPart = FaultEntry::Part;

constexpr std::uint64_t kMaxChecks = 50'000'000;
constexpr std::uint64_t kMaxSpells = 1'000'000;

struct Entry {
  FaultEntry fields;
  std::vector<FaultPart> parts;
  Location place;
};

/// A time for which an entry holds.
struct Spell {
  Time from;
  Time until;
  std::size_t entry;
};

std::vector<Entry> read_entries(Resolver& resolver, const RecordList& list) {
  Scenario& scenario = resolver.scenario;
  if (list.records().size() * scenario.graph.cables.size() > kMaxChecks) {
    list.fail(resolver.document.where(scenario::kFaultsKey),
              "entries times cables is over the limit of " + readable_count(kMaxChecks));
  }
  FaultEntry fields;
  Parameters parameters;
  fields.declare(parameters);
  std::vector<Entry> entries;
  std::uint64_t spells = 0;
  for (const YamlNode& record : list.records()) {
    fields = {};
    const FaultEntry::Given given = list.read(record, parameters);
    scenario.lists[scenario::kFaultsKey].push_back(record_of(parameters, given));
    Entry& entry = entries.emplace_back(Entry{.place = list.where(record)});
    try {
      fields.complete(given);
      entry.parts =
          fields.parts(scenario.graph, given, scenario.seed() / "faults" / (entries.size() - 1));
    } catch (const ConfigError& error) {
      list.fail(entry.place, error.what());
    }
    entry.fields = fields;
    std::set<std::uint32_t> cables;
    for (const FaultPart part : entry.parts) {
      for (const std::uint32_t cable : cables_of(scenario.graph, part)) cables.insert(cable);
    }
    spells += cables.size() * fields.count;
    if (spells > kMaxSpells) {
      list.fail(entry.place, fmt::format("cables would fail more than the limit of {} times",
                                         readable_count(kMaxSpells)));
    }
    scenario.faults.listed.push_back({.at = fields.at,
                                      .state = fields.state,
                                      .target = fields.describe(scenario.graph, entry.parts),
                                      .cables = {cables.begin(), cables.end()},
                                      .harms_until = fields.at});
  }
  return entries;
}

/// An entry with the state up ends what earlier entries do to its parts, repeats included.
std::map<FaultPart, std::vector<Spell>> find_spells(const std::vector<Entry>& entries,
                                                    const RecordList& list) {
  std::map<FaultPart, std::map<Time, std::size_t>> repairs;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].fields.state != scenario::FaultState::Up) continue;
    for (const FaultPart part : entries[index].parts)
      repairs[part][entries[index].fields.at] = index;
  }
  std::map<FaultPart, std::vector<Spell>> spells;
  std::set<std::pair<FaultPart, Time>> used;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const FaultEntry& fields = entries[index].fields;
    if (fields.state == scenario::FaultState::Up) continue;
    for (const FaultPart part : entries[index].parts) {
      const auto repair = repairs[part].upper_bound(fields.at);
      const Time end = repair != repairs[part].end() ? repair->first : kNever;
      for (std::uint32_t turn = 0; turn < fields.count; ++turn) {
        const Time from = fields.at + turn * fields.every;
        const Time until = fields.duration == kNever ? kNever : from + fields.duration;
        if (end != kNever && until >= end) used.emplace(part, end);
        if (from < end) spells[part].push_back({from, std::min(until, end), index});
      }
    }
  }
  for (const Entry& entry : entries) {
    const auto is_used = [&](FaultPart part) { return used.contains({part, entry.fields.at}); };
    if (entry.fields.state == scenario::FaultState::Up &&
        std::ranges::none_of(entry.parts, is_used)) {
      list.fail(entry.place,
                "nothing that it names is faulty at that time; a link, a switch or a plane comes "
                "up by the kind of entry that took it down");
    }
  }
  return spells;
}

LinkSchedule schedule_of(const std::vector<Spell>& spells, const std::vector<Entry>& entries,
                         const LinkSchedule::Period& healthy) {
  std::map<Time, std::vector<std::pair<std::size_t, int>>> changes{{0_ps, {}}};
  for (const Spell& spell : spells) {
    changes[spell.from].emplace_back(spell.entry, 1);
    if (spell.until != kNever) changes[spell.until].emplace_back(spell.entry, -1);
  }
  std::vector<LinkSchedule::Period> periods;
  int downs = 0;
  std::multiset<Rate> rates{healthy.rate};
  std::multiset<double> losses{healthy.loss};
  const auto change = [](auto& values, auto value, int step) {
    step > 0 ? void(values.insert(value)) : void(values.erase(values.find(value)));
  };
  for (const auto& [time, steps] : changes) {
    for (const auto& [index, step] : steps) {
      const FaultEntry& fields = entries[index].fields;
      if (fields.state == scenario::FaultState::Slow) {
        change(rates, fields.slowed(healthy.rate), step);
      } else if (fields.state == scenario::FaultState::Corrupt) {
        change(losses, fields.loss, step);
      } else {
        downs += step;
      }
    }
    periods.push_back({time, downs == 0, *rates.begin(), *losses.rbegin()});
  }
  return LinkSchedule(std::move(periods));
}

// Switches have routed around what is down from the start, but a NIC has to find that out.
bool loses_packets(const Scenario& scenario, const std::vector<Entry>& entries) {
  const bool has_planes = std::ranges::any_of(
      scenario.graph.hosts, [](const topology::Node& host) { return host.ports.size() > 1; });
  return std::ranges::any_of(entries, [&](const Entry& entry) {
    const FaultEntry& fields = entry.fields;
    const bool stands = fields.state == scenario::FaultState::Down && fields.at == 0_ps &&
                        fields.duration == kNever && !has_planes;
    return fields.state != scenario::FaultState::Slow && !stands;
  });
}

/// Each names a GPU's link as a cable, by their place among all such.
std::vector<Entry> read_scale_up_entries(Resolver& resolver, const RecordList& list) {
  const std::uint32_t links = resolver.settings.server.links;
  FaultEntry fields;
  std::uint32_t gpu = 0;
  Parameters parameters;
  parameters.count("gpu", gpu, {0, resolver.scenario.hosts() - 1}, {});
  fields.declare_harm(parameters);
  std::vector<Entry> entries;
  std::uint64_t spells = 0;
  for (const YamlNode& record : list.records()) {
    fields = {};
    const FaultEntry::Given given = list.read(record, parameters);
    resolver.scenario.lists[list.key()].push_back(record_of(parameters, given));
    try {
      if (!given.contains("gpu")) throw ConfigError("an entry names a gpu");
      fields.complete(given);
      if (fields.cable >= links)
        throw ConfigError(
            fmt::format("cable counts from 0, and a GPU has {}", count_of(links, "link")));
      if ((spells += fields.count) > kMaxSpells)
        throw ConfigError(fmt::format("links would fail more than the limit of {} times",
                                      readable_count(kMaxSpells)));
    } catch (const ConfigError& error) {
      list.fail(list.where(record), error.what());
    }
    entries.push_back(
        {fields, {{FaultPart::Kind::Cable, gpu * links + fields.cable}}, list.where(record)});
  }
  return entries;
}

bool lists_any(const Resolver& resolver, std::string_view key) {
  const scenario::Document::Entry* const given = resolver.document.find(key);
  return given != nullptr &&
         (given->value.kind == YamlNode::Kind::Scalar || !given->value.children.empty());
}

void warn_of_idle_entries(Resolver& resolver, const std::vector<Entry>& entries) {
  Scenario& scenario = resolver.scenario;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const FaultEntry& fields = entries[index].fields;
    const auto is_unchanged = [&](std::uint32_t cable) {
      const Rate full = scenario.rate_of(scenario.graph.cables[cable]);
      return fields.slowed(full) == full;
    };
    if (fields.state == scenario::FaultState::Slow &&
        std::ranges::all_of(scenario.faults.listed[index].cables, is_unchanged)) {
      scenario.warnings.push_back(
          fmt::format("{}: the fault has no effect, because its links are no faster than {}",
                      entries[index].place.text(), format_rate(fields.rate)));
    }
  }
}

}  // namespace

// A link that is down loses every frame, and its ends replay until it is back.
void resolve_scale_up_faults(Resolver& resolver) {
  if (!lists_any(resolver, scenario::kServerFaultsKey))
    return resolver.omit(scenario::kServerFaultsKey);
  const scenario::ServerSettings& server = resolver.settings.server;
  const RecordList list(resolver.document, scenario::kServerFaultsKey,
                        "{gpu: 3, cable: 0, state: corrupt, loss: 1%}");
  const std::vector<Entry> entries = read_scale_up_entries(resolver, list);
  for (const auto& [part, spells] : find_spells(entries, list)) {
    std::vector<LinkSchedule::Period> periods =
        schedule_of(spells, entries, {0_ps, true, server.link_rate(), server.loss}).periods();
    for (LinkSchedule::Period& period : periods) {
      if (!std::exchange(period.is_up, true)) period.loss = 1;
    }
    if (periods.back().loss == 1)
      list.fail(entries[spells.back().entry].place,
                "the link never carries a frame again, which ends the job on a real scale-up "
                "fabric; say for how long it fails");
    resolver.scenario.faults.scale_up[{part.index / server.links, part.index % server.links}] =
        std::make_shared<LinkSchedule>(std::move(periods));
  }
}

void resolve_faults(Resolver& resolver) {
  Scenario& scenario = resolver.scenario;
  if (!lists_any(resolver, scenario::kFaultsKey)) {
    resolver.omit(scenario::kFaultsKey);
    return resolver.set_aside("recovery.", "there are no faults");
  }
  const RecordList list(resolver.document, scenario::kFaultsKey,
                        "{at: 20us, link: [leaf0, spine1], state: down}");
  const std::vector<Entry> entries = read_entries(resolver, list);
  FaultPlan& plan = scenario.faults;
  std::map<std::uint32_t, std::vector<Spell>> by_cable;
  for (const auto& [part, spells] : find_spells(entries, list)) {
    for (const std::uint32_t cable : cables_of(scenario.graph, part))
      by_cable[cable].insert(by_cable[cable].end(), spells.begin(), spells.end());
    for (const Spell& spell : spells) {
      Fault& fault = plan.listed[spell.entry];
      // A link that is down has been recovered from once routes go around it.
      const bool is_one_outage =
          fault.state == scenario::FaultState::Down && entries[spell.entry].fields.count == 1;
      if (!is_one_outage) fault.harms_until = std::max(fault.harms_until, spell.until);
    }
  }
  for (const auto& [index, spells] : by_cable) {
    const topology::Cable& cable = scenario.graph.cables[index];
    plan.schedules[index] = std::make_shared<LinkSchedule>(schedule_of(
        spells, entries, {0_ps, true, scenario.rate_of(cable), scenario.loss_of(cable)}));
  }
  plan.loses_packets = loses_packets(scenario, entries);
  warn_of_idle_entries(resolver, entries);
}

}  // namespace weft::plan

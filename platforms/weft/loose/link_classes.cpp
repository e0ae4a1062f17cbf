#include "weft/loose/link_classes.h"

#include "weft/loose/route.h"

namespace weft::loose {
namespace {

std::uint64_t odd_hash(std::string_view name, std::uint64_t number) {
  return (Seed{number} / name).value | 1;
}

}  // namespace

/// Moves amounts from switch to switch until they reach the leaf. share(amount, group, exit) is the
/// part that takes an exit.
template <class Amount, class Share>
void LinkClasses::spread(std::vector<std::pair<std::uint32_t, Amount>> front, std::uint32_t leaf,
                         Share share) {
  for (decltype(front) next; !front.empty(); front.swap(next), next.clear()) {
    for (const auto& [chip, amount] : front) {
      const std::uint16_t index = damage_ != nullptr
                                      ? damage_->table(chip).group_of_leaf[leaf]
                                      : scenario_.routes.switches[chip].group_of_leaf[leaf];
      if (index == topology::kNoRoute) continue;
      const Group& group = groups_[chip][index];
      for (const Exit& exit : group.exits) {
        if (place_[exit.to] == 0) {
          next.emplace_back(exit.to, Amount{});
          place_[exit.to] = static_cast<std::uint32_t>(next.size());
        }
        next[place_[exit.to] - 1].second += share(amount, group, exit);
      }
    }
    for (const auto& [chip, amount] : next) place_[chip] = 0;
  }
}

Rate LinkClasses::rate_of(std::uint32_t cable) const {
  const LinkSchedule::Period* const state = damage_ != nullptr ? damage_->state(cable) : nullptr;
  return state != nullptr ? state->rate : scenario_.rate_of(scenario_.graph.cables[cable]);
}

LinkClasses::LinkClasses(const plan::Scenario& scenario, const Damage* damage)
    : scenario_(scenario),
      damage_(damage),
      groups_(scenario.graph.switches.size()),
      place_(groups_.size()) {
  const topology::Graph& graph = scenario.graph;
  for (std::uint32_t chip = 0; chip < groups_.size(); ++chip) {
    for (const std::vector<std::uint16_t>& ports :
         damage != nullptr ? damage->table(chip).groups : scenario.routes.switches[chip].groups) {
      Group& group = groups_[chip].emplace_back();
      for (const std::uint16_t port : ports) {
        const topology::End end{topology::NodeKind::Switch, chip, port};
        const std::uint32_t link = link_from(graph, end);
        // A table weighs a slow port by how often it stands in the group.
        const Rate weight = scenario.settings.faults.weighted
                                ? scenario.rate_of(graph.cable_at(end))
                                : rate_of(link / 2);
        group.exits.push_back(
            {link, graph.peer(end).node, rate_of(link / 2), weight.bits_per_second});
        group.weight += weight.bits_per_second;
      }
    }
  }
  boost::unordered_flat_map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> classes;
  for (const std::uint64_t signature : signatures()) {
    std::uint32_t& link_class = class_of_link_.emplace_back(kNone);
    if (signature == 0) continue;
    const Rate rate = rate_of(static_cast<std::uint32_t>(class_of_link_.size() - 1) / 2);
    link_class = classes.try_emplace({signature, rate.bits_per_second}, size()).first->second;
    members_.resize(classes.size());
    ++members_[link_class];
  }
}

// Links get equal signatures if they carry equal shares of all traffic. Each pair of leaves sends a
// pseudo-random amount, and a hash replaces each fraction, so the sums are exact modulo 2^64.
std::vector<std::uint64_t> LinkClasses::signatures() {
  std::vector<std::uint64_t> sums(2 * scenario_.graph.cables.size());
  std::vector<std::pair<std::uint32_t, std::uint64_t>> leaves;
  for (std::uint32_t chip = 0; chip < groups_.size(); ++chip) {
    if (scenario_.routes.switches[chip].own_leaf != topology::kNoLeaf)
      leaves.emplace_back(chip, odd_hash("source", chip));
  }
  for (std::uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
    const std::uint64_t weight = odd_hash("destination", leaf);
    spread(leaves, leaf, [&](std::uint64_t amount, const Group& group, const Exit& exit) {
      const std::uint64_t part = amount * ((Seed{group.weight} / exit.weight).value | 1);
      sums[exit.link] += part * weight;
      return part;
    });
  }
  return sums;
}

const std::vector<LinkClasses::Load>& LinkClasses::loads(std::uint32_t start, std::uint32_t leaf) {
  const auto [entry, is_new] = known_.try_emplace({start, leaf});
  std::vector<Load>& loads = entry->second;
  if (!is_new) return loads;
  spread<double>({{start, 1.0}}, leaf, [&](double amount, const Group& group, const Exit& exit) {
    const double part =
        amount * static_cast<double>(exit.weight) / static_cast<double>(group.weight);
    const std::uint32_t link_class = class_of(exit.link);
    auto load = std::ranges::find(loads, link_class, &Load::link_class);
    if (load == loads.end()) load = loads.insert(load, {link_class});
    load->picos_a_byte += part * picos_a_byte(exit.rate) / members(link_class);
    return part;
  });
  return loads;
}

}  // namespace weft::loose

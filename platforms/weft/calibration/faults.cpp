#include "weft/calibration/faults.h"

#include <fmt/format.h>

namespace weft::calibration {
namespace {

Setup changed(Setup setup, std::initializer_list<std::string> assignments) {
  for (const std::string& assignment : assignments) setup.document.apply_option(assignment);
  return setup;
}

/// The same GPUs, servers and cables under TCP.
Setup on_sockets(Setup setup, const plan::Scenario& healthy) {
  for (const auto& [key, entry] : std::map(setup.document.entries())) {
    for (const char* section : {"switch.", "spine.", "nic.", "uet.", "cells.", "reduction."}) {
      if (key.starts_with(section)) setup.document.erase(key);
    }
  }
  setup.document.erase("workload.nccl.gpudirect");
  const bool has_rate = std::ranges::count(healthy.keys, "link.rate", &plan::ResolvedKey::key) > 0;
  if (has_rate) setup.document.apply_option("link.rate=" + format_rate(healthy.settings.link.rate));
  return changed(std::move(setup),
                 {"fabric=tcp", "gpu.chip=" + healthy.settings.software.gpu.chip});
}

/// Adds an entry to link.overrides that halves the rate of the first cable of a host.
Setup with_slow_cable(Setup setup, const plan::Scenario& healthy, std::uint32_t host) {
  const topology::Graph& graph = healthy.graph;
  const topology::Cable& cable = graph.cables[graph.hosts[host].ports.front().cable];
  YamlNode entry = parse_yaml(
      {"a fault", fmt::format("{{between: [a, b], rate: {}}}",
                              format_rate(Rate{healthy.rate_of(cable).bits_per_second / 2}))});
  entry.children[0].children[0].text = graph.node(cable.a).name;
  entry.children[0].children[1].text = graph.node(cable.b).name;
  const scenario::Document::Entry* const given = setup.document.find(scenario::kOverridesKey);
  YamlNode list = given != nullptr ? given->value : YamlNode{};
  list.kind = YamlNode::Kind::List;
  list.children.push_back(std::move(entry));
  setup.document.set(std::string(scenario::kOverridesKey), std::move(list));
  return setup;
}

}  // namespace

std::vector<FaultySetup> with_each_fault(const Setup& healthy, std::uint64_t largest_size) {
  const plan::Scenario scenario = healthy.at(largest_size);
  if (!crosses_fabric(scenario)) return {};
  const std::vector<std::uint32_t>& hosts = scenario.workload.collectives.front().hosts;
  std::vector<std::uint32_t> firsts;  // with a NIC, of each server
  for (const std::uint32_t host : hosts) {
    if (scenario.has_nic(host) && (firsts.empty() || !scenario.share_server(host, firsts.back())))
      firsts.push_back(host);
  }
  const std::uint32_t first = firsts.front();
  std::uint32_t nics = 0;
  for (std::uint32_t host = 0; host < scenario.hosts(); ++host)
    nics += scenario.share_server(host, first) && scenario.has_nic(host) ? 1 : 0;

  std::vector<FaultySetup> all;
  const auto add = [&](const Fault& fault, std::string form, Setup setup) {
    try {
      setup.at(largest_size);
    } catch (const InputError&) {
      return;  // this cluster cannot have the fault, as when its NIC has no Ethernet
    }
    all.push_back({&fault, std::move(form), std::move(setup)});
  };
  const auto with_nics = [](const Setup& setup, std::uint32_t count) {
    return changed(setup, {fmt::format("server.nics={}", count)});
  };

  if (scenario.settings.software.nccl.gpudirect) {
    add(kGpuDirectOff, "data goes through host memory",
        changed(healthy, {"workload.nccl.gpudirect=false"}));
  }
  // NCCL keeps the channels that every server can have, so one server's loss is that of all.
  for (const std::uint32_t left : std::set{nics - 1, nics / 2}) {
    if (left > 0 && left < nics)
      add(kNicMissing, fmt::format("a server uses {} of {}", left, nics), with_nics(healthy, left));
  }
  // A tree loads its root, its inner nodes and its leaves differently.
  for (const std::size_t server : std::set<std::size_t>{0, 1, firsts.size() - 1}) {
    if (server == 0 || firsts.size() > 2)
      add(kHalfRateLink, "one host's cable", with_slow_cable(healthy, scenario, firsts[server]));
  }
  add(kHalfRateLink, "every cable",
      changed(healthy,
              {"link.rate=" + format_rate(Rate{scenario.settings.link.rate.bits_per_second / 2})}));
  if (scenario.transport().runs_on_cores) return all;

  const Setup sockets = on_sockets(healthy, scenario);
  add(kSockets, "over Ethernet of the same rate", sockets);
  if (sockets.at(0).settings.nic_chip != scenario.settings.nic_chip)
    add(kSockets, "over the same NICs",
        changed(sockets, {"nic.chip=" + scenario.settings.nic_chip}));
  add(kSockets, "with one thread for each GPU, as NCCL has them by default",
      changed(sockets, {"host.cores=1"}));
  if (nics > 1) add(kSockets, "over one NIC of each server", with_nics(sockets, 1));
  return all;
}

}  // namespace weft::calibration

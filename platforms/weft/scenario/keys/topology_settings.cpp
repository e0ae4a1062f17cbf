#include "weft/scenario/keys/topology_settings.h"

#include "weft/scenario/declarations.h"

namespace weft::scenario {
namespace {

void declare_sites(Parameters& parameters, SiteSettings& sites) {
  parameters.count("topology.sites", sites.count, {1, 2},
                   "With 2, each site is a tree of half the hosts, and cables join their tops");
  parameters.length("topology.site_distance", sites.millimetres, {0, 20'000'000'000},
                    "The length of the fibre between the sites");
  parameters
      .count("topology.site_cables", sites.cables, {1, topology::kMaxCables},
             "Cables between the sites, in each plane")
      .derived("one for each switch of a site's top tier");
  parameters.rate("topology.site_rate", sites.rate, "The rate of each cable between the sites")
      .derived("link.rate");
}

}  // namespace

void TopologySettings::declare(Parameters& parameters) {
  static constexpr std::string_view kRules[] = {"up-down", "shortest"};
  parameters
      .name("topology.kind", kind_name, names_of(topology::kinds()), "The shape of the fabric")
      .derived("file or graph, if topology.file or topology.switches is given");
  declare_path(parameters, "topology.file", file,
               "ibnetdiscover output, or a Slurm, htsim, ns-3 or SimAI topology");
  parameters
      .add({.key = "topology.name",
            .unit = "name",
            .range = "one in the file",
            .meaning = "Which topology of Slurm's topology.yaml to read",
            .read = [this](std::string_view text) { name = text; },
            .value = [this] { return Parameter::Value(name); }})
      .derived("the cluster_default, or else the first");
  declare_shape(parameters, shape);
  parameters.flag("topology.detours", takes_detours,
                  "Adaptive routing on a dragonfly may go by way of a third group");
  declare_sites(parameters, sites);
  declare_list(parameters, kSwitchesKey, "name, hosts",
               "The switches of a graph, each with so many hosts");
  declare_list(parameters, kCablesKey, "between, count, rate, latency, length, medium, loss",
               "The cables between the switches of a graph");
  parameters
      .choice("topology.routes", routes, kRules,
              "The paths that packets may take; up-down cannot deadlock on any graph")
      .derived("shortest on Ethernet, between sites and on a dragonfly; or else up-down");
  media.declare(parameters);
}

}  // namespace weft::scenario

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "support/files.h"
#include "topology/graphs.h"
#include "topology/mutations.h"
#include "weft/core/text.h"
#include "weft/topology/readers/readers.h"
#include "weft/topology/readers/slurm/slurm_file.h"
#include "weft/topology/routing/routes.h"

/// The readers of ns-3's, SimAI's and Slurm's topologies.
namespace weft::topology::cluster_files {
namespace {

using boost::replace_all_copy;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// The switches have the lowest ids, and two cables between them.
const std::string kNs3 = R"(5 2 5
0 1
2 0 147Gbps 0.000025ms 0
3 0 400Gb/s 500ns 0.001
4 1 50GBps 1us 0.000000
0 1 100Gbps 2us 0
0 1 100Gbps 2us 0
)";

/// Two servers: one around an NVSwitch, and one with a direct link.
const std::string kSimAi = R"(7 2 1 2 8 H20
4 5 6
0 4 2880Gbps 25ns 0
1 4 2880Gbps 25ns 0
2 3 2400Gbps 30ns 0
0 5 400Gbps 1us 0
1 6 400Gbps 1us 0
2 5 400Gbps 1us 0
3 6 400Gbps 1us 0
5 6 800Gbps 1us 0
)";

const std::string kTree = R"(SwitchName=top Switches=row[0-1],lone
SwitchName=row0 Nodes=gpu[08-10],login LinkSpeed=400
SwitchName=row1 Nodes=r[1-2]n[1,3]
SwitchName=lone Nodes=store
)";

const std::string kBlocks = R"(BlockName=a Nodes=n[1-3]
BlockName=b Nodes=n4,n5
BlockSizes=2,4
)";

Reading read(const std::string& text, const Assumptions& assumptions = {}) {
  return read_topology(TextFile("f", text), assumptions);
}

/// Everything that the graph holds, or the error.
std::string outcome(const std::string& text) {
  try {
    const Graph graph = read(text).graph;
    expect_well_formed(graph);
    std::string lines;
    for (const Cable& cable : graph.cables) {
      lines += fmt::format("{} {} {} {} {}\n", graph.node(cable.a).name, graph.node(cable.b).name,
                           cable.rate.value_or(Rate{}).bits_per_second / 1'000'000'000,
                           cable.latency.value_or(0_ps).count(), cable.loss.value_or(0));
    }
    return lines + fmt::format("{} {}", graph.host_ids, graph.scale_up.server_of_host);
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string edited(const std::string& text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  return replace_all_copy(text, from, to);
}

std::size_t cables_between(const Graph& graph, const std::string& lower, const std::string& upper) {
  return std::ranges::count_if(graph.cables, [&](const Cable& cable) {
    return graph.node(cable.a).name == lower && graph.node(cable.b).name == upper;
  });
}

TEST(Ns3, GivesExactCablesAndTheFilesIds) {
  EXPECT_EQ(outcome(kNs3),
            "host0 switch0 147 25000 0\nhost1 switch0 400 500000 0.001\n"
            "host2 switch1 400 1000000 0\nswitch0 switch1 100 2000000 0\n"
            "switch0 switch1 100 2000000 0\n[2, 3, 4] []");
  EXPECT_EQ(outcome(edited(kNs3, "Gbps ", "Gbps\n")), outcome(kNs3));
  EXPECT_EQ(outcome("2 0 1\n\n0 1 1Gbps 1ns 0"), "host0 host1 1 1000 0\n[0, 1] []");
  EXPECT_THAT(read(kNs3).warnings, IsEmpty());
  EXPECT_THAT(read(kNs3 + "First line: counts\n").warnings,
              ElementsAre(StartsWith("f:8: ignored")));
  EXPECT_THAT(read("My cluster\n" + kNs3).warnings, ElementsAre(StartsWith("f:1: ignored")));
  EXPECT_THAT(read(edited(kNs3, "5 2 5", "7 2 5")).notes, Contains(HasSubstr("skipped 2 nodes")));
}

TEST(SimAi, NvSwitchesAndDirectLinksMakeServers) {
  const Graph graph = read(kSimAi).graph;
  EXPECT_EQ(graph.switches.size(), 2U);
  EXPECT_EQ(graph.cables.size(), 5U);
  EXPECT_THAT(graph.host_ids, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(graph.scale_up.server_of_host, ElementsAre(0, 0, 1, 1));
  EXPECT_EQ(graph.scale_up.rate, 2400_Gbps);
  EXPECT_EQ(graph.scale_up.latency, 50_ns);
  EXPECT_THAT(read(edited(kSimAi, "7 2 1", "7 4 1")).warnings,
              ElementsAre(HasSubstr("announces 4 GPUs to a server")));
}

TEST(Slurm, HostListsExpand) {
  EXPECT_THAT(expand_host_list("g[08-10,7],r[1-2]n[1,3].x,,z", 9),
              ElementsAre("g08", "g09", "g10", "g7", "r1n1.x", "r1n3.x", "r2n1.x", "r2n3.x", "z"));
}

TEST(Slurm, UplinksFollowTheAssumptions) {
  const Graph full = read(kTree, {.gpus_per_node = 8}).graph;
  EXPECT_EQ(full.hosts.size(), 72U);
  EXPECT_EQ(cables_between(full, "row0", "top"), 32U);
  EXPECT_THAT(full.scale_up.server_of_host, IsEmpty());
  const Graph thin = read(kTree, {.gpus_per_node = 8, .oversubscription = 3}).graph;
  EXPECT_EQ(cables_between(thin, "row0", "top"), 11U);
  const Graph shared = read(kTree + "SwitchName=other Switches=row[0-1]\n").graph;
  EXPECT_EQ(cables_between(shared, "row1", "other"), 2U);
  EXPECT_THAT(read(kBlocks, {.gpus_per_node = 2}).graph.scale_up.server_of_host,
              ElementsAre(0, 0, 0, 0, 0, 0, 1, 1, 1, 1));
  EXPECT_EQ(outcome(edited(edited(kTree, ",login", ",\\\n  login"), " Nodes=r", "\\\n  Nodes = r")),
            outcome(kTree));
}

TEST(Slurm, ALayerDrawnAsOneSwitchIsSplitWhereItMust) {
  std::string text = "SwitchName=core Switches=pod[0-1]\n";
  text += "SwitchName=pod0 Switches=l[0-9]\nSwitchName=pod1 Switches=l[10-19]\n";
  for (int leaf = 0; leaf < 20; ++leaf)
    text += fmt::format("SwitchName=l{0} Nodes=n{0}-[1-256]\n", leaf);
  const Graph graph = read(text).graph;
  expect_well_formed(graph);
  EXPECT_EQ(graph.switches.size(), 20U + 3 * 2);
  EXPECT_EQ(cables_between(graph, "l3", "pod0/1"), 128U);
  EXPECT_EQ(cables_between(graph, "pod1/0", "core/1"), 640U);
}

TEST(ClusterFiles, BadOnesAreRefusedWithLineAndCause) {
  std::string crowded = "2 0 17\n";
  for (int link = 0; link < 17; ++link) crowded += "0 1 1Gbps 1us 0\n";
  const std::tuple<std::string, int, std::string> refusals[] = {
      {edited(kNs3, "5 2 5", "5 2 6"), 1, "announces 6 links and holds 5"},
      {edited(kNs3, "5 2 5", "99999999999 2 5"), 1, "the limit is 262,144"},
      {edited(kNs3, "5 2 5", "5 2 99999999999"), 1, "the limit is 4,194,304"},
      {edited(kNs3, "5 2 5", "2 2 5"), 1, "leave no host"},
      {edited(kNs3, "\n0 1\n", "\n1 1\n"), 2, "listed twice"},
      {edited(kNs3, "4 1 50", "5 1 50"), 5, "ids of 5 nodes end at 4"},
      {edited(kNs3, "4 1 50", "1 1 50"), 5, "to itself"},
      {edited(kNs3, "147Gbps", "147"), 3, "a link's rate"},
      {edited(kNs3, "500ns", "0ns"), 4, "above 0"},
      {edited(kNs3, "0.001", "2"), 4, "at most 1"},
      {crowded, 18, "more than 16 links"},
      {"2\n0 2 3 100 5000 2.0\n", 2, "flow file"},
      {edited(kSimAi, "4 5 6", "5 4 6"), 10, "NVSwitches come first"},
      {edited(kSimAi, "3 6 400", "2 6 400"), 1, "GPU 3 has no link to a network switch"},
      {edited(kTree, ",lone", ",gone"), 1, "no line defines the switch 'gone'"},
      {edited(kTree, "Nodes=store", "Switches=top"), 1, "top under lone under top"},
      {edited(kTree, "=lone", "=ROW1"), 4, "defined twice"},
      {edited(kTree, "LinkSpeed", "Speed"), 2, "unknown key 'Speed'"},
      {edited(kTree, "LinkSpeed", "Switches"), 2, "without Nodes"},
      {edited(kTree, "08-10", "10-08"), 2, "backwards"},
      {edited(kTree, "08-10]", "08-10"), 2, "do not match"},
      {edited(kTree, "08-10", "0-99999999999"), 2, "limit"},
      {edited(kTree, "[1-2]n[1,3]", "[1-9999]n[1-9999]"), 3, "limit"},
      {edited(kTree, "08-10", "1-3000"), 2, "6,002 ports"},
      {kTree + kBlocks, 5, "not both"},
      {edited(kBlocks, "n4", "n3"), 2, "'n3' is in two blocks"},
      {"#BlockName=a Nodes=n1\nBlockSizes=1\n", 1, "no nodes"},
      {"Include racks.conf\n", 1, "cannot read racks.conf"},
      {"RingName=r Nodes=n[1-4]\n", 1, "a ring"}};
  for (const auto& [text, line, cause] : refusals) {
    EXPECT_THAT(outcome(text), StartsWith(fmt::format("f:{}: ", line))) << cause;
    EXPECT_THAT(outcome(text), HasSubstr(cause));
  }
}

TEST(ClusterFiles, OrdinaryVariationsReadAsTheCleanFile) {
  for (const std::string& text : {edited(kNs3, "50GB", "400Gb"), kSimAi, kTree, kBlocks}) {
    const std::string clean = outcome(text);
    ASSERT_THAT(clean, StartsWith("host0 "));
    for (const std::string& variant :
         {edited(text, "\n", "\r\n"), edited(text, " ", "\t"), edited(text, " ", "   "),
          edited(text, "\n", " \n\n  "), "# a = b\n" + edited(text, "\n", "\n# 1 2 3\n"),
          edited(text, "\n", " # it's \"new\" \\\n"), "\xef\xbb\xbf" + text,
          std::string(trim(text)), lower_case(text)}) {
      EXPECT_EQ(outcome(variant), clean) << variant;
    }
  }
}

TEST(ClusterFiles, GeneratedLinkListsReadBack) {
  RandomStream random(Seed{1});
  for (int round = 0; round < 200; ++round) {
    const Graph graph = random_graph(random);
    const std::size_t hosts = graph.hosts.size();
    const std::size_t switches = graph.switches.size();
    const bool is_simai = round % 2 == 1;
    const std::size_t gpus = 1 + below(random, 4);
    const std::size_t servers = is_simai ? ceil_div(hosts, gpus) : 0;
    const std::size_t nodes = hosts + servers + switches;
    std::string text = is_simai ? fmt::format("{} {} {} {} {} A100\n", nodes, gpus, servers,
                                              switches, graph.cables.size() + hosts)
                                : fmt::format("{} {} {}\n", nodes, switches, graph.cables.size());
    for (std::size_t id = hosts; id < nodes; ++id) text += fmt::format("{} ", id);
    for (std::size_t host = 0; is_simai && host < hosts; ++host)
      text += fmt::format("\n{} {} 900Gbps 25ns 0", host, hosts + host / gpus);
    const auto id = [&](const End& end) {
      return end.node + (end.kind == NodeKind::Switch ? hosts + servers : 0);
    };
    for (std::size_t index = 0; index < graph.cables.size(); ++index) {
      const Cable& cable = graph.cables[index];
      text += fmt::format("\n{} {} {}Gbps 1us 0", id(cable.a), id(cable.b), index + 1);
    }
    const Graph copy = read(text).graph;
    ASSERT_EQ(copy.cables.size(), graph.cables.size());
    for (std::size_t index = 0; index < graph.cables.size(); ++index) {
      EXPECT_EQ(copy.cables[index].a, graph.cables[index].a);
      EXPECT_EQ(copy.cables[index].b, graph.cables[index].b);
      EXPECT_EQ(copy.cables[index].rate, Rate{(index + 1) * 1'000'000'000});
    }
    for (std::size_t host = 0; is_simai && host < hosts; ++host)
      EXPECT_EQ(copy.scale_up.server_of_host.at(host), host / gpus);
  }
}

TEST(ClusterFiles, GeneratedSlurmTreesHaveAnUplinkForEachHostBelow) {
  RandomStream random(Seed{2});
  for (int round = 0; round < 200; ++round) {
    const std::uint32_t gpus = 1 + below(random, 4);
    std::vector<std::uint32_t> under_pod(1 + below(random, 4));
    std::string text = fmt::format("SwitchName=core Switches=pod[0-{}]\n", under_pod.size() - 1);
    for (std::size_t pod = 0; pod < under_pod.size(); ++pod) {
      const std::uint32_t leaves = 1 + below(random, 4);
      text += fmt::format("SwitchName=pod{0} Switches=l{0}.[1-{1}]\n", pod, leaves);
      for (std::uint32_t leaf = 1; leaf <= leaves; ++leaf) {
        const std::uint32_t nodes = 1 + below(random, 12);
        text += fmt::format("SwitchName=l{0}.{1} Nodes=n{0}-{1}-[01-{2:02}]\n", pod, leaf, nodes);
        under_pod[pod] += nodes * gpus;
      }
    }
    const Graph graph = read(text, {.gpus_per_node = gpus}).graph;
    EXPECT_EQ(graph.cables.size(), 3 * graph.hosts.size());
    for (std::size_t pod = 0; pod < under_pod.size(); ++pod)
      EXPECT_EQ(cables_between(graph, fmt::format("pod{}", pod), "core"), under_pod[pod]);
  }
}

TEST(ClusterFiles, MutationsGiveAnErrorOrAGraphThatRoutes) {
  const std::string texts[] = {kNs3, kSimAi, kTree, kBlocks};
  constexpr std::string_view kLetters = "\"[],\\#=-. \n\n01259e\x1b\xff";
  RandomStream random(Seed{3});
  int accepted = 0;
  for (int round = 0; round < 8000; ++round) {
    std::string text = texts[round % 4];
    for (int edits = 0; edits <= round % 3 && !text.empty(); ++edits)
      Mutation{kLetters, 30, 20}.apply(text, random);
    if (expect_an_error_or_a_graph_that_routes(text)) ++accepted;
  }
  EXPECT_GT(accepted, 500);
}

TEST(ClusterFiles, SamplesHaveTheirKnownSizes) {
  WEFT_SKIP_WITHOUT_SAMPLES();
  const auto sample = [](const std::string& name) {
    return test::read_file(test::shared_path("samples/" + name));
  };
  const std::tuple<std::string, std::size_t, std::string> hosts_and_counts[] = {
      {"simai-topology/Rail_Opti_SingleToR_16g_8gps_200Gbps_H20", 16,
       "34 nodes (16 GPUs, 2 NVSwitches and 16 switches) and 96 links"},
      {"simai-topology/Rail_Opti_SingleToR_64gpu_8gps_200Gbps_H20", 8,
       "81 nodes (8 GPUs, 1 NVSwitch and 72 switches) and 528 links"},
      {"simai-topology/Spectrum-X_128g_8gps_400Gbps_A100", 128,
       "216 nodes (128 GPUs, 16 NVSwitches and 72 switches) and 768 links"},
      {"slurm-topology/tree_3level.conf", 96, "96 nodes and 19 switches"},
      {"slurm-topology/block_12x8.conf", 96, "12 blocks of 8"},
      {"slurm-topology/block_4x18.conf", 72, "4 blocks of 18"}};
  for (const auto& [name, hosts, counts] : hosts_and_counts) {
    const Reading reading = read(sample(name));
    EXPECT_EQ(reading.graph.hosts.size(), hosts);
    EXPECT_THAT(reading.notes, Contains(HasSubstr(counts)));
    EXPECT_THAT(reading.warnings, IsEmpty());
  }
  EXPECT_THAT(outcome(sample("slurm-topology/tree_guid_names.conf")), HasSubstr("not a tree"));
  EXPECT_THAT(outcome(sample("slurm-topology/block_all_commented.conf")), HasSubstr("no nodes"));
}

}  // namespace
}  // namespace weft::topology::cluster_files

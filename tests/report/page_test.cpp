#include "weft/report/html/page.h"

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <map>
#include <protozero/pbf_reader.hpp>
#include <random>

#include "plan/load.h"
#include "support/files.h"
#include "weft/report/html/load_map.h"
#include "weft/report/html/page_data.h"
#include "weft/report/perfetto.h"
#include "weft/report/whole_file.h"

namespace weft::report {
namespace {

namespace json = boost::json;
using plan::kStar;
using plan::load;
using results::Recording;
using results::Results;

TEST(Page, AnyBytesStayInsideTheData) {
  std::mt19937 random(1);
  const std::string pieces[] = {"</script>",
                                "<!--",
                                "\"",
                                "\\",
                                "\n",
                                "\xff",
                                "\xc3",
                                "\xe2\x80\xa8",
                                "\xed\xa0\x80",
                                "\xc3\xa9",
                                std::string(1, '\0'),
                                std::string(999, 'a')};
  for (int round = 0; round < 200; ++round) {
    std::string name;
    while (random() % 12 != 0) name += pieces[random() % std::size(pieces)];
    std::string data = html_page({{name, name}, {"odd", NAN}}).substr(page_before_data().size());
    data.resize(data.size() - page_after_data().size());
    EXPECT_EQ(data.find('<'), std::string::npos);
    EXPECT_TRUE(json::parse(data).at("odd").is_null());  // the parser also checks the UTF-8
  }
}

TEST(Page, ManyFlowsBecomeQuantiles) {
  Results results;
  for (int flow = 1; flow <= 100'000; ++flow) results.flows.push_back({0, 1, 8, 0_ps, flow * 1_ns});
  results.flows.resize(200'000);  // half never finish
  EXPECT_EQ(completion_curve(results, 2).at("points"),
            json::parse("[[1.0, 5e-6], [5e4, 0.25], [99e3, 0.495], [999e2, 0.4995],"
                        " [9999e1, 0.49995], [99999.0, 0.5], [1e5, 0.5]]"));
  const plan::Scenario scenario = load(kStar);
  EXPECT_LT(run_page(scenario, results).size() - html_page({}).size(), 50'000U);
  EXPECT_LT(serialize(sketch(results)).size(), 4'000U);
}

TEST(Page, TheLastStepMayBeShort) {
  const Recording recording{.step = 10_ns, .end = 25_ns};
  EXPECT_THAT(per_nanosecond(recording, {10, 30, 20}), testing::ElementsAre(1, 3, 4));
  EXPECT_THAT(per_nanosecond(recording, {10, 30, 20}, 2), testing::ElementsAre(2, 4));
}

TEST(LoadMap, MergingKeepsEveryCableAndTheHottestPort) {
  for (const std::string shape :
       {"fat-tree, hosts: 1024, radix: 16", "fat-tree, hosts: 70, planes: 4", "star, hosts: 5",
        "rail, hosts: 64, sites: 2", "dragonfly, hosts: 160, groups: 40", "direct, planes: 2"}) {
    SCOPED_TRACE(shape);
    const plan::Scenario scenario =
        load("weft: 1\ntopology: {kind: " + shape + "}\nworkload: {kind: permutation, size: 8}\n");
    const topology::Graph& graph = scenario.graph;
    Recording recording{.loads = std::vector<Recording::Load>(2 * graph.cables.size(), {0.25})};
    recording.loads.back().busy = 1;
    const json::object map = load_map(scenario, {.recording = recording});

    EXPECT_LE(map.at("marks").as_array().size(), 128 + 64 * (map.at("rows").as_array().size() - 1));
    const json::array& lines = map.at("lines").at("items").as_array();
    std::size_t cables = 0;
    for (const json::value& line : lines) cables += line.at("cables").as_uint64();
    EXPECT_EQ(cables, graph.cables.size());
    const topology::Cable& hot = graph.cables.back();
    EXPECT_EQ(lines.front().at("busy"),
              (json::array{1.0, graph.port_name(hot.b) + " to " + graph.node(hot.a).name}));
  }
}

/// Each track's begins and ends, as times in ns; an end is negative. The numbers are Perfetto's.
std::map<std::uint64_t, std::vector<std::int64_t>> slices_of(const std::string& trace) {
  std::map<std::uint64_t, std::vector<std::int64_t>> tracks;
  for (protozero::pbf_reader file(trace); file.next(1);) {
    const protozero::data_view packet = file.get_view();
    protozero::pbf_reader time(packet);
    protozero::pbf_reader event(packet);
    if (!time.next(8) || !event.next(11)) continue;
    protozero::pbf_reader type = event.get_message();
    protozero::pbf_reader track = type;
    if (!type.next(9) || !track.next(11)) continue;
    if (const int kind = type.get_enum(); kind <= 2)
      tracks[track.get_uint64()].push_back(kind == 1 ? time.get_int64() : -time.get_int64());
  }
  return tracks;
}

TEST(Trace, OverlappingSpansTakeSeparateTracks) {
  using enum Recording::Span::Kind;
  const Recording recording{.end = 90_ns,
                            .spans = {{0, Send, 1, 8, 10_ns, 30_ns},
                                      {0, Send, 2, 8, 20_ns, 50_ns},
                                      {0, Send, 3, 8, 30_ns, 40_ns},
                                      {0, Compute, 0, 0, 60_ns, 70_ns},
                                      {1, Send, 0, 8, 80_ns, 90_ns}}};
  std::vector<std::vector<std::int64_t>> tracks;
  for (const auto& track : slices_of(perfetto_trace(load(kStar), {.recording = recording})))
    tracks.push_back(track.second);
  EXPECT_EQ(tracks,
            (decltype(tracks){{0, -90}, {10, -30, 30, -40}, {20, -50}, {60, -70}, {80, -90}}));
}

TEST(WholeFile, IsRefusedEarlyAndAppearsLate) {
  const test::ScratchFolder folder;
  EXPECT_THROW(WholeFile("--trace", folder.path()), InputError);
  EXPECT_THROW(WholeFile("--trace", folder.path() / "absent/file"), InputError);
  EXPECT_THROW(WholeFile("--trace", folder.path() / std::string(300, 'a')), InputError);
  const WholeFile file("--trace", folder.path() / "file");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  file.write("first");
  std::filesystem::create_symlink("file", folder.path() / "link");
  WholeFile("--trace", folder.path() / "link").write("second");
  EXPECT_EQ(test::read_file(folder.path() / "file"), "second");
}

}  // namespace
}  // namespace weft::report

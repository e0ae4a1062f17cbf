#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "end_to_end/program.h"
#include "support/files.h"
#include "weft/core/random.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

/// The example's files, which a test may edit.
class Sonic : public testing::Test {
 protected:
  static std::string example(const std::string& name) {
    return read_file(source_path("platforms/examples/" + name));
  }

  Outcome command(const std::string& name, const Words& settings = {}) const {
    folder_.write("sonic-config_db.json", tables_);
    folder_.write("sonic-pg_profile_lookup.ini", lookup_);
    Words arguments{name, folder_.write("s.yaml", example("sonic.yaml"))};
    if (name == "run") arguments = arguments + Words{"--out", folder_.path() / "out"};
    for (const std::string& setting : settings) arguments = arguments + Words{"--set", setting};
    return weft(arguments);
  }

  std::string report(const Words& settings = {}) const {
    const Outcome outcome = command("check", settings);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return std::regex_replace(outcome.err + outcome.out, std::regex("\\s+"), " ");
  }

  /// In bytes, with nothing to slow the senders.
  double peak(const Words& settings) const {
    command("run", settings + Words{"nic.congestion=none",
                                    "link.overrides=[{between: [host0, '*'], rate: 50G}]"});
    return most_of("buffer_watermark", folder_.path() / "out");
  }

  void edit(const std::string& from, const std::string& to) {
    ASSERT_THAT(tables_, HasSubstr(from));
    boost::replace_all(tables_, from, to);
  }

  std::string tables_ = example("sonic-config_db.json");
  std::string lookup_ = example("sonic-pg_profile_lookup.ini");
  ScratchFolder folder_;
};

// Each group also has its reserve, and what was on its way when it paused.
TEST_F(Sonic, LosslessGroupsSettleAtTheDynamicThreshold) {
  for (const int senders : {1, 2, 3}) {
    const double shared = 0.5 * senders * 12e6 / (1 + 0.5 * senders);
    EXPECT_NEAR(peak({fmt::format("workload.senders={}", senders)}) - shared,
                senders * (20'000 + 60'000), senders * 60'000);
  }
}

TEST_F(Sonic, AProfileWithDynamicHeadroomKeepsItsThreshold) {
  edit(R"("BUFFER_PROFILE": {)",
       R"("BUFFER_PROFILE": {"own": {"headroom_type": "dynamic", "dynamic_th": "-2"},)");
  edit(R"("BUFFER_PG": {)",
       R"("BUFFER_PG": {"Ethernet0,Ethernet8,Ethernet16,Ethernet24|3-4": {"profile": "own"},)");
  EXPECT_THAT(report(), HasSubstr("switch.alpha 0.25"));
}

TEST_F(Sonic, ALossyQueueSettlesInItsOwnPool) {
  EXPECT_NEAR(peak({"nic.priority=0"}), 2 * 6e6 / (1 + 2), 30'000);
}

TEST_F(Sonic, SharedHeadroomThatIsTooSmallIsReportedAndDrops) {
  edit(R"("size": "12000000")", R"("size": "12000000", "xoff": "10000")");
  EXPECT_THAT(report(), HasSubstr("the shared headroom is 9.766 KiB"));
  peak({"nic.timeout=200us"});
  EXPECT_GT(most_of("IF_IN_DISCARDS", folder_.path() / "out"), 0);
}

TEST_F(Sonic, CheckSaysWhatItReadAndWhetherTheHeadroomIsEnough) {
  const std::string said = report();
  for (const char* part :
       {"gave BUFFER_PG, BUFFER_POOL", "ignored in switch.config: DEVICE_METADATA",
        "the headroom is enough for every cable", "link.ets_weights 0:10,1:10,2:10,3:30",
        "link.strict_priorities 6", "switch.ecn_probability 0.2", "switch.alpha 0.5", "400 Gb/s"})
    EXPECT_THAT(said, HasSubstr(part));
  // A kilometre holds 500 kB there and back.
  EXPECT_THAT(report({"link.overrides=[{between: [host2, '*'], length: 1km}]"}),
              HasSubstr("too little headroom for the cables of 1 port"));
  edit("40m", "300m");
  EXPECT_THAT(report(), HasSubstr("no lossless profile is given for 400Gb/s over 300m"));
}

TEST_F(Sonic, TheScenariosOwnKeysWin) {
  EXPECT_THAT(report({"switch.alpha=4"}), HasSubstr("switch.alpha 4 --set"));
}

TEST_F(Sonic, OlderReferencesAndWindowsFilesReadTheSame) {
  const std::string clean = report();
  edit(R"("profile": "lossy_out")", R"("profile": "[BUFFER_PROFILE|lossy_out]")");
  edit(R"("400000")", "400000");
  for (std::string* text : {&tables_, &lookup_})
    *text = "\xef\xbb\xbf" + boost::replace_all_copy(*text, "\n", "\r\n");
  EXPECT_EQ(report(), clean);
}

TEST_F(Sonic, DamageIsNamedWithItsLine) {
  const std::string clean = tables_;
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"12000000", "12 MB", "size: '12 MB' is not a whole number"},
      {R"("dynamic_th": "1")", R"("dynamic_th": "9")", "from -8 to 7"},
      {R"("scheduler": "heavy")", R"("scheduler": "haevy")", "has no 'haevy'"},
      {"|6", "|six", "is not a port and its queues"},
      {"STRICT", "FIFO", "expected DWRR, WRR or STRICT"},
      {"40m", "long", "long"}};
  for (const auto& [from, to, cause] : cases) {
    tables_ = clean;
    edit(from, to);
    const auto line = 1 + std::ranges::count(clean.substr(0, clean.find(from)), '\n');
    EXPECT_THAT(command("check").err,
                testing::AllOf(HasSubstr(fmt::format("db.json:{}: ", line)), HasSubstr(cause)));
  }
  tables_ = clean;
  edit("12000000", "999000000");
  EXPECT_THAT(command("check").err, HasSubstr("the pools take"));
  tables_ = clean;
  lookup_ += "400000 300m 1 2\n";
  EXPECT_THAT(command("check").err, HasSubstr("lookup.ini:4: expected"));
  lookup_ = "{% set default_cable = '5m' %}\n";
  EXPECT_THAT(command("check").err, HasSubstr("Jinja template"));
}

TEST_F(Sonic, FilesThatAreCutShortOrTooLargeAreRefused) {
  const std::string clean = tables_;
  RandomStream random(Seed{20});
  for (int trial = 0; trial < 20; ++trial) {
    tables_ = clean.substr(0, random.below(clean.size() - 2));
    const Outcome outcome = command("check");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("db.json:"));
  }
  tables_ = clean + std::string(std::size_t{16} << 20, ' ');
  EXPECT_THAT(command("check").err, HasSubstr("16 MiB"));
  tables_ = "{\"PORT\": " + std::string(100'000, '[');
  EXPECT_THAT(command("check").err, HasSubstr("nested deeper"));
}

}  // namespace
}  // namespace weft::test

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <cmath>
#include <csignal>
#include <fstream>
#include <sstream>
#include <utility>

#include "end_to_end/program.h"
#include "support/files.h"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kStar = "weft: 1\ntopology: {kind: star, hosts: 4}\n";
const std::string kIncast = kStar + "workload: {kind: incast, size: 64KiB}\n";
const std::string kPermutation =
    "weft: 1\ntopology: {kind: fat-tree, hosts: 16, tiers: 2, radix: 8}\n"
    "workload: {kind: permutation, size: 256KiB}\n";

std::string matrix(int bytes) {
  return "Nodes 4\nConnections 1\n0->1 start 0 size " + std::to_string(bytes) + "\n";
}

/// The cells under a heading, with CSV's quoting undone.
Words column(const fs::path& file, const std::string& heading) {
  std::vector<Words> rows;
  std::istringstream lines(read_file(file));
  for (std::string line; std::getline(lines, line);) {
    Words& row = rows.emplace_back(1);
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      if (line[at] == ',' && !quoted) {
        row.emplace_back();
      } else if (line[at] != '"' || (quoted && line[at + 1] == '"' && ++at > 0)) {
        row.back() += line[at];
      } else {
        quoted = !quoted;
      }
    }
    EXPECT_EQ(row.size(), rows.front().size()) << line;
  }
  const auto index = std::find(rows.at(0).begin(), rows[0].end(), heading) - rows[0].begin();
  Words cells;
  for (std::size_t row = 1; row < rows.size(); ++row) cells.push_back(rows[row].at(index));
  return cells;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

class Sweep : public testing::Test {
 protected:
  /// Returns how many points it ran rather than kept.
  std::size_t sweep(const Words& options, int status = 0) {
    last = weft(Words{"sweep", scenario, "--out", out} + options);
    EXPECT_EQ(last.status, status) << last.err;
    return occurrences(last.err, "progress: ") - occurrences(last.err, "progress: kept");
  }

  Words cells(const std::string& heading) const { return column(out / "sweep.csv", heading); }
  Results index() const { return {boost::json::parse(read_file(out / "sweep.json"))}; }
  fs::path results_file(int point) const {
    return out / index().text("/points/" + std::to_string(point) + "/results");
  }
  Results results(int point) const { return {boost::json::parse(read_file(results_file(point)))}; }

  Outcome compare(const Words& options) const { return weft(Words{"compare", scenario} + options); }

  ScratchFolder folder;
  fs::path scenario = folder.write("s.yaml", kIncast);
  fs::path out = folder.path() / "out";
  Outcome last;
};

TEST_F(Sweep, HasARowForEachPointInGridOrderAndEachIsWhatRunGives) {
  sweep({"--vary", "link.rate=400G, 800G", "--vary", "Workload.Size=4KiB,8KiB", "--seeds", "7,3",
         "--set", "workload.senders=2"});
  EXPECT_THAT(cells("link.rate"),
              ElementsAre("400G", "400G", "400G", "400G", "800G", "800G", "800G", "800G"));
  EXPECT_THAT(cells("seed"), ElementsAre("7", "3", "7", "3", "7", "3", "7", "3"));
  EXPECT_THAT(cells("delivered_bytes"),
              ElementsAre("8192", "8192", "16384", "16384", "8192", "8192", "16384", "16384"));
  EXPECT_THAT(cells("bill_nics"), Each("4"));
  const Results alone = run_file(
      scenario, {"link.rate=400G", "workload.size=8KiB", "workload.senders=2", "sim.seed=3"});
  EXPECT_EQ(results(3).essence(), alone.essence());
  EXPECT_EQ(results(3).text("/config"), alone.text("/config"));
  EXPECT_DOUBLE_EQ(std::stod(cells("finish_ns")[3]), alone["/finish_ns"]);
  EXPECT_DOUBLE_EQ(std::stod(cells("achieved")[3]), alone["/why/achieved"]);
  EXPECT_EQ(cells("limit_place")[3], alone.text("/why/limits/0/place"));
  EXPECT_THAT(last.out, HasSubstr("a shorter time may only mean less work"));
  EXPECT_TRUE(fs::exists(out / "report.html"));
}

TEST_F(Sweep, RunsJobsAloneAsRunDoes) {
  folder.write("s.yaml", kStar +
                             "workload:\n  jobs:\n"
                             "    - {name: '=a', kind: allreduce, size: 64KiB, hosts: 0-1}\n"
                             "    - {name: b, kind: allreduce, size: 32KiB, hosts: 2-3}\n");
  sweep({"--seeds", "1"});
  const Results alone = run_file(scenario);
  EXPECT_EQ(results(0).essence(), alone.essence());
  EXPECT_DOUBLE_EQ(std::stod(cells("job.b.slowdown")[0]), alone["/jobs/1/slowdown"]);
  EXPECT_DOUBLE_EQ(std::stod(cells("job_mean_ns")[0]), alone["/jobs/0/mean_ns"]);
  EXPECT_EQ(index().text("/headline"), "job_mean_ns");
}

TEST_F(Sweep, ValuesMayBeListsMapsOrQuotedAndStayText) {
  folder.write("s.yaml", kStar);
  const std::string one = "[{src: 0, dst: 1, size: 100}]";
  const std::string two =
      "[{src: 0, dst: 1, size: '200'}, {src: 2, dst: 3, size: 300, start: 1us}]";
  sweep(
      {"--vary", "workload.flows=" + one + "," + two, "--vary", "link={rate: 400G, latency: 1us}"});
  EXPECT_THAT(cells("workload.flows"), ElementsAre(one, two));
  EXPECT_THAT(cells("delivered_bytes"), ElementsAre("100", "500"));
  EXPECT_THAT(cells("host_Gbps"), Each("400"));

  folder.write("s.yaml", kIncast);
  sweep({"--vary", R"(link.rate="400G",'a,''b',"c\",d",=1+1,it's)"}, 1);
  EXPECT_THAT(cells("link.rate"), ElementsAre("400G", "a,'b", "c\",d", "'=1+1", "it's"));
}

TEST_F(Sweep, GivesTheSpreadOverSeeds) {
  folder.write("s.yaml", kPermutation);
  sweep({"--vary", "link.loss=1%", "--seed", "10", "--seeds", "4"});
  EXPECT_THAT(cells("seed"), ElementsAre("10", "11", "12", "13"));
  std::vector<double> times;
  double sum = 0;
  double squares = 0;
  for (const std::string& cell : cells("finish_ns")) {
    sum += times.emplace_back(std::stod(cell));
    squares += times.back() * times.back();
  }
  std::sort(times.begin(), times.end());
  ASSERT_LT(times.front(), times.back());
  const auto summary = [&](const char* name) {
    return std::stod(column(out / "summary.csv", name).at(0));
  };
  EXPECT_DOUBLE_EQ(summary("finish_ns_mean"), sum / 4);
  EXPECT_EQ(summary("finish_ns_min"), times.front());
  EXPECT_EQ(summary("finish_ns_max"), times.back());
  EXPECT_NEAR(summary("finish_ns_stddev"), std::sqrt((squares - sum * sum / 4) / 3), 1e-3);

  EXPECT_EQ(sweep({"--vary", "link.loss=1%", "--vary", "sim.seed=13,11"}), 0);
  EXPECT_THAT(cells("seed"), ElementsAre("13", "11"));
}

TEST_F(Sweep, RefusesABadGridBeforeAnyRun) {
  const std::pair<Words, const char*> cases[] = {
      {{}, "needs --vary or --seeds"},
      {{"--vary", "link.rte=1G"}, "did you mean link.rate?"},
      {{"--vary", "link={rate: 1G},{rte: 2G}"}, "did you mean link.rate?"},
      {{"--vary", "link.rate=1G", "--set", "nic.mtuu=1"}, "did you mean nic.mtu?"},
      {{"--vary", "link.rate=1G", "--set", "nic.mtu=wide"}, "nic.mtu:"},
      {{"--vary", "link.rate"}, "expected KEY="},
      {{"--vary", "link.rate="}, "the list of values is empty"},
      {{"--vary", "link.rate=1G,,2G"}, "a value is empty"},
      {{"--vary", "link.rate=1G,1G"}, "'1G' is given twice"},
      {{"--vary", "link.rate=800G,0.8Tb/s"}, "is the same as '800G'"},
      {{"--vary", "link.rate=1G", "--vary", "link={rate: 2G}"}, "link.rate is varied twice"},
      {{"--vary", "link.rate=1G", "--set", "link.rate=2G"}, "both varied and given"},
      {{"--vary", "faults=[{at: 1us}"}, "a bracket is not closed"},
      {{"--vary", "link.rate='1G"}, "a quote is not closed"},
      {{"--vary", "sim.seed=1,2", "--seeds", "2"}, "sim.seed is varied"},
      {{"--seeds", "0"}, "at least 1"},
      {{"--seeds", "1-3,2"}, "the seed 2 is given twice"},
      {{"--seeds", "0-18446744073709551615"}, "limit of 100,000 points"},
      {{"--seeds", "50001", "--vary", "link.rate=1G,2G"}, "limit of 100,000 points"},
      {{"--seeds", "2", "--jobs", "0"}, "--jobs"}};
  for (const auto& [options, message] : cases) {
    sweep(options, 2);
    EXPECT_THAT(last.err, HasSubstr(message));
    EXPECT_FALSE(fs::exists(out)) << message;
  }
  EXPECT_THAT(compare({"--fabrics", "roce,infinband"}).err, HasSubstr("--fabrics: 'infinband'"));
  EXPECT_EQ(compare({"--fabrics", "roce,RoCE"}).status, 2);
}

TEST_F(Sweep, RecordsPointsThatFailAndGoesOn) {
  folder.write("s.yaml", kStar + "workload: {kind: incast, size: 64KiB, senders: 3}\n");
  const Words grid{"--vary", "topology.hosts=2,4", "--vary",
                   "faults=[{at: 0us, link: [host1, switch0], state: down}],[]"};
  sweep(grid, 1);
  EXPECT_THAT(cells("status"), ElementsAre("invalid", "invalid", "failed", "complete"));
  EXPECT_THAT(cells("error"), ElementsAre(StartsWith("s.yaml:3: workload.senders"),
                                          StartsWith("s.yaml:3: workload.senders"), Not(""), ""));
  EXPECT_EQ(cells("finish_ns")[2], "");  // it would pass for a fast one
  EXPECT_EQ(results(2).text("/status"), "failed");
  EXPECT_EQ(index()["/best"], 3);
  EXPECT_THAT(last.out, HasSubstr("3 of 4 points"));
  sweep(grid, 1);
  EXPECT_THAT(last.err, HasSubstr("kept 2 of 4"));
}

TEST_F(Sweep, ReusesAPointOnlyIfNothingThatDecidesItHasChanged) {
  const std::string text = kStar + "workload: {file: w.cm}\n";
  folder.write("s.yaml", text);
  folder.write("w.cm", matrix(1000));
  EXPECT_EQ(sweep({"--vary", "link.rate=400G,800G"}), 2);
  const Words wider{"--vary", "link.rate=200G,400Gb/s,800G"};
  EXPECT_EQ(sweep(wider), 1);
  folder.write("s.yaml", "# A comment decides nothing.\n" + text);
  EXPECT_EQ(sweep(wider), 0);
  folder.write("s.yaml", text + "link: {latency: 1us}\n");
  EXPECT_EQ(sweep(wider), 3);

  const auto written = fs::last_write_time(folder.path() / "w.cm");
  fs::last_write_time(folder.write("w.cm", matrix(2000)), written);
  EXPECT_EQ(sweep(wider), 3);
  EXPECT_THAT(cells("delivered_bytes"), Each("2000"));
}

TEST_F(Sweep, SetsAsidePointsThatAreNoLongerItsOwnAndLosesNone) {
  const auto stored = [](const fs::path& sweep) {
    return std::ranges::count_if(
        fs::recursive_directory_iterator(sweep / "points"),
        [](const fs::directory_entry& entry) { return entry.path().filename() == "results.json"; });
  };
  const Words wide{"--vary", "link.rate=200G,400G,800G"};
  sweep(wide);
  const fs::path notes = results_file(0).replace_filename("notes.txt");
  std::ofstream(notes) << "mine";
  EXPECT_EQ(sweep({"--vary", "link.rate=400G,100G"}), 1);
  EXPECT_EQ(stored(out), 2);
  EXPECT_EQ(stored(out / ".earlier"), 2);
  EXPECT_THAT(last.err, HasSubstr(".earlier holds 2 points of earlier sweeps"));
  EXPECT_FALSE(fs::exists(out / ".earlier/sweep.csv"));
  EXPECT_EQ(read_file(notes), "mine");

  EXPECT_EQ(sweep({"--vary", "link.rate=100G,200G,400G,800G"}), 0);
  EXPECT_EQ(stored(out), 4);
  EXPECT_FALSE(fs::exists(out / ".earlier"));
  EXPECT_THAT(last.err, Not(HasSubstr("warning")));

  folder.write("s.yaml", kPermutation);
  EXPECT_EQ(sweep(wide), 3);
  EXPECT_EQ(stored(out), 3);
  EXPECT_EQ(stored(out / ".earlier"), 4);
}

TEST_F(Sweep, EveryRankOfATraceDecidesItsPoints) {
  const std::string plain = read_file(source_path("tests/fixtures/chakra/step.0.et"));
  const std::string packed = read_file(source_path("tests/fixtures/chakra/packed.0.et.gz"));
  fs::create_symlink(folder.write("elsewhere", plain), folder.path() / "linked.0.et");
  folder.write("prefix.0.et", plain);
  folder.write("named.0.et", plain);
  for (const std::string name : {"prefix", "named.0.et", "linked.0.et"}) {
    folder.write("s.yaml", (kStar + "workload.file: ").append(name));
    const std::string other_rank = name.substr(0, name.find('.')) + ".1.et";
    folder.write(other_rank, plain);
    EXPECT_EQ(sweep({"--seeds", "1"}), 1) << name;
    EXPECT_EQ(sweep({"--seeds", "1"}), 0) << name;
    folder.write(other_rank, packed);
    EXPECT_EQ(sweep({"--seeds", "1"}), 1) << name;
  }
}

TEST_F(Sweep, AFileThatTheTopologyIncludesDecidesItsPoints) {
  folder.write("topology.conf", "Include leaves.conf\n");
  folder.write("leaves.conf", "SwitchName=a Nodes=n[1-2]\n");
  folder.write(
      "s.yaml",
      "weft: 1\ntopology.file: topology.conf\nworkload: {kind: permutation, size: 4KiB}\n");
  EXPECT_EQ(sweep({"--seeds", "1"}), 1);
  EXPECT_EQ(sweep({"--seeds", "1"}), 0);
  folder.write("leaves.conf", "SwitchName=a Nodes=n[1-3]\n");
  EXPECT_EQ(sweep({"--seeds", "1"}), 1);
}

TEST_F(Sweep, AnotherBuildReusesNothing) {
  sweep({"--seeds", "1"});
  const fs::path first = results_file(0);
  const fs::path other = folder.write("weft", read_file(WEFT_PROGRAM) + "another build");
  fs::permissions(other, fs::perms::owner_all);
  const std::string command = other.string() + " sweep " + scenario.string() + " --seeds 1 --out " +
                              out.string() + " >/dev/null 2>&1";
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_NE(results_file(0), first);
}

TEST_F(Sweep, RunsDamagedPointsAgainAndClearsLitter) {
  const Words grid{"--seeds", "6"};
  sweep(grid);
  const std::string whole = read_file(out / "sweep.csv");
  const auto record = [&](int point) { return results_file(point).parent_path() / "point.json"; };
  fs::resize_file(record(0), fs::file_size(record(0)) / 2);
  fs::resize_file(results_file(1), 0);
  fs::remove(results_file(2));
  std::string edited = read_file(record(3));
  edited[edited.find("\n\"") + 3] = '1';  // the status, from complete to stalled
  std::ofstream(record(3)) << edited;
  fs::copy_file(record(5), record(4), fs::copy_options::overwrite_existing);
  const fs::path litter = folder.write("out/.sweep.csv.123.partial", "half");
  const fs::path users = folder.write("out/.notes.partial", "mine");
  EXPECT_EQ(sweep(grid), 5);
  EXPECT_EQ(read_file(out / "sweep.csv"), whole);
  EXPECT_FALSE(fs::exists(litter));
  EXPECT_TRUE(fs::exists(users));
}

TEST_F(Sweep, ComparesFabricsAndSaysWhatCouldMislead) {
  folder.write("s.yaml", kStar + "switch: {routing: static}\n" +
                             "workload: {kind: allreduce, size: 16MiB, library: none}\n");
  const Words options{"--fabrics", "infiniband-edr,infiniband-hdr", "--seeds", "2"};
  const Outcome outcome = compare(options);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              AllOf(StartsWith("infiniband-hdr is fastest, with a bus bandwidth of"),
                    HasSubstr("differ in link rate"), HasSubstr("sets switch.routing")));
  const Results json{boost::json::parse(compare(options + Words{"--json"}).out)};
  // Twice the link rate, and a ring of 16 MiB is bound by it.
  EXPECT_THAT(json.text("/finding"),
              AllOf(testing::ContainsRegex("(1\\.9|2\\.0). times as fast as infiniband-edr"),
                    HasSubstr("does not overlap")));
  EXPECT_EQ(json.text("/groups/0/limit/resource"), "link");
  EXPECT_THAT(compare(options + Words{"--set", "link.rate=100G"}).out,
              Not(HasSubstr("differ in link rate")));
}

TEST_F(Sweep, DoesNotClaimAnOrderThatTheSeedsDoNotSettle) {
  folder.write("s.yaml", kPermutation);
  sweep({"--vary", "link.latency=120ns,121ns", "--set", "link.loss=1%", "--seeds", "4"});
  EXPECT_THAT(index().text("/finding"), HasSubstr("not settled"));
  sweep({"--vary", "sim.lookahead=true,false"});
  EXPECT_THAT(index().text("/finding"), StartsWith("There is no difference"));
}

TEST_F(Sweep, AFabricThatRefusesAKeyFailsAloneAndWarningsComeOnce) {
  folder.write("s.yaml", kIncast + "switch: {chip: quantum-x800}\nreduction: {engine: model}\n");
  const Outcome outcome = compare({"--fabrics", "roce,infiniband", "--seeds", "3", "--out", out});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(column(out / "summary.csv", "complete"), ElementsAre("0", "3"));
  EXPECT_THAT(cells("error")[0], HasSubstr("needs an Ethernet switch"));
  EXPECT_EQ(occurrences(outcome.err, "warning: "), 1) << outcome.err;
}

/// The second of its three points reads a named pipe, and so waits there until the test acts.
class HeldSweep : public Sweep {
 protected:
  void SetUp() override {
    folder.write("s.yaml", kStar);
    grid = {"--vary", "workload.file=" + folder.write("a.cm", matrix(1000)).string() + "," +
                          gate.string() + "," + folder.write("c.cm", matrix(3000)).string()};
    ASSERT_EQ(mkfifo(gate.c_str(), 0600), 0);
    Words words = Words{WEFT_PROGRAM, "sweep", scenario, "--out", out, "--jobs", "1"} + grid;
    std::vector<char*> arguments(words.size() + 1);
    std::transform(words.begin(), words.end(), arguments.begin(),
                   [](std::string& word) { return word.data(); });
    parent = fork();
    ASSERT_GE(parent, 0);
    if (parent == 0) {
      setpgid(0, 0);
      const int nowhere = open("/dev/null", O_WRONLY);
      dup2(nowhere, STDOUT_FILENO);
      dup2(nowhere, STDERR_FILENO);
      std::signal(SIGINT, SIG_DFL);
      execv(arguments[0], arguments.data());
      _exit(127);
    }
    writer = open(gate.c_str(), O_WRONLY | O_CLOEXEC);  // returns once the point has opened it
  }

  void TearDown() override {
    if (parent > 0 && kill(-parent, SIGKILL) == 0) wait_for_parent();
    close(writer);
  }

  int wait_for_parent() {
    int status = 0;
    waitpid(std::exchange(parent, 0), &status, 0);
    return status;
  }

  pid_t held_point() const {
    for (const auto& entry : fs::directory_iterator("/proc")) {
      pid_t id = 0;
      pid_t its_parent = 0;
      std::string word;
      std::ifstream(entry.path() / "stat") >> id >> word >> word >> its_parent;
      if (its_parent == parent) return id;
    }
    throw std::runtime_error("the sweep has no child");
  }

  void expect_resumption(std::size_t points_left) {
    pollfd without_reader{writer, 0, 0};
    EXPECT_EQ(poll(&without_reader, 1, 60'000), 1) << "the point outlived the sweep";
    fs::remove(gate);
    folder.write("b.cm", matrix(2000));
    EXPECT_EQ(sweep(grid), points_left);
    const fs::path resumed = std::exchange(out, folder.path() / "left alone");
    EXPECT_EQ(sweep(grid + Words{"--jobs", "3"}), 3);
    EXPECT_THAT(cells("delivered_bytes"), ElementsAre("1000", "2000", "3000"));
    for (const char* name : {"sweep.csv", "summary.csv", "sweep.json", "report.html"})
      EXPECT_EQ(read_file(resumed / name), read_file(out / name)) << name;
    // Those four, and the folder of points with a folder and two files for each.
    EXPECT_EQ(std::distance(fs::recursive_directory_iterator(resumed), {}), 4 + 1 + 3 * 3);
  }

  fs::path gate = folder.path() / "b.cm";
  Words grid;
  pid_t parent = 0;
  int writer = -1;
};

TEST_F(HeldSweep, KeepsASecondSweepOutAndResumesAfterItsParentIsKilled) {
  sweep({"--seeds", "1"}, 2);
  EXPECT_THAT(last.err, HasSubstr("another sweep is running there"));
  kill(parent, SIGKILL);
  wait_for_parent();
  EXPECT_FALSE(fs::exists(out / "sweep.csv"));
  expect_resumption(2);
}

class HeldSweepAfterAnother : public HeldSweep {
  void SetUp() override {
    sweep({"--seeds", "2"});
    HeldSweep::SetUp();
  }
};

TEST_F(HeldSweepAfterAnother, ShowsNothingOfTheOtherWhenItIsStopped) {
  kill(-parent, SIGINT);
  wait_for_parent();
  EXPECT_FALSE(fs::exists(out / "sweep.csv"));
  EXPECT_FALSE(fs::exists(out / "report.html"));
  EXPECT_EQ(std::distance(fs::directory_iterator(out / "points"), {}), 1);
  out /= ".earlier";
  EXPECT_THAT(cells("seed"), ElementsAre("1", "2"));
  EXPECT_EQ(results(1)["/hosts"], 4);
}

TEST_F(HeldSweep, ResumesAfterControlC) {
  kill(-parent, SIGINT);
  EXPECT_TRUE(WIFSIGNALED(wait_for_parent()));
  expect_resumption(2);
}

TEST_F(HeldSweep, RecordsAPointThatIsKilledAndTriesItAgain) {
  kill(held_point(), SIGKILL);
  EXPECT_EQ(WEXITSTATUS(wait_for_parent()), 1);
  EXPECT_THAT(cells("status"), ElementsAre("complete", "died", "complete"));
  EXPECT_THAT(cells("error")[1], HasSubstr("Killed"));
  expect_resumption(1);
}

}  // namespace
}  // namespace weft::test

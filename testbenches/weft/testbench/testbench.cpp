#include "weft/testbench/testbench.h"

#include <fmt/format.h>

#include <fstream>

#include "weft/core/error.h"
#include "weft/cosim/designs.h"
#include "weft/testbench/options.h"
#include "weft/testbench/replay.h"

namespace weft {
namespace {

using namespace testbench;

bool fail(const Options& options, std::uint32_t children, std::uint64_t cycle,
          std::string_view cause) {
  const std::string source =
      options.replay.empty() ? fmt::format("seed {}", options.random.seed) : options.replay;
  std::fflush(stdout);
  fmt::print(stderr, "FAILED {}\n  at cycle {} with {} children, {}\n  reproduce: {}\n", cause,
             cycle, children, source, options.command_for(children));
  return false;
}

void announce_pass(std::uint64_t cycles, const Options& options) {
  fmt::print("PASSED {} cycles, {}\n\n", cycles,
             options.bench.check_cycles ? "each as the C++ model predicts" : "timing unchecked");
}

bool passes_shared_run(const RtlDesign& design, std::uint32_t children, const Options& options) {
  SharedBench bench(design, children, options.bench);
  fmt::print("{}: the same, shared by {} trees\n", design.name, design.trees);
  try {
    const CoverGroup coverage = run_random(bench, options.random);
    for (const auto& [bin, hits] : coverage.bins()) {
      if (hits == 0) throw CheckFailure("coverage: a bin was missed\n    sharing: " + bin);
      if (options.every_bin) fmt::print("    {:<45}{:>13}\n", bin, hits);
    }
    fmt::print("  {:<36}{:>5}{:>6}\n", coverage.name(), coverage.bins().size(),
               coverage.bins().size());
  } catch (const CheckFailure& failure) {
    return fail(options, children, bench.cycle(), failure.what());
  }
  announce_pass(bench.cycle(), options);
  return true;
}

bool passes_random_run(const RtlDesign& design, std::uint32_t children, const Options& options) {
  Bench bench(design, children, options.bench);
  fmt::print("{}: children {}, width {}, depth {}, {} beats a buffer, seed {}\n", design.name,
             children, design.width, design.depth, bench.shape().buffered_beats,
             options.random.seed);
  try {
    const Coverage coverage = run_random(bench, options.random);
    fmt::print("{}", coverage.report(options.every_bin));
    if (const std::vector<std::string> missed = coverage.missed(); !missed.empty()) {
      throw CheckFailure(fmt::format("coverage: {} bins were missed\n    {}", missed.size(),
                                     fmt::join(missed, "\n    ")));
    }
  } catch (const CheckFailure& failure) {
    return fail(options, children, bench.cycle(), failure.what());
  }
  announce_pass(bench.cycle(), options);
  return design.trees == 1 || passes_shared_run(design, children, options);
}

bool passes_replay(const RtlDesign& design, const Options& options) {
  std::ifstream file(options.replay);
  if (!file) throw ConfigError(fmt::format("{} cannot be read", options.replay));
  const Recording recording = read_recording(file, options.replay);
  const std::uint32_t children = recording.engine.children;
  const bool check_cycles = options.bench.check_cycles;
  require_fan_in(design, children);
  try {
    if (check_cycles) require_fit(design, recording.engine);
  } catch (const ConfigError& error) {
    throw ConfigError(fmt::format("{}; or check only bits, with --no-cycle-check", error.what()));
  }
  if (recording.engine.trees > design.trees) {
    throw ConfigError(
        fmt::format("{0} has {1} trees, and {2} serves {3}; record with reduction.trees: {3}",
                    options.replay, recording.engine.trees, design.name, design.trees));
  }
  for (const auto& [cycle, operand] : recording.operands) {
    if (!design.has_type(operand.reduction.type))
      throw ConfigError(
          fmt::format("{} is built without {}", design.name, name_of(operand.reduction.type)));
    if (operand.bit_errors.count > 0 &&
        !(design.ports.flip && design.width == recording.engine.width))
      throw ConfigError(
          "the recording has bit errors, so it needs operand_flip_i and its own width");
  }
  if (recording.results.empty()) {
    throw ConfigError(fmt::format("{} holds no result to compare with", options.replay));
  }

  Replay replay(design, recording, options.bench);
  try {
    replay.run();
  } catch (const CheckFailure& failure) {
    return fail(options, children, replay.edge(), failure.what());
  }
  const auto has_data = [](const RecordedSegment& result) { return bool(result.segment.data); };
  const auto& results = recording.results;
  fmt::print(
      "PASSED {} results of {} children: {} with the recorded bits, {} at the recorded cycle\n",
      results.size(), children, std::count_if(results.begin(), results.end(), has_data),
      check_cycles ? results.size() : 0);
  return true;
}

bool passes(const RtlDesign& design, const Options& options) {
  if (!options.replay.empty()) return passes_replay(design, options);
  for (const std::uint32_t children : options.fan_ins) require_fan_in(design, children);
  return std::all_of(options.fan_ins.begin(), options.fan_ins.end(), [&](std::uint32_t children) {
    return passes_random_run(design, children, options);
  });
}

}  // namespace

int run_testbench(const RtlDesign& design, int argc, char** argv) {
  const std::variant<Options, int> parsed = parse_options(design, argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  try {
    return passes(design, std::get<Options>(parsed)) ? 0 : 1;
  } catch (const ConfigError& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 2;
  }
}

}  // namespace weft

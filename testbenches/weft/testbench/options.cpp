#include "weft/testbench/options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "weft/core/text.h"

namespace weft::testbench {
namespace {

/// CLI11 alone would read -1, or a number that overflows, as the maximum.
CLI::Validator whole_number(std::uint64_t min, std::uint64_t max) {
  const auto check = [=](const std::string& text) -> std::string {
    std::uint64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc{} && stop == end && value >= min && value <= max) return {};
    return fmt::format("'{}' is not a whole number from {} to {}", text, min, max);
  };
  return {check, ""};
}

}  // namespace

std::string Options::command_for(std::uint32_t children) const {
  std::string command = shell_word(program);
  if (replay.empty()) {
    command += fmt::format(" --seed {} --children {} --cycles {} --max-cycles {}", random.seed,
                           children, random.min_cycles, random.max_cycles);
  } else {
    command += " --replay " + shell_word(replay);
  }
  if (!bench.check_cycles) command += " --no-cycle-check";
  if (bench.timeout != 0) command += fmt::format(" --timeout {}", bench.timeout);
  return command;
}

std::variant<Options, int> parse_options(const RtlDesign& design, int argc, char** argv) {
  Options options{.program = argv[0], .fan_ins = design.fan_ins};
  options.bench.check_cycles = design.depth != 0;
  if (options.fan_ins.empty()) options.fan_ins = {1, 3, 8};

  CLI::App app{fmt::format("Verifies the reduction engine '{}' at its ports.", design.name)};
  CLI::Option* replay =
      app.add_option("--replay", options.replay, "Run traffic recorded in a fabric run instead")
          ->check(CLI::ExistingFile);
  const auto add_number = [&](const char* name, auto& value, const char* meaning) {
    return app.add_option(name, value, meaning)->capture_default_str()->excludes(replay);
  };
  add_number("--seed", options.random.seed, "Seed of the random stimulus")
      ->check(whole_number(0, UINT64_MAX));
  add_number("--children", options.fan_ins, "Fan-ins to run, one after another")
      ->delimiter(',')
      ->check(whole_number(1, kMaxChildren));
  add_number("--cycles", options.random.min_cycles, "Run each for at least this long")
      ->check(whole_number(1, UINT64_MAX));
  add_number("--max-cycles,--most-cycles", options.random.max_cycles,
             "Go on until then while a bin is missed")
      ->check(whole_number(1, UINT64_MAX));
  app.add_flag("--bins", options.every_bin, "Print the hits of every bin")->excludes(replay);
  app.add_flag("--no-cycle-check{false}", options.bench.check_cycles,
               "For a design whose structure, and so whose timing, is not Weft's");
  app.add_option("--timeout,--patience", options.bench.timeout,
                 "Cycles that the design may take to answer or settle (default: from its depth)")
      ->check(whole_number(1, 1'000'000));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return options;
}

}  // namespace weft::testbench

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "weft/cli/common.h"
#include "weft/core/error.h"
#include "weft/core/text.h"
#include "weft/input/input_error.h"
#include "weft/mpi/mpi.h"
#include "weft/packet/reduction.h"
#include "weft/scenario/declarations.h"
#include "weft/workload/collectives/kinds.h"

namespace weft::cli {
namespace {

std::string not_empty(const std::string& text) { return text.empty() ? "is empty" : ""; }

template <class Value>
CLI::Option* add_value(CLI::App& command, const char* names, const char* type, Value& value,
                       const char* help) {
  return command.add_option(names, value, help)->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_nonempty(CLI::App& command, const char* names, const char* type,
                          std::string& value, const char* help) {
  return add_value(command, names, type, value, help)->check(not_empty);
}

void add_scenario_options(CLI::App& command, CommonOptions& options, const char* json_help) {
  add_value(command, "--set", "KEY=VALUE", options.assignments,
            "Set a scenario key, as in --set link.rate=1.6Tb/s");
  add_value(command, "--seed", "N", options.seed, "The seed of every random choice");
  command.add_flag("--json", options.json, json_help);
}

void add_bench_options(CLI::App& command, BenchOptions& options) {
  command
      .add_option("KIND", options.kind,
                  fmt::format("The collective: {}; or its program, such as all_reduce_perf or "
                              "osu_allreduce; or MPI's latency or bandwidth",
                              one_of(scenario::names_of(workload::kCollectives))))
      ->required();
  add_value(command, "--fabric", "NAME", options.fabric, "A fabric preset (default infiniband)");
  add_value(command, "--hosts", "N", options.hosts,
            "Hosts, each one GPU, on a fat tree (default 16, or one process of -g)");
  add_value(command, "--algorithm", "NAME", options.algorithm,
            (one_of(scenario::names_of(workload::kAlgorithms)) + " (default auto)").c_str());
  for (const NcclOption& option : nccl_options()) {
    command
        .add_option_function<std::string>(
            std::string(option.names),
            [&](const std::string& value) { options.arguments.set(option.letter(), value); },
            std::string(option.help))
        ->type_name(std::string(option.value))
        ->take_last()
        ->group("Options of nccl-tests");
  }
  command.add_flag("--quick", options.quick,
                   "Use loose timing, and take a long call's time from its first loops");
  add_nonempty(command, "--against", "LOG", options.against,
               "Lay an nccl-tests log beside the simulation, and say whether it is healthy");
}

void add_calibrate_options(CLI::App& command, CalibrateOptions& options) {
  command.add_option("LOG", options.logs, "Logs of nccl-tests, all from one cluster")->required();
  add_nonempty(command, "--scenario", "FILE", options.scenario,
               "A scenario that describes the cluster; its workload and size are not used");
  add_value(command, "--fabric", "NAME", options.fabric,
            "A fabric preset (default: InfiniBand of the GPU's generation)");
  add_value(command, "--hosts", "N", options.hosts, "The ranks, if a log does not show them");
  add_nonempty(command, "--collective", "KIND", options.collective,
               "The collective, if a log could be of several");
  command.add_flag("--assume-healthy", options.assumes_health,
                   "Fit a log even if its curve looks like a fault's");
}

void add_probe_options(CLI::App& command, ProbeOptions& options) {
  add_nonempty(command, "--waves", "FILE", options.waves,
               "Write the RTL's signals, as .fst or .vcd");
  CLI::Option* const record = add_nonempty(command, "--record", "FILE", options.record,
                                           "Write one engine's traffic, to replay it");
  add_value(command, "--record-switch", "NAME", options.record_switch,
            "That engine's switch (default: the first in RTL, or else the first)")
      ->needs(record);
  add_value(command, "--record-tree", "N", options.record_tree,
            "That engine's tree (default: the first through the switch)")
      ->needs(record);
}

void add_capture_options(CLI::App& command, ProbeOptions& options) {
  add_nonempty(command, "--trace", "FILE", options.trace, "Write a trace of the run, for Perfetto");
  CLI::Option* const pcap = add_nonempty(command, "--pcap", "FILE", options.pcap,
                                         "Write one link's frames, for Wireshark");
  add_nonempty(command, "--pcap-link", "LINK", options.pcap_link,
               "That link, as CHIP, CHIP:PORT or CHIP,CHIP (default: host 0's)")
      ->needs(pcap);
  add_nonempty(command, "--pcap-rtl", "in|out", options.pcap_rtl,
               "Only the bytes that RTL on a link took, or gave (default link: the first such)")
      ->needs(pcap);
  add_value(command, "--pcap-limit", "SIZE", options.pcap_limit,
            "The size at which the capture stops (default 1GiB)")
      ->needs(pcap);
}

void add_launch_options(CLI::App& command, LaunchOptions& options) {
  command.add_option("PROGRAM", options.program,
                     "After --, what --ranks or --mpi runs, with its arguments");
  CLI::Option* const listed = add_value(command, "--rank", "CMD", options.commands,
                                        "A shell command for the next host, from 0")
                                  ->check(not_empty);
  CLI::Option* const copies = add_nonempty(command, "--ranks", "N", options.copies,
                                           "Run PROGRAM on hosts 0 to N-1, with WEFT_RANK set")
                                  ->excludes(listed);
  add_nonempty(command, "--mpi", "N", options.mpi_ranks,
               "Run PROGRAM as N ranks of Open MPI, one on each host")
      ->excludes(listed, copies);
  command.add_flag("--sharp", options.uses_sharp,
                   "Give all ranks an aggregation tree, which MPI_Allreduce then uses");
  add_value(command, "--sharp-group", "RANKS", options.sharp_groups,
            "The same for some ranks, such as 0-3,8; may be repeated");
  command.add_flag("--no-workload", options.leaves_workload_out,
                   "Do not run the scenario's workload as background traffic");
  add_value(command, "--timeout,--patience", "SECONDS", options.stall_timeout_s,
            "How long programs may print nothing and move no data (default 10; 0 is for ever)");
}

void add_sweep_options(CLI::App& command, SweepOptions& sweep, CommonOptions& options) {
  add_scenario_options(command, options, "Print every point's figures alone, as JSON");
  add_nonempty(command, "--seeds", "N|LIST", sweep.seeds,
               "Run each point with several seeds: a count, or a list such as 3,7,10-12");
  add_nonempty(command, "--jobs", "N", sweep.jobs,
               "Points to run at once (default: one for each core)");
  add_nonempty(command, "--out", "DIR", options.out,
               "Write sweep.csv, summary.csv, sweep.json, report.html and each point's "
               "results; points already there are kept");
}

void add_search_options(CLI::App& command, SearchOptions& search, SweepOptions& sweep,
                        CommonOptions& options) {
  add_value(command, "--vary", "KEY=LOW..HIGH", sweep.varied,
            "A key and its range, with :STEP if you like, or its values as A,B,C; may be repeated")
      ->required();
  const auto add_aim = [&](const char* names, bool maximises, const char* help) {
    command
        .add_option_function<std::string>(
            names,
            [&search, maximises](const std::string& name) {
              search.aims.emplace_back(name, maximises);
            },
            help)
        ->type_name("NAME")
        ->trigger_on_parse();
  };
  add_aim("--minimise,--minimize", false,
          "The aim: a key, or a column of sweep.csv. Two aims give a Pareto front");
  add_aim("--maximise,--maximize", true, "An aim of which more is better");
  add_value(command, "--require", "'NAME<=VALUE'", search.requirements,
            "What must hold on every seed, with <=, <, >=, > or ==, or as 'NAME<=best+5%'; may be "
            "repeated");
  add_nonempty(command, "--max-runs", "N", search.max_runs,
               "Stop after this many runs (default 1000 for each seed)");
  add_sweep_options(command, sweep, options);
  command.get_option("--json")->description("Print the answer and every point alone, as JSON");
  command.get_option("--out")->description(
      "Write search.json, sweep.csv, summary.csv, report.html and each point's results; points "
      "already there are kept");
}

void add_arithmetic_options(CLI::App& command, ArithmeticOptions& options) {
  command.add_option("--type", options.type, fmt::to_string(fmt::join(kDataTypeNames, ", ")))
      ->type_name("NAME")
      ->required();
  add_value(command, "--op", "NAME", options.op,
            "sum (default), min, max; for integers also and, or, xor");
}

void add_vector_options(CLI::App& command, VectorOptions& options) {
  add_value(command, "--operands", "N", options.operands, "Operands in each vector (default 2)");
  add_value(command, "--count", "N", options.count, "Vectors (default 1000)");
  add_value(command, "--seed", "N", options.seed, "The seed (default 1)");
}

int dispatch(int argc, char** argv) {
  CLI::App app("Weft simulates AI fabrics, chip by chip.", "weft");
  app.set_version_flag("--version", "weft " WEFT_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 complete and correct; 1 stalled, lost work or failed a check; 2 bad input.");
  std::string operand;
  CommonOptions options{.command = {argv, argv + argc}};
  ProbeOptions probes;
  ArithmeticOptions arithmetic;
  VectorOptions vector_options;
  std::string engine = "model";
  BenchOptions bench_options;
  CalibrateOptions calibrate_options;
  LaunchOptions launch_options;
  SweepOptions sweep_options;
  SearchOptions search_options;
  constexpr const char* kResultsAlone = "Print the results alone, as JSON";
  const auto add_scenario_command = [&](const char* name, const char* help) -> CLI::App& {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_option("FILE", operand, "A scenario, in YAML")->required();
    return command;
  };

  CLI::App& run_command = add_scenario_command("run", "Simulate a scenario and print a summary");
  add_scenario_options(run_command, options, kResultsAlone);
  add_value(run_command, "--out", "DIR", options.out,
            "Write results.json, flows.csv, counters.csv and report.html");
  add_probe_options(run_command, probes);
  add_capture_options(run_command, probes);

  CLI::App& compare_command =
      add_scenario_command("compare", "Run one scenario on several fabrics, and rank them");
  add_value(compare_command, "--fabrics", "A,B,C", sweep_options.fabrics,
            "Fabric presets, as in infiniband,roce")
      ->required();
  add_sweep_options(compare_command, sweep_options, options);

  CLI::App& sweep_command =
      add_scenario_command("sweep", "Run a scenario over a grid of values, or resume doing so");
  add_value(sweep_command, "--vary", "KEY=A,B,C", sweep_options.varied,
            "A key and its values, as in --vary link.rate=400G,800G; repeat it for a grid");
  add_sweep_options(sweep_command, sweep_options, options);
  sweep_command.get_option("--out")->required();

  CLI::App& search_command =
      add_scenario_command("search", "Find the best design that meets some requirements");
  add_search_options(search_command, search_options, sweep_options, options);

  CLI::App& accept_command = add_scenario_command(
      "accept", "Put a topology through a fixed set of tests on several fabrics, and score them");
  std::string accept_size = "8MiB";
  add_value(accept_command, "--fabrics", "A,B,C", sweep_options.fabrics,
            "Fabric presets, as in infiniband,roce")
      ->required();
  add_value(accept_command, "--size", "SIZE", accept_size,
            "Of an all-reduce, which the other sizes follow (default 8MiB)");
  add_scenario_options(accept_command, options, "Print the scorecard alone, as JSON");
  add_nonempty(accept_command, "--jobs", "N", sweep_options.jobs,
               "Tests to run at once (default: one for each core)");
  add_nonempty(accept_command, "--out", "DIR", options.out,
               "Write scorecard.json, scorecard.csv and report.html");

  CLI::App& launch_command =
      add_scenario_command("launch", "Run unmodified verbs and MPI programs in simulated time");
  add_launch_options(launch_command, launch_options);
  add_probe_options(launch_command, probes);
  add_scenario_options(
      launch_command, options,
      "Print the results alone, as JSON, and the programs' output on standard error");
  add_value(launch_command, "--out", "DIR", options.out,
            "Write results.json, counters.csv and report.html");
  add_capture_options(launch_command, probes);

  CLI::App& check_command = add_scenario_command(
      "check", "Validate a scenario and say what was read, derived and assumed");
  add_scenario_options(check_command, options, "Print the resolved scenario alone, as JSON");

  CLI::App& describe_command = *app.add_subcommand("describe", "List presets, keys and counters");
  describe_command.add_option("NAME", operand,
                              "presets, keys, counters, a section, or one of their names");

  CLI::App& bench_command =
      *app.add_subcommand("bench", "Print the table of nccl-tests, or under MPI that of OSU");
  add_bench_options(bench_command, bench_options);
  add_scenario_options(bench_command, options, kResultsAlone);
  add_value(bench_command, "--out", "DIR", options.out, "Write results.json and report.html");

  CLI::App& calibrate_command =
      *app.add_subcommand("calibrate", "Fit the collective library to logs of nccl-tests");
  add_calibrate_options(calibrate_command, calibrate_options);
  add_scenario_options(calibrate_command, options, kResultsAlone);
  add_nonempty(calibrate_command, "--out", "FILE", options.out,
               "The file to write, for workload.calibration")
      ->required();

  CLI::App& reduce_command = *app.add_subcommand(
      "reduce", "Reduce each line of hexadecimal operands on standard input to one result");
  add_arithmetic_options(reduce_command, arithmetic);
  add_value(reduce_command, "--engine", "NAME", engine, "model (default) or rtl");

  CLI::App& vectors_command =
      *app.add_subcommand("vectors", "Print golden vectors of the reduction, for $readmemh");
  add_arithmetic_options(vectors_command, arithmetic);
  add_vector_options(vectors_command, vector_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError({"usage"}, printable(error.what()) + "; see 'weft --help'");
  }
  if (run_command.parsed()) return run(operand, options, probes);
  if (compare_command.parsed()) return compare(operand, options, sweep_options);
  if (sweep_command.parsed()) return sweep(operand, options, sweep_options);
  if (search_command.parsed()) return search(operand, options, sweep_options, search_options);
  if (accept_command.parsed()) return accept(operand, options, sweep_options, accept_size);
  if (launch_command.parsed()) return launch(operand, options, probes, launch_options);
  if (check_command.parsed()) return check(operand, options);
  if (describe_command.parsed()) return describe(operand);
  if (bench_command.parsed()) return bench(bench_options, options);
  if (calibrate_command.parsed()) return calibrate(calibrate_options, options);
  if (reduce_command.parsed()) return reduce_lines(arithmetic, engine);
  if (vectors_command.parsed()) return vectors(arithmetic, vector_options);
  fmt::print(stderr, "{}", app.help());
  return kBadInput;
}

int report(std::string_view message, int status) {
  fmt::print(stderr, "error: {}\n", message);
  mpi::abort_mpi(status);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const Dismissed&) {
    return kSuccess;
  } catch (const InputError& error) {
    return report(error.what(), kBadInput);
  } catch (const ConfigError& error) {
    return report(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return report("out of memory", kSimulationFailed);
  } catch (const std::exception& error) {
    return report(error.what(), kSimulationFailed);
  }
}

}  // namespace weft::cli

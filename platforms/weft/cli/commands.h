#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weft/cli/bench/nccl_options.h"

/// Each command returns the exit status, and throws InputError for bad input.
namespace weft::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kSimulationFailed = 1;
inline constexpr int kBadInput = 2;

struct CommonOptions {
  std::vector<std::string> assignments;
  std::string seed;
  bool json = false;
  std::string out;
  std::vector<std::string> command;  ///< as typed, from the program's name on
};

/// What to keep of a run's reduction engines, and of one link.
struct ProbeOptions {
  std::string waves;
  std::string record;
  std::string record_switch;
  std::optional<std::uint32_t> record_tree;
  std::string pcap;
  std::string pcap_link;
  std::string pcap_rtl;
  std::string pcap_limit = "1GiB";
  std::string trace;
};

struct SweepOptions {
  std::vector<std::string> varied;
  std::string fabrics;
  std::string seeds;
  std::string jobs;
};

struct SearchOptions {
  std::vector<std::pair<std::string, bool>> aims;  ///< a name, and whether to maximise it
  std::vector<std::string> requirements;
  std::string max_runs;
};

struct LaunchOptions {
  std::vector<std::string> commands;
  std::uint32_t stall_timeout_s = 10;
  std::string copies;
  std::string mpi_ranks;
  std::vector<std::string> program;
  bool uses_sharp = false;
  std::vector<std::string> sharp_groups;
  bool leaves_workload_out = false;
};

struct ArithmeticOptions {
  std::string type;
  std::string op = "sum";
};

struct VectorOptions {
  std::string operands = "2";
  std::string count = "1000";
  std::string seed = "1";
};

struct BenchOptions {
  std::string kind;
  NcclArguments arguments;
  std::string fabric;
  std::string hosts;
  std::string algorithm;
  std::string against;
  bool quick = false;
};

struct CalibrateOptions {
  std::vector<std::string> logs;
  std::string scenario;
  std::string fabric;
  std::string hosts;
  std::string collective;
  bool assumes_health = false;
};

int run(const std::string& file, const CommonOptions& options, const ProbeOptions& probes);
int compare(const std::string& file, const CommonOptions& options, const SweepOptions& grid);
int sweep(const std::string& file, const CommonOptions& options, const SweepOptions& grid);
int search(const std::string& file, const CommonOptions& options, const SweepOptions& grid,
           const SearchOptions& asked);
int accept(const std::string& file, const CommonOptions& options, const SweepOptions& grid,
           const std::string& size);
int launch(const std::string& file, const CommonOptions& options, const ProbeOptions& probes,
           const LaunchOptions& programs);
int check(const std::string& file, const CommonOptions& options);
int describe(const std::string& name);
int bench(const BenchOptions& bench, const CommonOptions& options);
int calibrate(const CalibrateOptions& wanted, const CommonOptions& options);
int reduce_lines(const ArithmeticOptions& arithmetic, const std::string& engine);
int vectors(const ArithmeticOptions& arithmetic, const VectorOptions& options);

/// The whole program.
int main(int argc, char** argv);

}  // namespace weft::cli

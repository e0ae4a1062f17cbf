#include "weft/cli/bench/nccl_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/core/units.h"
#include "weft/input/input_error.h"
#include "weft/topology/graph.h"
#include "weft/workload/workload.h"

namespace weft::cli {
namespace {

constexpr std::string_view kSteady = "every call takes the same time, until its last rank finishes";
constexpr std::string_view kNoCuda = "Weft does not model how CUDA sets up streams and buffers";
constexpr std::string_view kNoClock = "the wall clock and the GPU's memory are not simulated";

constexpr NcclOption kNcclOptions[] = {
    {"-b,--minbytes", "SIZE", "The first size (default 8); K, M and G are powers of 1,024"},
    {"-e,--maxbytes", "SIZE", "The largest size (default 64M)"},
    {"-f,--stepfactor", "N", "The ratio between sizes (default 2); with 1, they rise by -i"},
    {"-i,--stepbytes", "SIZE", "The difference between sizes, unless -f is over 1 (default 1M)"},
    {"-t,--nthreads", "N", "Threads in each process (default 1)"},
    {"-g,--ngpus", "N", "GPUs for each thread (default 1); those of a process share a server"},
    {"-d,--datatype,--type", "NAME", "The elements' type (default float), or all"},
    {"-o,--op", "NAME",
     "sum (default), prod, max, min, avg, mulsum or all; for integers also and, or, xor"},
    {"-r,--root", "RANK", "The root of a reduce or broadcast (default 0); -1 for each in turn"},
    {"-c,--check", "N", "If not 0 (the default), carry real data and count wrong elements"},
    {"-N,--run_cycles", "N", "Print the rows so many times (default 1)"},
    {"-m,--agg_iters", "N", "Only 1; in an OSU table, the sizes as [MIN:]MAX"},
    {"-C,--report_cputime", "N", "Only 0"},
    {"-D,--device_implementation", "N", "Only 0"},
    {"-J,--output_file", "FILE", "Refused; see --json and --out"},
    {"-a,--average", "N", "Only 1 or 3, with no effect", kSteady},
    {"-n,--iters", "N", "Calls back to back, whose mean time is printed (default 20)"},
    {"-w,--warmup_iters", "N", "No effect", kSteady},
    {"-z,--blocking", "N", "If not 0, wait for each call before the next is enqueued"},
    {"-I,--per_iter_timing", "N", "No effect", kSteady},
    {"-K,--per_iter_skip", "N", "No effect", kSteady},
    {"-p,--parallel_init", "N", "No effect", kNoCuda},
    {"-y,--stream_null", "N", "No effect", kNoCuda},
    {"-G,--cudagraph", "N", "If not 0, replay the calls from a CUDA graph"},
    {"-R,--local_register", "N", "Only 0"},
    {"-x,--cta_policy", "N", "No effect", kNoCuda},
    {"-V,--device_cta_count", "N", "No effect", kNoCuda},
    {"-u,--unalign", "N", "No effect", kNoCuda},
    {"-T,--timeout", "N", "No effect", kNoClock},
    {"-S,--report_timestamps", "N", "No effect", kNoClock},
    {"-M,--memory,--memory_report", "N", "No effect", kNoClock}};

[[noreturn]] void refuse_option(char letter, std::string_view cause) {
  throw InputError({std::string{'-', letter}}, cause);
}

}  // namespace

std::span<const NcclOption> nccl_options() { return kNcclOptions; }

std::string NcclArguments::word(char letter) const {
  return has(letter) ? lower_case(trim(values_.at(letter))) : "";
}

std::optional<std::uint32_t> NcclArguments::count(char letter) const {
  if (!has(letter)) return std::nullopt;
  const std::string text = word(letter);
  char* end = nullptr;
  const std::int64_t number = std::strtoll(text.c_str(), &end, 0);
  constexpr std::int32_t kMax = std::numeric_limits<std::int32_t>::max();
  if (text.empty() || *end != '\0' || number < 0 || number > kMax) {
    refuse_option(letter, fmt::format("{} is not a whole number from 0 to {}",
                                      quote(values_.at(letter)), readable_count(kMax)));
  }
  return static_cast<std::uint32_t>(number);
}

// nccl-tests reads only the first letter of a unit, so 1MB is 1,048,576 bytes too.
std::optional<std::uint64_t> NcclArguments::size(char letter) const {
  if (!has(letter)) return std::nullopt;
  const std::string text = word(letter);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  std::string_view unit = trim(end);
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
  if (power > 0) unit.remove_prefix(unit.substr(1).starts_with('i') ? 2 : 1);
  if (end == text.c_str() || (!unit.empty() && unit != "b") || number < 0 || std::isnan(number))
    refuse_option(letter, quote(values_.at(letter)) + " is not a size such as 8, 64K or 1G");
  const double bytes = std::ldexp(number, static_cast<int>(10 * power));
  if (bytes > static_cast<double>(workload::kLargestTransfer))
    refuse_option(letter, "the limit is " + readable_size(workload::kLargestTransfer));
  return static_cast<std::uint64_t>(bytes);
}

bool NcclArguments::wants_all(char letter) const {
  return word(letter) == "all" || (letter == 'r' && word(letter) == "-1");
}

std::uint32_t NcclArguments::gpus_per_process() const {
  const std::uint64_t gpus = std::uint64_t{count('t').value_or(1)} * count('g').value_or(1);
  if (gpus == 0 || gpus > topology::kMaxHosts) {
    refuse_option(count('t').value_or(1) == 1 ? 'g' : 't',
                  fmt::format("a process has from 1 to {}", count_of(topology::kMaxHosts, "GPU")));
  }
  return static_cast<std::uint32_t>(gpus);
}

std::vector<std::uint64_t> NcclArguments::sizes() const {
  const std::uint64_t min = size('b').value_or(8);
  const std::uint64_t max = size('e').value_or(64_MiB);
  const std::uint64_t step = size('i').value_or(1_MiB);
  const std::uint64_t factor = count('f').value_or(has('i') ? 1 : 2);
  if (min > max) refuse_option('b', "the first size is larger than the last (-e)");
  if (factor < 2 && (step == 0 || (max - min) / step >= kMaxRows)) {
    refuse_option('i', fmt::format("steps of {} make more than the limit of {}",
                                   readable_size(step), count_of(kMaxRows, "row")));
  }
  std::vector<std::uint64_t> all{min};
  while (factor < 2 ? all.back() + step <= max : all.back() < max && all.back() <= max / factor)
    all.push_back(factor < 2 ? all.back() + step : std::max<std::uint64_t>(all.back() * factor, 1));
  return all;
}

std::vector<std::string> NcclArguments::check() const {
  if (has('J')) refuse_option('J', "Weft writes its own JSON; use --json or --out");
  if (count('C') > 0U) refuse_option('C', "Weft has no time of the CPU's to report; use -C 0");
  if (count('D') > 0U) refuse_option('D', "Weft has none of these kernels; see --algorithm");
  if (count('R') > 0U)
    refuse_option('R', "NCCL has other kernels for registered buffers, which Weft lacks");
  if (count('n') == 0U) refuse_option('n', "there must be a call to time");
  if (count('N') == 0U) refuse_option('N', "0 would print the same rows for ever");
  if (count('m').value_or(1) != 1) {
    refuse_option('m',
                  "Weft does not fuse calls as NCCL's groups do; a scenario's workload.collectives "
                  "can run several at once");
  }
  if (const std::uint32_t average = count('a').value_or(1); average != 1 && average != 3)
    refuse_option('a',
                  "Weft times a call until its last rank finishes, and no single rank; use 1 or 3");

  std::map<std::string_view, std::vector<std::string_view>> ignored;
  for (const NcclOption& option : kNcclOptions) {
    if (!option.ignored_because.empty() && count(option.letter()))
      ignored[option.ignored_because].push_back(option.names.substr(0, 2));
  }
  if (has('i') && count('f') > 1U) ignored["the sizes rise by -f"].emplace_back("-i");
  std::vector<std::string> sentences;
  sentences.reserve(ignored.size());
  for (const auto& [reason, names] : ignored)
    sentences.push_back(fmt::format("{}: {}", fmt::join(names, ", "), reason));
  return sentences;
}

}  // namespace weft::cli

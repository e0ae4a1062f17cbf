#include "weft/cli/bench/osu_bench.h"

#include <fmt/format.h>

#include <boost/json/value.hpp>
#include <filesystem>

#include "weft/core/text.h"

namespace weft::cli {

struct OsuProgram {
  std::string_view name;
  std::string_view title;
  std::string_view kind;
  std::string_view benchmark = "collective";

  bool is_collective() const { return benchmark == "collective"; }
  bool is_bandwidth() const { return !is_collective() && benchmark != "latency"; }
};

namespace {

constexpr OsuProgram kOsuPrograms[] = {
    {"osu_latency", "Latency", "sendrecv", "latency"},
    {"osu_bw", "Bandwidth", "sendrecv", "bandwidth"},
    {"osu_bibw", "Bi-Directional Bandwidth", "sendrecv", "bidirectional"},
    {"osu_allreduce", "Allreduce Latency", "allreduce"},
    {"osu_reduce", "Reduce Latency", "reduce"},
    {"osu_bcast", "Broadcast Latency", "broadcast"},
    {"osu_reduce_scatter", "Reduce_scatter Latency", "reducescatter"},
    {"osu_allgather", "Allgather Latency", "allgather"},
    {"osu_alltoall", "All-to-All Personalized Exchange Latency", "alltoall"},
    {"osu_barrier", "Barrier Latency", "barrier"}};

/// By its own name, with or without a path, or by that of its benchmark.
const OsuProgram* osu_program_named(const std::string& operand) {
  const std::string name = lower_case(std::filesystem::path(operand).filename().string());
  for (const OsuProgram& program : kOsuPrograms) {
    if (name == program.name || (!program.is_collective() && name == program.benchmark))
      return &program;
  }
  if (!name.starts_with("osu_")) return nullptr;
  std::vector<std::string_view> names;
  for (const OsuProgram& program : kOsuPrograms) names.push_back(program.name);
  throw InputError({"bench"},
                   fmt::format("Weft has no {}; it has {}", quote(name), fmt::join(names, ", ")));
}

const OsuProgram* osu_program_of(const workload::CollectiveKind& kind) {
  const OsuProgram* const program = std::ranges::find(kOsuPrograms, kind.name, &OsuProgram::kind);
  return program != std::end(kOsuPrograms) && program->is_collective() ? program : nullptr;
}

/// OSU's -m is [MIN:]MAX, where nccl-tests has -b and -e.
void take_osu_sizes(const std::string& range, NcclArguments& arguments) {
  if (arguments.has('b') || arguments.has('e'))
    throw InputError({"-m"}, "give the sizes by -m, or by -b and -e");
  const std::size_t colon = range.find(':');
  const std::string min = colon == std::string::npos ? "" : range.substr(0, colon);
  const std::string max = colon == std::string::npos ? range : range.substr(colon + 1);
  try {
    for (const auto& [letter, text] : {std::pair{'b', min}, {'e', max}}) {
      if (!text.empty()) arguments.set(letter, text);
      arguments.size(letter);
    }
  } catch (const InputError&) {
    throw InputError({"-m"}, quote(range) + " is not a range of sizes such as 8:64K");
  }
}

void check_osu_options(const BenchOptions& bench, bool is_named) {
  if (!bench.against.empty())
    throw InputError({"--against"}, "it reads the logs of nccl-tests, and not OSU's");
  for (const char letter : {'d', 'o', 'r'}) {
    if (bench.arguments.wants_all(letter))
      throw InputError({std::string{'-', letter}}, "an OSU table is for one value");
  }
  if (bench.arguments.count('N') > 1U) throw InputError({"-N"}, "an OSU table has each size once");
  if (is_named && bench.arguments.has('i'))
    throw InputError({"-i"}, "every iteration would take the same time, so Weft runs one");
}

}  // namespace

std::optional<OsuBench> OsuBench::from(BenchOptions bench, const CommonOptions& options) {
  const OsuProgram* const named = osu_program_named(bench.kind);
  if (named == nullptr && !bench.against.empty()) return std::nullopt;
  if (named != nullptr) bench.kind = named->kind;
  const std::string range = bench.arguments.word('m');
  bench.arguments.set('m', "1");
  OsuBench osu;
  osu.setup = set_up_bench(bench, options);
  scenario::Document& document = osu.setup.document;
  const scenario::Document::Entry* const library = document.find("workload.library");
  if (library == nullptr ? named == nullptr : lower_case(library->value.text) != "mpi") {
    if (named == nullptr) return std::nullopt;
    throw InputError(library->where, fmt::format("{} runs under MPI", named->name));
  }
  osu.program_ = named != nullptr ? named : osu_program_of(*osu.setup.kind);
  if (osu.program_ == nullptr) return std::nullopt;
  const OsuProgram& program = *osu.program_;
  const workload::CollectiveKind& kind = *osu.setup.kind;
  check_osu_options(bench, named != nullptr);
  if (!range.empty()) take_osu_sizes(range, bench.arguments);
  if (const scenario::Document::Entry* const entry = document.find("workload.mpi.benchmark"))
    throw InputError(entry->where, "bench picks the benchmark by its name");

  const auto offer = [&](const char* key, std::string_view value) {
    const bool is_open = document.find(key) == nullptr;
    if (is_open) document.set(key, std::string(value), "bench");
    return is_open;
  };
  offer("workload.library", "mpi");
  offer("workload.mpi.benchmark", program.benchmark);
  if (kind.has_data() && !kind.reduces) offer("workload.type", "uint8");
  const bool picks_ends = !program.is_collective() && offer("workload.hosts", "0,1");
  if (picks_ends) {
    // Two hosts share a switch, unless the user describes more of a cluster.
    const auto describes = [](const auto& entry) {
      const auto& [key, given] = entry;
      return key.starts_with("topology.") && (key != "topology.hosts" || given.value.text != "2");
    };
    if (std::ranges::none_of(document.entries(), describes)) offer("topology.kind", "star");
    if (document.find("topology.file") == nullptr &&
        document.find("topology.switches") == nullptr && takes_host_count(document))
      offer("topology.hosts", "2");
  }
  const plan::Scenario empty = complete_cluster(osu.setup, bench.arguments);
  if (picks_ends) document.set("workload.hosts", fmt::format("0,{}", empty.hosts() - 1), "bench");

  // OSU counts one rank's block of an all-gather or an all-to-all, and the whole of a sum.
  const workload::Collective& coll = empty.workload.collectives.front();
  const std::uint64_t parts = kind.has_equal_parts() ? coll.ranks() : 1;
  osu.blocks_ = kind.reduces ? 1 : parts;
  const std::uint64_t unit = size_of(coll.reduction.type) * parts / osu.blocks_;
  NcclArguments& arguments = bench.arguments;
  if (!arguments.has('b')) arguments.set('b', std::to_string(unit));
  const std::uint64_t largest = program.is_collective() ? 1_MiB : 4_MiB;
  if (!arguments.has('e'))
    arguments.set('e', std::to_string(std::max(largest, arguments.size('b').value())));
  for (const std::uint64_t size :
       kind.has_data() ? arguments.sizes() : std::vector<std::uint64_t>{0}) {
    const std::uint64_t whole = size - size % unit;
    if ((whole > 0 || size == 0) && (osu.sizes.empty() || whole > osu.sizes.back()))
      osu.sizes.push_back(whole);
  }
  if (osu.sizes.empty())
    throw InputError({"-e"}, fmt::format("no size holds whole elements; the least is {}", unit));
  return osu;
}

plan::Scenario OsuBench::scenario(std::uint64_t size) const {
  return scenario_at(setup.document, size * blocks_);
}

std::string OsuBench::title() const {
  return fmt::format("# OSU MPI {} Test, simulated by Weft\n", program_->title);
}

std::string OsuBench::heading() const {
  if (!setup.kind->has_data()) return "# Avg Latency(us)\n";
  return fmt::format("{:<10}{:>20}\n", "# Size",
                     program_->is_collective()  ? "Avg Latency(us)"
                     : program_->is_bandwidth() ? "Bandwidth (MB/s)"
                                                : "Latency (us)");
}

std::string OsuBench::add_row(const boost::json::value& collective) {
  const std::uint64_t size = collective.at("bytes").to_number<std::uint64_t>() / blocks_;
  const double microseconds = collective.at("time_ns").to_number<double>() / 1e3;
  const double figure = program_->is_bandwidth() && size == 0 ? 0
                        : program_->is_bandwidth() ? static_cast<double>(size) / microseconds
                                                   : microseconds;
  rows_.push_back(boost::json::object{{"size", size}, {"value", figure}});
  return setup.kind->has_data() ? fmt::format("{:<10}{:>20.2f}\n", size, figure)
                                : fmt::format("{:>17.2f}\n", figure);
}

boost::json::object OsuBench::json() const {
  return {{"program", std::string(program_->name)},
          {"unit", program_->is_bandwidth() ? "MB/s" : "us"},
          {"rows", rows_}};
}

}  // namespace weft::cli

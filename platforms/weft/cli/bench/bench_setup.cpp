#include "weft/cli/bench/bench_setup.h"

#include <fmt/format.h>

#include <utility>

#include "weft/cli/common.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/topology/kinds.h"
#include "weft/workload/readers/nccl/nccl_names.h"

namespace weft::cli {
namespace {

const workload::CollectiveKind* kind_of_program(const std::string& program) {
  constexpr std::pair<std::string_view, std::string_view> kLacking[] = {
      {"gather", "a scenario's incast is its traffic"},
      {"scatter", "a scenario's flows can make its traffic"},
      {"alltoallv", "a scenario's flows can make its traffic"},
      {"hypercube", "allgather with --algorithm halving-doubling moves the same data"}};
  const std::string name = readers::collective_of_program(program);
  if (const auto* const kind = find_row(workload::kCollectives, name)) return kind;
  for (const auto& [lacking, instead] : kLacking) {
    if (name == lacking)
      throw InputError({"bench"}, fmt::format("Weft has no {}; {}", name, instead));
  }
  throw InputError({"bench"}, quote(program) + " is not a collective; try allreduce");
}

bool uses_option(const workload::CollectiveKind* kind, char letter) {
  return letter == 'o' ? kind->reduces : letter == 'r' ? kind->has_root() : kind->has_data();
}

/// What nccl-tests does with a library. Without one there is a single call, and nothing to launch.
void set_calls(BenchSetup& setup, const NcclArguments& arguments, workload::Library library) {
  scenario::Document& document = setup.document;
  if (library != workload::Library::Nccl) {
    for (const char letter : {'n', 'z', 'G'}) {
      if (arguments.has(letter))
        setup.ignored.push_back(fmt::format("-{}: without NCCL, each size is one call", letter));
    }
    return;
  }
  const auto offer = [&](const char* key, std::uint32_t value, const char* option) {
    if (document.find(key) == nullptr) document.set(key, std::to_string(value), option);
  };
  offer("workload.iterations", arguments.count('z') > 0U ? 1 : arguments.count('n').value_or(20),
        "-n");
  if (arguments.count('G') > 0U) {
    document.set("workload.nccl.graph", "true", "-G");
  } else if (arguments.count('g') > 1U && document.find("workload.nccl.graph") == nullptr) {
    offer("workload.nccl.gpus_per_thread", arguments.count('g').value(), "-g");
  }
}

/// Servers that run NCCL are cabled in rails. A rack has as many as one of its trays has GPUs.
plan::Scenario on_rails(scenario::Document& document, plan::Scenario tree) {
  constexpr std::uint32_t kMaxRails = 16;
  constexpr std::uint32_t kGpusInATray = 4;
  const std::uint32_t gpus = tree.settings.server.gpus;
  const std::uint32_t rails = gpus <= kMaxRails ? gpus : kGpusInATray;
  if (gpus == 1 || tree.hosts() <= gpus || tree.hosts() % gpus != 0 || gpus % rails != 0)
    return tree;
  document.set("topology.kind", "rail", "bench");
  document.set("topology.rails", std::to_string(rails), "bench");
  return scenario_at(document, 0);
}

}  // namespace

BenchSetup set_up_bench(const BenchOptions& bench, const CommonOptions& options) {
  const NcclArguments& arguments = bench.arguments;
  BenchSetup setup{.kind = kind_of_program(bench.kind), .ignored = arguments.check()};
  scenario::Document& document = setup.document;
  document.set("weft", "1", "bench");
  document.set("workload.kind", std::string(setup.kind->name), "bench");
  const auto pass_on = [&](const char* key, const std::string& value, const char* option) {
    if (!value.empty()) document.set(key, value, option);
  };
  pass_on("fabric", bench.fabric, "--fabric");
  pass_on("topology.hosts", bench.hosts, "--hosts");
  pass_on("workload.algorithm", bench.algorithm, "--algorithm");
  if (bench.quick) pass_on("sim.detail", "loose", "--quick");
  if (const auto checks = arguments.count('c'))
    pass_on("sim.payload", *checks > 0 ? "true" : "false", "-c");
  for (const auto& [letter, field] : {std::pair{'d', "type"}, {'o', "op"}, {'r', "root"}}) {
    if (!arguments.has(letter)) continue;
    std::string value = arguments.word(letter);
    if (const auto type = readers::nccl_type_named(value); type && letter == 'd')
      value = name_of(*type);
    if (!uses_option(setup.kind, letter)) {
      setup.ignored.push_back(fmt::format("-{}: {} has no {}", letter, setup.kind->name, field));
    } else if (!arguments.wants_all(letter)) {
      document.set(std::string("workload.") + field, value, {'-', letter});
    }
  }
  document.apply_options(options.assignments, options.seed);

  for (const char* key : {"workload.kind", "workload.size", "workload.file", "workload.flows",
                          "workload.collectives", "workload.jobs"}) {
    const scenario::Document::Entry* const entry = document.find(key);
    if (entry == nullptr || !entry->from_option) continue;
    throw InputError(entry->where, "bench makes its own workload, with sizes from -b, -e and -f");
  }
  return setup;
}

bool takes_host_count(const scenario::Document& document) {
  const scenario::Document::Entry* const entry = document.find("topology.kind");
  const topology::Kind* const kind =
      entry == nullptr ? nullptr : topology::find_kind(lower_case(entry->value.text));
  return kind == nullptr || kind->fixed_hosts == 0;
}

plan::Scenario complete_cluster(BenchSetup& setup, const NcclArguments& arguments) {
  scenario::Document& document = setup.document;
  const auto lacks = [&](const char* key) { return document.find(key) == nullptr; };
  const std::uint32_t gpus = arguments.gpus_per_process();
  if (gpus > 1 && lacks("server.gpus")) document.set("server.gpus", std::to_string(gpus), "-g");
  const bool is_generated = lacks("topology.file") && lacks("topology.switches");
  const bool is_shape_open = is_generated && lacks("topology.kind") && lacks("topology.tiers") &&
                             lacks("topology.radix") && lacks("topology.oversubscription") &&
                             lacks("topology.planes");
  if (is_generated) {
    if (lacks("topology.kind")) document.set("topology.kind", "fat-tree", "bench");
    // Without mpirun, nccl-tests is one process.
    if (lacks("topology.hosts") && takes_host_count(document))
      document.set("topology.hosts", std::to_string(gpus > 1 ? gpus : 16), "bench");
  }

  plan::Scenario empty = scenario_at(document, 0);
  const std::vector<std::uint32_t>& hosts = empty.workload.collectives.front().hosts;
  if (hosts.size() % gpus != 0) {
    throw InputError({"-g"},
                     fmt::format("{} cannot be split into processes of {}; --hosts counts all GPUs",
                                 count_of(hosts.size(), "rank"), count_of(gpus, "GPU")));
  }
  for (std::size_t rank = 0; rank < hosts.size(); ++rank) {
    if (rank % gpus == 0 || empty.share_server(hosts[rank - 1], hosts[rank])) continue;
    throw InputError({"-g"},
                     fmt::format("ranks {} and {} are of one process, but in different servers",
                                 rank - 1, rank));
  }
  const workload::Library library = empty.workload.collectives.front().library;
  set_calls(setup, arguments, library);
  return is_shape_open && library == workload::Library::Nccl ? on_rails(document, std::move(empty))
                                                             : empty;
}

std::vector<scenario::Document> each_reduction(const BenchSetup& setup,
                                               const NcclArguments& arguments) {
  std::vector<scenario::Document> documents{setup.document};
  const auto vary = [&](char letter, const char* key, const auto& values, const auto& name) {
    if (!arguments.wants_all(letter) || !uses_option(setup.kind, letter)) return;
    for (const scenario::Document& document : std::exchange(documents, {})) {
      for (const auto& value : values)
        documents.emplace_back(document).set(key, std::string(name(value)), {'-', letter});
    }
  };
  vary('d', "workload.type", readers::kNcclTypes, [](DataType type) { return name_of(type); });
  vary('o', "workload.op", readers::kNcclOps, [](std::string_view op) { return op; });
  return documents;
}

plan::Scenario scenario_at(scenario::Document document, std::uint64_t size) {
  if (find_row(workload::kCollectives, document.find("workload.kind")->value.text)->has_data())
    document.set("workload.size", std::to_string(size), "-e");
  return plan::resolve(document);
}

std::uint64_t nccl_tests_size(const workload::Collective& coll, std::uint64_t size) {
  const std::uint64_t unit = coll.kind->has_equal_parts() ? std::uint64_t{16} * coll.ranks()
                                                          : size_of(coll.reduction.type);
  return size - size % unit;
}

}  // namespace weft::cli

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "weft/core/quantity.h"
#include "weft/core/random.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/chakra/chakra_steps.h"
#include "weft/workload/readers/dependencies.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"

namespace weft::readers {
namespace {

using workload::Step;

auto compared_fields(const Step& step) {
  return std::tie(step.kind, step.collective, step.is_on_host, step.duration, step.bytes, step.peer,
                  step.tag, step.family, step.root, step.resource, step.after, step.line);
}

std::uint64_t hash_of(const std::vector<Step>& steps) {
  Seed hash;
  for (const Step& step : steps)
    hash = hash / step.duration.count() / step.bytes / step.peer / step.tag / step.family;
  return hash.value;
}

class ChakraReader {
 public:
  ChakraReader(const std::vector<std::string>& names, const Options& options)
      : names_(names), options_(options) {
    if (options.groups) given_groups_ = read_groups(*options.groups);
  }

  void add(std::uint32_t rank, std::string_view bytes) {
    const std::string& name = names_[rank];
    std::vector<ChakraNode> nodes = parse_chakra(name, bytes);
    find_streams(nodes);
    restore_from_arguments(nodes);
    const RecordedGroups recorded = recorded_groups(name, nodes);
    ChakraRank file{name, rank, trace_.ranks(), names_.size() == 1, nodes, recorded, given_groups_};
    if (rank == 0) {
      file.ranks = file.stands_for_all ? ranks_for_lone(file)
                                       : checked_ranks(names_.size(), options_, {name});
      trace_.script_of_rank.resize(file.ranks);
      groups_ = std::make_unique<GroupTable>(file.ranks, names_);
    }
    std::vector<Step> steps = lower_rank(file, options_.flops, *groups_, counts_);
    groups_->compare(rank, steps);
    trace_.script_of_rank[rank] = script_for(std::move(steps), name);
    if (rank == 0) first_counts_ = counts_;
    if (!file.stands_for_all || counts_.exchanges == 0) return;
    // In a gather or a scatter, each rank has a part of its own.
    for (ChakraCounts again; ++file.rank < file.ranks;) {
      trace_.script_of_rank[file.rank] =
          script_for(lower_rank(file, options_.flops, *groups_, again), name);
    }
  }

  Reading finish() {
    if (counts_.nodes == 0) throw InputError({names_[0]}, "the Chakra trace has no nodes");
    trace_.families = groups_->take_families();
    if (counts_.sends + counts_.receives > 0) {
      result_.warnings = check_messages(trace_, [&](std::uint32_t rank, const Step& step) {
        return record_in(names_[names_.size() == 1 ? 0 : rank], step.line);
      });
    }
    result_.uses.flops = counts_.timed_by_flops > 0;
    summarise();
    add_notes();
    add_warnings();
    result_.content = std::move(trace_);
    return std::move(result_);
  }

 private:
  std::uint32_t ranks_for_lone(const ChakraRank& file) {
    std::size_t listed = 0;
    for (const ChakraNode& node : file.nodes) {
      if (node.type != ChakraNode::Type::Collective || node.is_on_host) continue;
      if (const auto* members = file.members_of(node)) listed = std::max(listed, members->size());
    }
    const std::uint32_t ranks = checked_ranks(
        listed > 1 ? listed : options_.ranks.value_or(options_.hosts), options_, {file.file});
    result_.notes.push_back(fmt::format("this is one rank's file, which each of {} replays ({})",
                                        count_of(ranks, "rank"),
                                        listed > 1 ? "its group's size" : "workload.ranks"));
    return ranks;
  }

  std::uint32_t script_for(std::vector<Step> steps, const std::string& name) {
    const auto [entry, is_new] = script_of_hash_.emplace(hash_of(steps), trace_.scripts.size());
    if (!is_new && std::ranges::equal(steps, trace_.scripts[entry->second].steps, {},
                                      compared_fields, compared_fields)) {
      return entry->second;
    }
    kept_steps_ += steps.size();
    for (const Step& step : steps) kept_dependencies_ += step.after.size();
    if (kept_steps_ > kMaxSteps) throw InputError({name}, over_limit(kMaxSteps, "node"));
    if (kept_dependencies_ > kMaxDependencies)
      throw InputError({name}, over_limit(kMaxDependencies, "dependency", "dependencies"));
    trace_.scripts.push_back({std::move(steps), name});
    check_total_time(trace_.scripts.back());
    return static_cast<std::uint32_t>(trace_.scripts.size() - 1);
  }

  void summarise() {
    const ChakraCounts& first = first_counts_;
    std::string& text = result_.summary;
    text = count_of(trace_.ranks(), "rank");
    if (names_.size() > 1) text += fmt::format(", {}", count_of(counts_.nodes, "node"));
    text += fmt::format("; rank 0 has {}: {} compute", count_of(first.nodes, "node"),
                        readable_count(first.computes));
    if (first.collectives > 0) {
      text += fmt::format(", {} ({})", count_of(first.collectives, "collective"),
                          count_of(first.collective_bytes, "byte"));
    }
    if (first.sends + first.receives > 0) {
      text += fmt::format(", {} ({}), {}", count_of(first.sends, "send"),
                          count_of(first.sent_bytes, "byte"), count_of(first.receives, "receive"));
    }
    if (first.wrappers > 0) text += ", " + count_of(first.wrappers, "host-side wrapper");
  }

  void add_notes() {
    const auto note = [&](bool applies, std::string text) {
      if (applies) result_.notes.push_back(std::move(text));
    };
    note(counts_.wrappers > 0, "host-side wrappers of communication take time, and send nothing");
    note(counts_.rooted > 0, "Chakra names no root, so it is a group's first rank");
    note(counts_.exchanges > 0,
         "gathers, scatters and all-to-alls with splits run as sends and receives, as in NCCL");
    note(counts_.evened > 0,
         "all-to-alls are even; to follow their splits, give every rank's file");
    note(counts_.all_gathers > 0, "an all-gather's comm_size is one rank's piece, as in ASTRA-sim");
    note(counts_.in_streams > 0,
         "a stream's kernels run in the order of their launches, and streams overlap");
    note(counts_.timed_by_flops > 0,
         fmt::format("nodes with num_ops and no time run at {:g} TFLOP/s (workload.tflops)",
                     options_.flops / 1e12));
    note(counts_.memory_nodes > 0, "memory loads and stores take their recorded time");
    note(counts_.in_streams == 0 && trace_.families.size() + (counts_.sends > 0 ? 1 : 0) > 1,
         "a rank's sends and its different groups' collectives may overlap; ASTRA-sim runs one at "
         "a time");
  }

  void add_warnings() {
    const auto warn = [&](const ChakraCounts::Anomaly& anomaly, std::string_view text) {
      if (anomaly.count > 0) result_.warnings.push_back(fmt::format("{}: {}", anomaly.first, text));
    };
    warn(counts_.absent_controls,
         fmt::format("ignored {} on absent nodes",
                     count_of(counts_.absent_controls.count, "control dependency",
                              "control dependencies")));
    warn(counts_.circular_controls,
         fmt::format("control dependencies, which in a PyTorch trace name callers, make a cycle "
                     "in {}; there, data dependencies alone give the order",
                     count_of(counts_.circular_controls.count, "file")));
    warn(counts_.host_transfers,
         fmt::format("is_cpu_op marks {} with a comm_size; as in ASTRA-sim, that means no traffic",
                     count_of(counts_.host_transfers.count, "node")));
    warn(counts_.converted_times,
         "the names suggest Chakra's text converter, which writes nanoseconds as microseconds; "
         "compute may be 1,000 times too long");
  }

  const std::vector<std::string>& names_;
  const Options& options_;
  GroupNames given_groups_;
  std::unique_ptr<GroupTable> groups_;
  ChakraCounts counts_;
  ChakraCounts first_counts_;
  workload::Trace trace_;
  std::map<std::uint64_t, std::uint32_t> script_of_hash_;
  std::uint64_t kept_steps_ = 0;
  std::uint64_t kept_dependencies_ = 0;
  Reading result_{.format = "Chakra trace", .uses = {.groups = true}};
};

}  // namespace

Reading read_chakra(const std::vector<std::string>& names,
                    const std::function<std::string(std::uint32_t)>& load, const Options& options) {
  ChakraReader reader(names, options);
  for (std::uint32_t rank = 0; rank < names.size(); ++rank) reader.add(rank, load(rank));
  return reader.finish();
}

}  // namespace weft::readers

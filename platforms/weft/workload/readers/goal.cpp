#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <unordered_map>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/dependencies.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/formats.h"
#include "weft/workload/readers/goal_tokens.h"

namespace weft::readers {
namespace {

using workload::Step;

constexpr std::uint32_t kCpus = 256;

struct Requirement {
  std::string_view later;
  std::string_view earlier;
  bool needs_only_start = false;
  std::uint32_t line = 0;
};

struct Block {
  std::uint32_t rank = 0;
  std::vector<Step> steps;
  std::vector<std::string_view> labels;  // by step
  std::unordered_map<std::string_view, std::uint32_t> step_of_label;
  std::vector<Requirement> requirements;
};

/// Makes each send wait until its cpu is free of calcs, without holding it while the data moves.
void queue_sends_for_cpus(std::vector<Step>& steps) {
  std::bitset<kCpus> is_contended;
  for (const Step& step : steps) {
    if (step.duration > 0_ps) is_contended.set(step.resource);
  }
  std::vector<Step> queued;
  Indices place;
  for (Step& step : steps) {
    for (std::uint32_t& earlier : step.after) earlier = place[earlier];
    for (std::uint32_t& earlier : step.after_start) earlier = place[earlier];
    if (step.kind == Step::Kind::Send && is_contended[step.resource]) {
      queued.push_back({.is_on_host = true,
                        .resource = step.resource,
                        .after = std::exchange(step.after, {std::uint32_t(queued.size())}),
                        .after_start = std::exchange(step.after_start, {}),
                        .line = step.line});
    }
    if (step.kind != Step::Kind::Compute) step.resource = Step::kNoResource;
    place.push_back(static_cast<std::uint32_t>(queued.size()));
    queued.push_back(std::move(step));
  }
  steps = std::move(queued);
}

class GoalReader {
 public:
  GoalReader(const TextFile& file, const Options& options)
      : file_(file), tokens_(file), options_(options) {}

  Reading read() {
    tokens_.expect("num_ranks");
    const std::uint64_t declared = tokens_.number("the count of ranks");
    const Location header = tokens_.where();
    const std::uint32_t ranks = checked_ranks(declared, options_, header);
    trace_.scripts.push_back({.source = file_.name()});  // for the ranks that do nothing
    trace_.script_of_rank.resize(ranks);
    has_block_.resize(ranks);
    while (!tokens_.peek().empty()) read_block();

    Reading result{.format = "GOAL schedule"};
    result.warnings = check_messages(
        trace_, [&](std::uint32_t, const Step& step) { return file_.at(step.line); });
    if (const auto absent = std::ranges::count(has_block_, false)) {
      result.warnings.push_back(message_at(header, "there is no block for {} of the {}", absent,
                                           count_of(ranks, "rank")));
    }
    if (first_nic_line_ != 0) {
      result.warnings.push_back(message_at(
          file_.at(first_nic_line_), "nic numbers are ignored; a rank is one host, not a server"));
    }
    result.summary = fmt::format("{}, {} ({}), {}, {}", count_of(ranks, "rank"),
                                 count_of(sends_, "send"), count_of(bytes_, "byte"),
                                 count_of(receives_, "receive"), count_of(calcs_, "calc"));
    result.content = std::move(trace_);
    return result;
  }

 private:
  std::uint32_t read_below(std::uint64_t bound, std::string_view what) {
    const std::uint64_t value = tokens_.number(fmt::format("a {} number", what));
    if (value >= bound)
      throw InputError(tokens_.where(), "{} {} is out of range: 0 to {}", what, value, bound - 1);
    return static_cast<std::uint32_t>(value);
  }

  void read_block() {
    tokens_.expect("rank");
    Block block{.rank = read_below(trace_.ranks(), "rank")};
    if (has_block_[block.rank])
      throw InputError(tokens_.where(), "rank {} has a second block", block.rank);
    has_block_[block.rank] = true;
    tokens_.expect("{");
    while (!tokens_.accept("}")) read_statement(block);
    resolve(block);
    if (block.steps.empty()) return;
    queue_sends_for_cpus(block.steps);
    trace_.script_of_rank[block.rank] = static_cast<std::uint32_t>(trace_.scripts.size());
    trace_.scripts.push_back({std::move(block.steps), file_.name()});
    check_total_time(trace_.scripts.back());
  }

  void read_statement(Block& block) {
    const std::string_view first = tokens_.label();
    const bool needs_only_start = tokens_.accept("irequires");
    if (needs_only_start || tokens_.accept("requires")) {
      block.requirements.push_back({first, tokens_.label(), needs_only_start, tokens_.line()});
      return;
    }
    const bool is_labelled = tokens_.accept(":");
    if (is_labelled && !block.step_of_label.emplace(first, block.steps.size()).second)
      throw InputError(tokens_.where(), "rank {} has the label {} twice", block.rank, quote(first));
    if (sends_ + receives_ + calcs_ == kMaxSteps)
      throw InputError(tokens_.where(), over_limit(kMaxSteps, "operation"));
    block.labels.push_back(is_labelled ? first : "");
    block.steps.push_back(read_operation(is_labelled ? tokens_.label() : first, block.rank));
  }

  Step read_operation(std::string_view name, std::uint32_t rank) {
    Step step{.resource = 0, .line = tokens_.line()};
    const bool is_receive = equal_ignoring_case(name, "recv");
    if (is_receive || equal_ignoring_case(name, "send")) {
      step.kind = is_receive ? Step::Kind::Receive : Step::Kind::Send;
      step.bytes = checked_size(tokens_.number("a size such as 4096b"), file_.at(step.line));
      tokens_.expect("b");
      tokens_.expect(is_receive ? "from" : "to");
      const std::uint32_t ranks = trace_.ranks();
      step.peer = is_receive && tokens_.accept("-1")
                      ? Step::kAny
                      : (read_below(ranks, "rank") + ranks - rank) % ranks;
      ++(is_receive ? receives_ : sends_);
      if (!is_receive) bytes_ += step.bytes;
    } else if (equal_ignoring_case(name, "calc")) {
      const std::uint64_t nanoseconds = tokens_.number("a time in whole nanoseconds");
      step.duration = checked_time(static_cast<double>(nanoseconds), 1_ns, tokens_.where());
      ++calcs_;
    } else {
      throw InputError(
          tokens_.where(),
          "expected send, recv, calc, 'a requires b' or 'a irequires b'; found " + quote(name));
    }
    read_options(step);
    return step;
  }

  void read_options(Step& step) {
    while (tokens_.line_goes_on()) {
      if (tokens_.accept("tag")) {
        const bool is_any = step.kind == Step::Kind::Receive && tokens_.accept("-1");
        step.tag = is_any ? Step::kAny : read_below(Step::kAny, "tag");
      } else if (tokens_.accept("cpu")) {
        step.resource = read_below(kCpus, "cpu");
      } else if (tokens_.accept("nic")) {
        if (read_below(kCpus, "nic") > 0 && first_nic_line_ == 0) first_nic_line_ = step.line;
      } else {
        return;
      }
    }
  }

  void resolve(Block& block) const {
    for (const Requirement& requirement : block.requirements) {
      const auto step_of = [&](std::string_view label) {
        const auto entry = block.step_of_label.find(label);
        if (entry != block.step_of_label.end()) return entry->second;
        throw InputError(file_.at(requirement.line), "rank {} has no label {}", block.rank,
                         quote(label));
      };
      Step& later = block.steps[step_of(requirement.later)];
      (requirement.needs_only_start ? later.after_start : later.after)
          .push_back(step_of(requirement.earlier));
    }
    const Indices cycle = sort_steps(block.steps);
    if (cycle.empty()) return;
    const auto name = [&](std::uint32_t step) { return quote(block.labels[step]); };
    throw InputError(file_.at(block.steps[cycle.front()].line), "rank {} has a cycle: {}",
                     block.rank, describe_cycle(cycle, name));
  }

  const TextFile& file_;
  GoalTokens tokens_;
  const Options& options_;
  workload::Trace trace_;
  std::vector<bool> has_block_;
  std::uint64_t sends_ = 0;
  std::uint64_t receives_ = 0;
  std::uint64_t calcs_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint32_t first_nic_line_ = 0;
};

}  // namespace

Reading read_goal(const TextFile& file, const Options& options) {
  return GoalReader(file, options).read();
}

}  // namespace weft::readers

#include "weft/plan/workload/job_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/jobs/bound_trace.h"
#include "weft/workload/jobs/open_loop_traffic.h"
#include "weft/workload/libraries/deepep/deepep.h"
#include "weft/workload/workload.h"

namespace weft::plan {

using workload::Step;
using workload::Trace;

constexpr std::uint32_t kLongestBacklog = 1U << 16;  // of a host's background flows

JobBuilder::JobBuilder(JobFields& source, workload::Scheduler& scheduler, bool shares)
    : fields_(source),
      settings_(source.settings),
      scenario_(source.resolver.scenario),
      scheduler_(scheduler),
      shares_(shares),
      index_(static_cast<std::uint32_t>(scenario_.workload.jobs.size())) {
  job_.kind = settings_.kind_name;
  job_.name = !settings_.collective.job.empty() ? settings_.collective.job
              : fields_.is_entry()              ? job_.kind + std::to_string(index_ + 1)
                                                : job_.kind;
  job_.start = settings_.collective.start;
  job_.seed = scenario_.seed() / "job" / index_;
}

void JobBuilder::build(std::optional<readers::Reading> reading) {
  using enum scenario::WorkloadKind;
  const scenario::WorkloadKind kind = settings_.kind();
  choose_network();
  if (reading) {
    if (auto* const trace = std::get_if<Trace>(&reading->content)) {
      build_trace(std::move(*trace));
    } else if (auto* const sizes = std::get_if<workload::SizeDistribution>(&reading->content)) {
      build_background(std::move(*sizes));
    } else if (const auto* const custom =
                   std::get_if<workload::CustomAlgorithm>(&reading->content)) {
      build_collective(custom);
    } else {
      fields_.fail("file",
                   "a file of flows names its own hosts, so it can only be the whole workload");
    }
    job_.summary = reading->summary + (job_.summary.empty() ? "" : "; " + job_.summary);
  } else if (kind == Collective) {
    settings_.collective.kind_name = settings_.kind_name;
    build_collective(nullptr);
  } else if (kind == Training) {
    build_training();
  } else if (kind == Inference) {
    build_serving();
  } else if (kind == Experts) {
    build_experts();
  } else if (kind == Checkpoint) {
    build_checkpoint();
  } else if (kind == Background) {
    fields_.require("size", "background flows need a size, or a file with a distribution of sizes");
    if (settings_.collective.size == 0) fields_.fail("size", "empty flows cannot make up a load");
    build_background({{{static_cast<double>(settings_.collective.size), 1}}});
  } else {
    build_pattern();
  }
  for (const workload::Job& other : scenario_.workload.jobs) {
    if (other.name == job_.name)
      fields_.fail("name", quote(job_.name) + " is the name of an earlier job");
  }
  scenario_.workload.job_names.push_back(job_.name);
  scenario_.workload.jobs.push_back(std::move(job_));
  fields_.resolver.job_places.push_back(fields_.where("kind"));
}

void JobBuilder::choose_network() {
  using enum scenario::WorkloadKind;
  constexpr std::uint8_t kFrontEndLane = 2;  // which nothing else takes by default
  job_.lane = scenario_.data_lane();
  if (!fields_.is_entry()) return;
  fields_.use({"network"});
  if (settings_.network == scenario::Network::FrontEnd) {
    const scenario::WorkloadKind kind = settings_.kind();
    if (kind != Checkpoint && kind != Background && kind != Permutation && kind != Incast)
      fields_.fail("network",
                   "the front end carries checkpoints, background flows, permutations and incasts");
    job_.is_elsewhere = scenario_.settings.front_end.is_separate();
    job_.lane = kFrontEndLane;
  }
  if (fields_.has("lane")) job_.lane = static_cast<std::uint8_t>(settings_.lane);
  if (scenario_.format().has_priorities && job_.lane >= kPriorities)
    fields_.fail("lane", "Ethernet has the priorities 0 to 7");
}

std::optional<std::uint32_t> JobBuilder::asked_ranks() {
  const auto listed = static_cast<std::uint32_t>(settings_.collective.hosts.size());
  fields_.use({"hosts"});
  if (!fields_.has("ranks")) return listed > 0 ? std::optional(listed) : std::nullopt;
  if (listed > 0 && listed != settings_.ranks)
    fields_.fail("ranks", fmt::format("is {}, but hosts lists {}", settings_.ranks, listed));
  return settings_.ranks;
}

void JobBuilder::place(std::optional<std::uint32_t> needed, std::string_view by) {
  const std::vector<std::uint32_t>& listed = settings_.collective.hosts;
  const std::optional<std::uint32_t> asked = asked_ranks();
  if (asked && needed && *asked != *needed) {
    fields_.fail(listed.empty() ? "ranks" : "hosts",
                 fmt::format("gives {}, but {} needs {}", count_of(*asked, "rank"), by,
                             readable_count(*needed)));
  }
  if (!listed.empty() || (shares_ && !asked && !needed)) {
    job_.hosts = checked_hosts(listed, scenario_.hosts(), fields_.where("hosts"));
    return;
  }
  const std::uint32_t free = scheduler_.free_hosts();
  const std::uint32_t count = asked.value_or(needed.value_or(std::max(free, 1U)));
  if (count > free) {
    fields_.fail(asked                    ? "ranks"
                 : settings_.file.empty() ? "kind"
                                          : "file",
                 fmt::format("the job needs {}, and the topology has {}{}", count_of(count, "host"),
                             readable_count(free), free < scenario_.hosts() ? " left" : ""));
  }
  job_.hosts = scheduler_.place(count);
  fields_.resolver.places_jobs = true;
}

// Sizes are rounded up, so that none vanishes.
workload::MakeCollective JobBuilder::collective_maker() {
  return [this](const workload::CollectiveRequest& request) {
    fields_.use({"algorithm", "type"});
    const scenario::CollectiveSettings& wanted = settings_.collective;
    workload::Collective coll{request.kind,
                              find_row(workload::kAlgorithms, wanted.algorithm_name),
                              {request.type.value_or(wanted.reduction.type)}};
    for (const std::uint32_t rank : request.ranks) coll.hosts.push_back(job_.hosts[rank]);
    const std::uint64_t element = size_of(coll.reduction.type);
    const std::uint64_t unit = element * (coll.kind->has_equal_parts() ? coll.ranks() : 1);
    if (request.bytes > workload::kLargestTransfer) {
      fields_.fail("kind", fmt::format("a collective of {} is over the limit of 1 TiB",
                                       readable_size(request.bytes)));
    }
    coll.bytes = coll.kind->has_data() ? ceil_div(request.bytes, unit) * unit : 0;
    coll.root = coll.kind->has_root() ? request.root : 0;
    coll.job = index_;
    coll.family = request.family;
    coll.calls = std::max<std::uint64_t>(request.calls, 1);
    coll.is_optional = request.calls == 0;
    coll.is_listed = false;
    coll.from_experts = request.from_experts;
    const std::uint64_t each = coll.bytes / unit;
    for (const double weight : request.weights)
      coll.shares.push_back(std::llround(weight * static_cast<double>(each)) * element);
    if (request.routing && request.routing->dispatcher != workload::Dispatcher::AllToAll)
      lower_to_deepep(coll, *request.routing, request.weights);
    return add_collective(fields_.resolver, std::move(coll), fields_.where("algorithm"));
  };
}

void JobBuilder::lower_to_deepep(workload::Collective& coll, const workload::ExpertRouting& routing,
                                 const std::vector<double>& weights) {
  namespace deepep = libraries::deepep;
  const scenario::LibrarySettings& software = fields_.resolver.settings.software;
  const bool is_normal = routing.dispatcher == workload::Dispatcher::DeepEp;
  std::shared_ptr<const workload::Method>& method = exchanges_[{routing, coll.from_experts}];
  if (!method)
    method = (is_normal ? deepep::normal_method : deepep::low_latency_method)(
        {routing, coll.from_experts, weights, software.gpu, software.rates});
  coll.custom = method;
  coll.algorithm = &workload::kDeepEp;
  coll.variant = coll.from_experts ? "combine" : "dispatch";
  coll.protocol = is_normal ? "normal" : "low-latency";
  coll.channels = is_normal ? deepep::kChannels : 1;
  coll.kernel_time = software.gpu.kernel_time;
}

void JobBuilder::repeat(Trace trace, const workload::MakeCollective& make, double skew) {
  fields_.use({"steps"});
  job_.activity =
      std::make_shared<workload::BoundTrace>(std::move(trace), settings_.steps, skew, make);
  if (settings_.steps > 1)
    job_.summary += (job_.summary.empty() ? "" : ", ") + count_of(settings_.steps, "step");
}

void JobBuilder::add_noise() {
  fields_.use({"jitter", "stragglers"});
  job_.noise.jitter = settings_.jitter;
  if (settings_.stragglers == 0) return;
  if (settings_.stragglers > job_.ranks())
    fields_.fail("stragglers", "the job has only " + count_of(job_.ranks(), "rank"));
  fields_.use({"straggler_slowdown"});
  job_.noise.slowdown = settings_.straggler_slowdown;
  job_.noise.is_straggler.resize(job_.ranks());
  RandomStream random(job_.seed / "stragglers");
  for (std::uint32_t rank = 0, left = settings_.stragglers; left > 0; ++rank) {
    if (random.below(job_.ranks() - rank) >= left) continue;
    job_.noise.is_straggler[rank] = true;
    --left;
  }
}

void JobBuilder::build_collective(const workload::CustomAlgorithm* custom) {
  scenario::CollectiveSettings& wanted = settings_.collective;
  if (custom != nullptr) {
    wanted.kind_name = custom->kind->name;
    if (custom->root && fields_.has("root") && wanted.root != *custom->root)
      fields_.fail("root", fmt::format("the file's root is {}", *custom->root));
    wanted.root = custom->root.value_or(wanted.root);
  } else {
    fields_.use({"algorithm"});
  }
  place(custom != nullptr ? std::optional(custom->ranks) : std::nullopt, "the file");
  use_collective_fields(fields_);
  workload::Collective coll = checked_collective(
      fields_.resolver, wanted, job_.hosts,
      [this](std::string_view field) { return fields_.where(field); },
      custom != nullptr ? custom->chunks : 0);
  coll.job = index_;
  coll.calls = settings_.steps;
  coll.is_listed = false;
  if (custom != nullptr) {
    coll.algorithm = &workload::kMsccl;
    coll.custom = custom->method;
    coll.channels = custom->streams;
    const bool is_small = coll.bytes < custom->min_bytes;
    if (is_small || coll.bytes > custom->max_bytes) {
      scenario_.warnings.push_back(
          message_at(fields_.where("size"), "the algorithm is meant for {} or {}",
                     readable_size(is_small ? custom->min_bytes : custom->max_bytes),
                     is_small ? "more" : "less"));
    }
  }
  job_.summary = fmt::format("{}{}", coll.kind->name,
                             wanted.uses("size") ? " of " + readable_size(coll.bytes) : "");

  Trace trace{{{{{.kind = Step::Kind::Collective}}}},
              std::vector<std::uint32_t>(job_.ranks()),
              {workload::Family{workload::first_numbers(job_.ranks())}}};
  repeat(std::move(trace), [&](const workload::CollectiveRequest& /*request*/) {
    return add_collective(fields_.resolver, coll, fields_.where("algorithm"));
  });
}

void JobBuilder::build_pattern() {
  place({});
  const std::uint32_t ranks = job_.ranks();
  Trace trace{.scripts = std::vector<Trace::Script>(ranks),
              .script_of_rank = workload::first_numbers(ranks)};
  const std::vector<workload::Flow> flows = pattern_flows(fields_, ranks, job_.seed);
  for (const workload::Flow& flow : flows) {
    const std::uint32_t ahead = (flow.destination + ranks - flow.source) % ranks;
    trace.scripts[flow.source].steps.push_back(
        {.kind = Step::Kind::Send, .bytes = flow.bytes, .peer = ahead});
    trace.scripts[flow.destination].steps.push_back(
        {.kind = Step::Kind::Receive, .bytes = flow.bytes, .peer = ranks - ahead});
  }
  job_.summary = fmt::format("{}: {} of {}", job_.kind, count_of(flows.size(), "message"),
                             readable_size(settings_.collective.size));
  repeat(std::move(trace), {});
}

void JobBuilder::build_trace(Trace trace) {
  place(trace.ranks(), "the file");
  add_noise();
  repeat(std::move(trace), collective_maker());
}

void JobBuilder::build_background(workload::SizeDistribution sizes) {
  place({});
  if (job_.ranks() < 2) fields_.fail("kind", "background flows need at least two hosts");
  fields_.require("duration", "background flows start for so long");
  fields_.use({"load"});
  workload::Background background{std::move(sizes), {}, settings_.duration};
  for (const std::uint32_t host : job_.hosts) {
    const topology::Node& node = scenario_.graph.hosts[host];
    const auto bits = static_cast<double>((settings_.network == scenario::Network::FrontEnd
                                               ? scenario_.settings.front_end.rate
                                               : scenario_.rate_of(node))
                                              .bits_per_second);
    background.bytes_a_second.push_back(std::max(bits * settings_.load / 8, 1e-9));
    const double offered = background.bytes_a_second.back() / background.sizes.mean();
    const double taken = static_cast<double>(node.ports.size()) /
                         workload::to_seconds(fields_.resolver.settings.nic.message_rate.period());
    if ((offered - taken) * workload::to_seconds(settings_.duration) > kLongestBacklog) {
      fields_.fail(settings_.file.empty() ? "size" : "file",
                   fmt::format("at this load a host starts {:.3g} flows a second and can send "
                               "{:.3g} (nic.message_rate), so over {} would pile up",
                               offered, taken, readable_count(kLongestBacklog)));
    }
  }
  job_.kind = "background";
  job_.measure = workload::Measure::Flow;
  job_.summary = fmt::format("background flows with a mean of {}, at {:g}% load for {}",
                             readable_size(std::llround(background.sizes.mean())),
                             100 * settings_.load, readable_time(settings_.duration));
  job_.activity = workload::make_background(std::move(background));
}

void JobBuilder::build_checkpoint() {
  fields_.require("size", "each rank writes so much");
  fields_.require("storage", "checkpoints are written to these hosts");
  if (settings_.storage.empty()) fields_.fail("storage", "name some hosts, not all");
  fields_.use({"steps"});
  if (settings_.steps > 1) fields_.require("interval", "there is more than one checkpoint");
  place({});
  const auto is_store = [this](std::uint32_t host) {
    return std::ranges::count(settings_.storage, host) > 0;
  };
  const std::size_t both = std::erase_if(job_.hosts, is_store);
  if (job_.hosts.empty() || (both > 0 && !settings_.collective.hosts.empty()))
    fields_.fail("storage", "a host cannot write its checkpoint to itself");
  const workload::Checkpoints plan{job_.ranks(),
                                   static_cast<std::uint32_t>(settings_.storage.size()),
                                   settings_.collective.size, settings_.steps, settings_.interval};
  job_.hosts.insert(job_.hosts.end(), settings_.storage.begin(), settings_.storage.end());
  job_.stores = plan.stores;
  job_.measure = workload::Measure::Burst;
  job_.summary = fmt::format("{} of {} from each of {} to {}", count_of(plan.bursts, "checkpoint"),
                             readable_size(plan.bytes), count_of(plan.writers, "host"),
                             count_of(plan.stores, "store"));
  job_.activity = workload::make_checkpoints(plan);
}

}  // namespace weft::plan

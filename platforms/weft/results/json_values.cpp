#include "weft/results/json.h"

namespace weft::results {

using boost::json::value_from;

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Flow& flow) {
  json = {{"src", flow.source},
          {"dst", flow.destination},
          {"bytes", flow.bytes},
          {"start_ns", nanoseconds(flow.start)},
          {"finish_ns", nanoseconds(flow.finish)}};
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Collective& item) {
  const auto if_finished = [&](double value) {
    return item.time ? boost::json::value(value) : boost::json::value();
  };
  json = {{"kind", item.kind},
          {"algorithm", item.algorithm},
          {"tree", value_from(item.tree)},
          {"type", value_from(item.type)},
          {"op", value_from(item.op)},
          {"job", value_from(item.job)},
          {"ranks", item.ranks},
          {"bytes", item.bytes},
          {"calls", item.calls},
          {"start_ns", nanoseconds(item.start)},
          {"time_ns", nanoseconds(item.time)},
          {"algbw_GBps", if_finished(item.algorithm_bandwidth())},
          {"busbw_GBps", if_finished(item.bus_bandwidth())},
          {"wrong", value_from(item.wrong)},
          {"digest", value_from(item.digest)},
          {"library", item.library},
          {"protocol", value_from(item.protocol)}};
  if (!item.variant) return;
  boost::json::object& more = json.as_object();
  more["variant"] = *item.variant;
  more["channels"] = item.channels;
  more["fabric_bound_ns"] = nanoseconds(item.bound);
  more["split_ns"] = nullptr;
  if (const auto& split = item.split) {
    more["split_ns"] = {{"launch", to_ns(split->launch)},
                        {"gpu", to_ns(split->gpu)},
                        {"proxy", to_ns(split->proxy)},
                        {"nvlink", to_ns(split->nvlink)},
                        {"fabric", to_ns(split->fabric)}};
    if (item.library == "mpi") more["split_ns"].as_object()["cpu"] = to_ns(split->cpu);
  }
}

namespace {

void add_training(boost::json::object& fields, const Job::Training& training) {
  boost::json::object exposed;
  for (std::size_t axis = 0; axis < training.exposed.size(); ++axis)
    exposed[workload::kAxisNames[axis]] = to_ns(training.exposed[axis]);
  boost::json::array timeline;
  for (const workload::StageSpan& span : training.timeline) {
    timeline.push_back(
        {{"stage", span.stage},
         {"kind", workload::StageSpan::kKindNames[static_cast<std::size_t>(span.kind)]},
         {"start_ns", to_ns(span.start)},
         {"end_ns", to_ns(span.end)}});
  }
  fields["tflops_per_gpu"] = training.tflops;
  fields["exposed_by_ns"] = std::move(exposed);
  fields["timeline"] = std::move(timeline);
}

void add_serving(boost::json::object& fields, const Job::Serving& serving) {
  for (const auto& [name, times] :
       {std::pair("token_", serving.token), std::pair("request_", serving.request)}) {
    for (const auto& [suffix, field] :
         {std::pair("mean_ns", &Job::Times::mean), std::pair("p50_ns", &Job::Times::median),
          std::pair("p99_ns", &Job::Times::p99), std::pair("max_ns", &Job::Times::max)})
      fields[std::string(name) + suffix] =
          times ? nanoseconds(*times.*field) : boost::json::value();
  }
  fields["output_tokens_per_s"] = serving.output_tokens_a_second;
  fields["mean_batched"] = serving.batched;
}

boost::json::object forecast_json(const Job::Forecast& forecast) {
  boost::json::array failures;
  for (const Job::Forecast::Failures& each : forecast.failures)
    failures.push_back(
        {{"kind", each.kind}, {"count", each.count}, {"recovery_ns", nanoseconds(each.recovery)}});
  return {{"steps", forecast.steps},
          {"days", value_from(forecast.days)},
          {"days_of_steps", forecast.days_of_steps},
          {"restarts", forecast.restarts},
          {"failures", std::move(failures)}};
}

}  // namespace

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Job& job) {
  const auto time = [&](Time Job::Times::*field) {
    return job.times ? nanoseconds(*job.times.*field) : boost::json::value();
  };
  json = {{"name", job.name},
          {"kind", job.kind},
          {"ranks", job.hosts.size()},
          {"hosts", scenario::format_ranges(job.hosts)},
          {"start_ns", to_ns(job.start)},
          {"finish_ns", nanoseconds(job.finish)},
          {"measure", job.measure},
          {"count", job.count},
          {"mean_ns", time(&Job::Times::mean)},
          {"p50_ns", time(&Job::Times::median)},
          {"p99_ns", time(&Job::Times::p99)},
          {"p999_ns", time(&Job::Times::p999)},
          {"max_ns", time(&Job::Times::max)},
          {"compute_ns", nanoseconds(job.computing)},
          {"exposed_ns", nanoseconds(job.exposed)},
          {"tokens_per_s", value_from(job.tokens_a_second)},
          {"alone_mean_ns", nanoseconds(job.mean_alone)},
          {"slowdown", value_from(job.slowdown())}};
  boost::json::object& fields = json.as_object();
  if (job.memory)
    fields.insert({{"memory_bytes", job.memory->bytes}, {"memory_share", job.memory->share}});
  if (job.training) add_training(fields, *job.training);
  if (job.serving) add_serving(fields, *job.serving);
  if (job.forecast) fields["forecast"] = forecast_json(*job.forecast);
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Synthetic& traffic) {
  using Latency = Synthetic::Latency;
  const auto time = [&](Time Latency::*field) {
    return traffic.latency ? nanoseconds(*traffic.latency.*field) : boost::json::value();
  };
  json = {{"offered", traffic.offered},
          {"accepted", traffic.accepted},
          {"latency_ns", time(&Latency::mean)},
          {"saturated", traffic.is_saturated},
          {"latency_p50_ns", time(&Latency::median)},
          {"latency_p99_ns", time(&Latency::p99)},
          {"latency_max_ns", time(&Latency::max)},
          {"network_latency_ns", time(&Latency::network)},
          {"unloaded_latency_ns", to_ns(traffic.unloaded)},
          {"wait_ns", time(&Latency::wait)},
          {"packet_time_ns", to_ns(traffic.packet_time)},
          {"goodput_Gbps", traffic.goodput_gbps},
          {"packets_per_s", traffic.packets_per_second},
          {"accepted_ci95", traffic.accepted_margin},
          {"latency_ci95_ns", time(&Latency::margin)},
          {"converged", value_from(traffic.has_converged)},
          {"from_ns", to_ns(traffic.from)},
          {"until_ns", to_ns(traffic.until)},
          {"packets", traffic.packets},
          {"drops", traffic.drops}};
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Incident& incident) {
  json = {{"kind", incident.kind},
          {"at_ns", nanoseconds(incident.time)},
          {"ports", value_from(incident.ports)},
          {"description", incident.description}};
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Bottleneck& item) {
  json = {{"src", item.source},  {"dst", item.destination},
          {"tags", item.tags},   {"bottleneck", value_from(item.place)},
          {"share", item.share}, {"mean", item.mean}};
}

namespace {

boost::json::object requests_json(const Requests& requests) {
  return {{"requests", requests.count},
          {"bytes", requests.bytes},
          {"sending_ns", to_ns(requests.sending)},
          {"between_posts_ns", nanoseconds(requests.between_posts)}};
}

boost::json::object stages_json(const StageTimes& stages) {
  boost::json::object json;
  for (std::size_t stage = 0; stage < stages.size(); ++stage)
    json[kStageNames[stage]] = to_ns(stages[stage]);
  return json;
}

}  // namespace

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Program& program) {
  boost::json::object all{{"command", program.command},
                          {"exit_status", value_from(program.exit_status)},
                          {"start_ns", nanoseconds(program.start)},
                          {"first_post_ns", nanoseconds(program.first_post)},
                          {"end_ns", nanoseconds(program.end)},
                          {"errors", program.errors}};
  for (const auto& field : requests_json(program.requests)) all.insert(field);
  boost::json::array messages;
  for (const Messages& kind : program.messages) {
    boost::json::object row{{"operation", kind.operation}, {"size", kind.size}};
    for (const auto& field : requests_json(kind.requests)) row.insert(field);
    row["stages_ns"] = stages_json(kind.stages);
    row["advice"] = value_from(kind.advice);
    messages.push_back(std::move(row));
  }
  all["messages"] = std::move(messages);
  boost::json::array timeline;
  for (const RequestTimeline& request : program.timeline) {
    timeline.push_back(boost::json::object{{"operation", request.operation},
                                           {"size", request.size},
                                           {"posted_ns", to_ns(request.posted)},
                                           {"stages_ns", stages_json(request.stages)}});
  }
  all["timeline"] = std::move(timeline);
  json = std::move(all);
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Why& why) {
  json = {{"ideal_ns", to_ns(why.ideal)},
          {"ideal_basis", why.ideal_basis},
          {"achieved", value_from(why.achieved)},
          {"limits", value_from(why.limits)}};
}

void tag_invoke(ToJson /*tag*/, boost::json::value& json, const Hop& hop) {
  json = {{"hop", hop.name},
          {"crossings", hop.crossings},
          {"pipeline_ns", to_ns(hop.pipeline)},
          {"serialisation_ns", to_ns(hop.serialisation)},
          {"queue_ns", to_ns(hop.queue)},
          {"wire_ns", to_ns(hop.wire)}};
}

}  // namespace weft::results

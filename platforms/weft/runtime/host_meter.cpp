#include "weft/runtime/host_meter.h"

namespace weft::runtime {

using workload::Delay;
using workload::Operation;
using workload::OperationId;

Overlap* HostMeter::activity_of(const Operation& operation) {
  if (const auto* const delay = std::get_if<Delay>(&operation))
    return !delay->is_metered ? nullptr : delay->is_overhead ? &overhead : &computing;
  const bool sends = std::holds_alternative<workload::Write>(operation) ||
                     std::holds_alternative<workload::Aggregate>(operation);
  return sends ? &sending : nullptr;
}

void HostMeter::begin(OperationId id, const Operation& operation, Time now) {
  if (const auto* const sleep = std::get_if<workload::Sleep>(&operation))
    last_due = std::max(last_due, sleep->until);
  Overlap* const activity = activity_of(operation);
  if (activity != nullptr || std::holds_alternative<workload::Join>(operation))
    first_work = std::min(first_work, now);
  if (activity == nullptr) return;
  activity->begin(now);
  if (max_spans_ > 0) starts_[id] = now;
}

void HostMeter::end(OperationId id, const Operation& operation, Time now) {
  Overlap* const activity = activity_of(operation);
  if (activity == nullptr) return;
  activity->end(now);
  if (max_spans_ == 0) return;
  const Time start = starts_.at(id);
  starts_.erase(id);
  if (const auto* const write = std::get_if<workload::Write>(&operation))
    add_span({host_, Span::Kind::Send, write->host, write->extent.bytes, start, now});
  if (activity == &computing && now > start)
    add_span({host_, Span::Kind::Compute, 0, 0, start, now});
}

void HostMeter::add_span(Span span) {
  span.host = host_;
  if (spans.size() < max_spans_) return spans.push_back(span);
  if (max_spans_ > 0) ++spans_left_out;
}

}  // namespace weft::runtime

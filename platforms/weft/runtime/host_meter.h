#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/core/busy_time.h"
#include "weft/results/recording.h"
#include "weft/workload/operation_graph.h"

namespace weft::runtime {

/// Measures what one host's software spends its time on.
class HostMeter {
 public:
  using Span = results::Recording::Span;

  explicit HostMeter(std::uint32_t host) : host_(host) {}

  void keep_spans(std::size_t max) { max_spans_ = max; }

  void begin(workload::OperationId id, const workload::Operation& operation, Time now);
  void end(workload::OperationId id, const workload::Operation& operation, Time now);
  void add_span(Span span);

  Overlap sending;  ///< from posting a transfer until it is done
  Overlap computing;
  Overlap overhead;
  Time first_work = kNever;
  Time last_due{0};  ///< the latest start that the workload fixes
  std::uint64_t fabric_bytes_sent = 0;
  std::uint64_t scale_up_bytes_sent = 0;
  std::vector<Span> spans;
  std::uint64_t spans_left_out = 0;

 private:
  Overlap* activity_of(const workload::Operation& operation);

  std::uint32_t host_;
  std::size_t max_spans_ = 0;
  boost::unordered_flat_map<workload::OperationId, Time> starts_;
};

}  // namespace weft::runtime

#pragma once

#include <stdexcept>

#include "weft/workload/readers/readers.h"

/// What must hold of anything that a reader accepts. A breach throws std::logic_error.
namespace weft::test {

inline void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

inline void require_sound(const workload::Workload& work, std::uint32_t hosts) {
  for (const workload::Flow& flow : work.flows) {
    require(workload::flow_problem(flow.source, flow.destination, hosts).empty(), "a flow's hosts");
    require(flow.bytes <= workload::kLargestTransfer && flow.start >= 0_ps,
            "a flow's size or start");
  }
}

inline void require_sound(const workload::SizeDistribution& sizes, std::uint32_t) {
  require(sizes.points.back().probability == 1, "the last probability");
  require(sizes.size_at(0) <= sizes.size_at(0.5) && sizes.size_at(0.5) <= sizes.size_at(0.999) &&
              sizes.size_at(0.999) <= workload::kLargestTransfer,
          "sizes rise with the draw");
}

inline void require_sound(const workload::Trace& trace, std::uint32_t) {
  using workload::Step;
  for (const std::uint32_t script : trace.script_of_rank) {
    require(script < trace.scripts.size(), "a rank's script");
  }
  for (const workload::Family& family : trace.families) {
    std::vector<bool> is_member(trace.ranks());
    for (const auto& group : family) {
      for (const std::uint32_t rank : group) {
        require(rank < trace.ranks() && !is_member[rank], "a family's groups are apart");
        is_member[rank] = true;
      }
    }
  }
  for (const workload::Trace::Script& script : trace.scripts) {
    for (std::uint32_t index = 0; index < script.steps.size(); ++index) {
      const Step& step = script.steps[index];
      for (const auto* list : {&step.after, &step.after_start}) {
        for (const std::uint32_t earlier : *list) require(earlier < index, "steps are sorted");
      }
      require(step.duration >= 0_ps && step.bytes <= workload::kLargestTransfer,
              "a step's amounts");
      require(step.peer < trace.ranks() || step.kind == Step::Kind::Receive, "a step's peer");
      require(step.kind != Step::Kind::Collective || step.family < trace.families.size(),
              "a step's family");
    }
  }
}

inline void require_sound(const workload::CustomAlgorithm& algorithm, std::uint32_t) {
  if (std::uint64_t{algorithm.chunks} * algorithm.ranks > 4096) return;  // too slow to go through
  const workload::Collective job{.kind = algorithm.kind,
                                 .bytes = algorithm.chunks * 64ULL,
                                 .hosts = std::vector<std::uint32_t>(algorithm.ranks),
                                 .chunk_bytes = 24};
  const std::uint64_t footprint = algorithm.method->footprint(job);
  algorithm.method->for_each_expectation(job, [&](const workload::Expectation& expected) {
    require(expected.extent.address + expected.extent.bytes <= footprint, "a result's place");
    require(!expected.order.steps.empty() && !expected.holders.empty(), "an expectation");
  });
}

inline void require_sound(const readers::Reading& reading, std::uint32_t hosts) {
  std::visit([&](const auto& content) { require_sound(content, hosts); }, reading.content);
}

}  // namespace weft::test

#include "weft/mpi/share.h"
#include "weft/runtime/runner.h"

namespace weft::runtime {

using Span = results::Recording::Span;

void keep_spans(RunState& run) {
  constexpr std::size_t kMaxSpans = std::size_t{1} << 18;
  for (Runner* const runner : run.runners) {
    if (runner != nullptr)
      runner->meter().keep_spans(std::max<std::size_t>(kMaxSpans / run.runners.size(), 1));
  }
}

void take_spans(RunState& run, mpi::Team& team, results::Recording& recording) {
  std::vector<std::uint32_t> listed_as;  // results leave out a collective that is never called
  listed_as.reserve(run.collectives.size());
  std::uint32_t listed = 0;
  for (std::uint32_t index = 0; index < run.collectives.size(); ++index)
    listed_as.push_back(run.is_reported(index) ? listed++ : listed);
  std::vector<Span> own;
  std::uint64_t left_out = 0;
  for (Runner* const runner : run.runners) {
    if (runner == nullptr) continue;
    for (Span span : std::exchange(runner->meter().spans, {})) {
      if (span.kind == Span::Kind::Collective) span.subject = listed_as[span.subject];
      own.push_back(span);
    }
    left_out += runner->meter().spans_left_out;
  }
  recording.spans_left_out = mpi::sum(team, left_out);
  for (const std::vector<Span>& part : mpi::gather(team, std::move(own)))
    recording.spans.insert(recording.spans.end(), part.begin(), part.end());
  std::ranges::stable_sort(recording.spans, {},
                           [](const Span& span) { return std::pair(span.host, span.start); });
}

}  // namespace weft::runtime

#include "weft/workload/serving/batcher.h"

namespace weft::workload {

std::optional<Request> RequestSource::next() {
  const std::uint32_t entries =
      serving_.prefill_workers > 0 ? serving_.prefill_workers : serving_.workers;
  while (drawn_ < serving_.requests) {
    if (drawn_ > 0) arrival_ += from_seconds(exponential(arrivals_) / serving_.rate);
    const std::uint64_t number = drawn_++;
    if (number % entries != worker_) continue;
    RandomStream random(seed_ / "request" / number);
    const auto length = [&](std::uint32_t mean) {
      return static_cast<std::uint32_t>(std::max<std::int64_t>(
          std::llround(mean * (1 + serving_.spread * (2 * random.uniform() - 1))), 1));
    };
    return Request{number, arrival_, length(serving_.prompt), length(serving_.output),
                   serving_.prefill_workers + static_cast<std::uint32_t>(random.below(
                                                  serving_.workers - serving_.prefill_workers))};
  }
  return std::nullopt;
}

// A request reserves all the cache that it will need, so none is ever evicted.
bool Batcher::admit() {
  if (waiting_.empty() || running_.size() == serving_.max_batch ||
      (reserved_by(waiting_.front()) > free_ && !running_.empty()))
    return false;
  free_ -= reserved_by(running_.emplace_back(waiting_.front()));
  waiting_.pop_front();
  return true;
}

Batch Batcher::begin_iteration() {
  Batch batch;
  // Requests end their prefill in order, so those that decode come first.
  for (; batch.requests < running_.size() || (batch.tokens < serving_.token_budget && admit());
       ++batch.requests) {
    Request& request = running_[batch.requests];
    const std::uint64_t earlier = request.prefilled + request.decoded;
    std::uint64_t tokens = 1;
    if (request.prefilled < request.prompt) {
      tokens = std::min<std::uint64_t>(
          request.prompt - request.prefilled,
          serving_.token_budget - std::min<std::uint64_t>(batch.tokens, serving_.token_budget));
      request.prefilled += static_cast<std::uint32_t>(tokens);
    }
    batch.tokens += tokens;
    batch.pairs += static_cast<double>(tokens) *
                   (static_cast<double>(earlier) + static_cast<double>(tokens) / 2);
    batch.cached += static_cast<double>(earlier + tokens);
    if (request.prefilled < request.prompt) continue;
    decodes_ ? void(++batch.sampled) : batch.handed_over.push_back(request);
  }
  return batch;
}

void Batcher::end_iteration(Time now, Tally& tally) {
  for (Request& request : running_) {
    if (!decodes_ || request.prefilled < request.prompt) continue;
    if (request.decoded++ == 0) {
      tally.add(request.number, {{request.arrival, now}, 1, request.prompt});
    } else {
      tally.token_times.add(now - request.last_token);
    }
    request.last_token = now;
    tally.last_end = std::max(tally.last_end, now);
    if (request.decoded == request.output) tally.request_times.add(now - request.arrival);
  }
  std::erase_if(running_, [&](const Request& request) {
    const bool is_done =
        decodes_ ? request.decoded == request.output : request.prefilled == request.prompt;
    free_ += is_done ? reserved_by(request) : 0;
    return is_done;
  });
}

}  // namespace weft::workload

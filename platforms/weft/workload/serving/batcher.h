#pragma once

#include <deque>

#include "weft/workload/serving/serving.h"

namespace weft::workload {

struct Request {
  std::uint64_t number = 0;
  Time arrival{0};
  std::uint32_t prompt = 0;
  std::uint32_t output = 0;
  std::uint32_t decoder = 0;  ///< the worker, if that is not the one that prefills

  std::uint32_t prefilled = 0;
  std::uint32_t decoded = 0;
  Time last_token{0};
};

/// The requests that go to one worker first, in order. Every rank draws the same.
class RequestSource {
 public:
  RequestSource(const Serving& serving, const Job& job, std::uint32_t worker)
      : serving_(serving),
        seed_(job.seed),
        arrivals_(job.seed / "arrivals"),
        arrival_(job.start),
        worker_(worker) {}

  std::optional<Request> next();

 private:
  const Serving& serving_;
  Seed seed_;
  RandomStream arrivals_;
  Time arrival_;
  std::uint32_t worker_;
  std::uint64_t drawn_ = 0;
};

/// The work of one iteration.
struct Batch {
  std::uint64_t requests = 0;
  std::uint64_t tokens = 0;
  std::uint64_t sampled = 0;         ///< tokens that come out
  double pairs = 0;                  ///< of a query and a key
  double cached = 0;                 ///< tokens whose keys and values are read
  std::vector<Request> handed_over;  ///< whose prefill it ends, for another worker to decode
};

/// A worker's scheduler. Each iteration takes a token from every request that is decoding, and
/// fills the rest of its budget with pieces of prompts, oldest first.
class Batcher {
 public:
  Batcher(const Serving& serving, bool decodes)
      : serving_(serving),
        decodes_(decodes),
        free_(static_cast<std::int64_t>(serving.cache_tokens())) {}

  void add(const Request& request) { waiting_.push_back(request); }
  bool empty() const { return waiting_.empty() && running_.empty(); }

  Batch begin_iteration();
  void end_iteration(Time now, Tally& tally);

 private:
  std::int64_t reserved_by(const Request& request) const {
    return std::int64_t{request.prompt} + (decodes_ ? request.output : 0);
  }
  bool admit();

  const Serving& serving_;
  bool decodes_;
  std::int64_t free_;  // tokens of cache
  std::deque<Request> waiting_;
  std::vector<Request> running_;
};

}  // namespace weft::workload

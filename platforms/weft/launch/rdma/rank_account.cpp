#include "weft/launch/rdma/rank_account.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "weft/core/quantity.h"

namespace weft::launch {
namespace {

using results::Stage;

constexpr std::size_t kMaxKinds = 4096;
constexpr std::size_t kMaxReportedKinds = 64;
constexpr std::uint64_t kSampleRun = 16;
constexpr std::uint32_t kMaxPushedBytes = WEFT_LARGEST_PUSH - sizeof(weft_send);

/// Runs of requests are kept from each power of two on, because the last one's number is not known.
std::uint64_t start_of_run(std::uint64_t number) {
  return number < kSampleRun ? 0 : std::bit_floor(number);
}

}  // namespace

Request::~Request() {
  if (number) account.add_stages(*this);
}

std::string_view Request::operation() const {
  constexpr std::string_view kNames[] = {"send", "write", "read", "fetch-and-add",
                                         "compare-and-swap"};
  if (is_reduced) return "all-reduce";
  return opcode == WEFT_OPCODE_WRITE && has(WEFT_FLAG_IMMEDIATE)
             ? "write with immediate"
             : kNames[opcode - WEFT_OPCODE_SEND];
}

void RankAccount::Tally::add_post(Time time) {
  if (last_post_ && time > *last_post_) ++gaps_[(time - *last_post_) / 1_ns];
  last_post_ = std::max(time, last_post_.value_or(time));
}

void RankAccount::Tally::add_success(const Request& request, Time end) {
  constexpr std::size_t kMaxSpans = 1024;
  ++sums_.count;
  sums_.bytes += request.size;
  Time start = std::min(request.ends.of(Stage::Doorbell), end);
  for (; !busy_.empty() && busy_.back().second >= start; busy_.pop_back()) {
    sums_.sending -= busy_.back().second - busy_.back().first;
    start = std::min(start, busy_.back().first);
  }
  sums_.sending += end - start;
  busy_.emplace_back(start, end);
  if (busy_.size() > kMaxSpans) busy_.pop_front();
}

results::Requests RankAccount::Tally::result() const {
  results::Requests result = sums_;
  if (result.count > 0) result.sending = std::max<Time>(result.sending, 1_ns);
  std::uint64_t total = 0, seen = 0;
  for (const auto& [gap, count] : gaps_) total += count;
  for (const auto& [gap, count] : gaps_) {
    if (!result.between_posts && 2 * (seen += count) >= total) result.between_posts = gap * 1_ns;
  }
  return result;
}

void RankAccount::on_doorbell(Time now) {
  all_.add_post(now);
  if (!first_post_) first_post_ = now;
}

void RankAccount::on_success(Request& request, Time now) {
  request.number = successes_++;
  all_.add_success(request, now);
  const std::pair name(request.operation(), request.size);
  if (kinds_.size() == kMaxKinds && !kinds_.contains(name)) return;
  kinds_[name].tally.add_post(request.posted);
  kinds_[name].tally.add_success(request, now);
}

void RankAccount::add_stages(const Request& request) {
  const auto found = kinds_.find({request.operation(), request.size});
  if (found == kinds_.end()) return;
  Kind& kind = found->second;
  results::StageTimes stages{};
  Time reached = request.posted;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (request.ends[stage] == kNever) continue;
    stages[stage] = std::max(request.ends[stage] - reached, 0_ps);
    reached += stages[stage];
    kind.stages[stage].add(stages[stage]);
  }
  if (request.is_alone && !request.was_pushed) kind.wqe_fetch.add(stages.of(Stage::WqeFetch));
  if (request.is_alone && request.opcode < WEFT_OPCODE_READ && !request.has(WEFT_FLAG_INLINE) &&
      request.size > 0)
    kind.payload_fetch.add(stages.of(Stage::PayloadFetch));
  if (request.is_alone) kind.poll.add(stages.of(Stage::Poll));
  if (*request.number - start_of_run(*request.number) < kSampleRun)
    samples_[*request.number] = {std::string(request.operation()), request.size, request.posted,
                                 stages};
}

std::vector<std::string> RankAccount::advice_for(const Kind& kind,
                                                 const results::Messages& messages) {
  constexpr Time kWorthSaying = 100_ns;
  std::vector<std::string> advice;
  const auto matters = [&](const Mean& mean) {
    return 2 * mean.count >= messages.requests.count && mean.value() >= kWorthSaying;
  };
  if (matters(kind.wqe_fetch)) {
    advice.push_back(fmt::format(
        "{} went on fetching the WQE. SEND_DOORBELL carries one that is posted alone and has up to "
        "{} bytes, so up to {} inline",
        readable_time(kind.wqe_fetch.value()), int{WEFT_LARGEST_PUSH}, kMaxPushedBytes));
  }
  if (matters(kind.payload_fetch) && messages.size <= kMaxPushedBytes) {
    advice.push_back(
        fmt::format("{} went on reading the payload, which the INLINE flag would put in the WQE",
                    readable_time(kind.payload_fetch.value())));
  } else if (matters(kind.payload_fetch) &&
             messages.size <= WEFT_LARGEST_STRIDE - sizeof(weft_send)) {
    advice.push_back(
        fmt::format("{} went on reading the payload. A SEND_DOORBELL of {} bytes, with the INLINE "
                    "flag, would carry it",
                    readable_time(kind.payload_fetch.value()),
                    sizeof(weft_doorbell) + sizeof(weft_send) + messages.size));
  }
  if (matters(kind.poll)) {
    advice.push_back(
        fmt::format("The CQE lay in memory for {}. Polling sooner, in place of an event from "
                    "ARM_DOORBELL or of other work, would save that",
                    readable_time(kind.poll.value())));
  }
  return advice;
}

void RankAccount::report(results::Program& program) const {
  program.requests = all_.result();
  program.first_post = first_post_;
  program.errors = errors_;
  for (const auto& [name, kind] : kinds_) {
    results::Messages messages{std::string(name.first), name.second, kind.tally.result()};
    std::ranges::transform(kind.stages, messages.stages.begin(), &Mean::value);
    messages.advice = advice_for(kind, messages);
    program.messages.push_back(std::move(messages));
  }
  std::ranges::stable_sort(program.messages, std::greater(), [](const results::Messages& messages) {
    return messages.requests.count;
  });
  program.messages.resize(std::min(program.messages.size(), kMaxReportedKinds));
  const std::uint64_t first = start_of_run(successes_ / 2);
  for (auto sample = samples_.lower_bound(first);
       sample != samples_.lower_bound(first + kSampleRun); ++sample)
    program.timeline.push_back(sample->second);
}

}  // namespace weft::launch

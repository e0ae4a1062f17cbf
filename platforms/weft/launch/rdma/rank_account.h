#pragma once

#include <deque>
#include <map>

#include "weft/driver/registers.h"
#include "weft/results/program.h"

namespace weft::launch {

class RankAccount;

/// A send request under way. If it has succeeded, it books its stages as it is destroyed.
struct Request {
  Request(RankAccount& of, Time time) : account(of), posted(time) { ends.fill(kNever); }
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  ~Request();

  void mark(results::Stage stage, Time end) { ends.of(stage) = std::min(ends.of(stage), end); }
  bool has(weft_flag flag) const { return (flags & flag) != 0; }
  bool is_received() const { return opcode == WEFT_OPCODE_SEND || has(WEFT_FLAG_IMMEDIATE); }
  std::string_view operation() const;

  RankAccount& account;
  Time posted;
  results::StageTimes ends;  ///< kNever for a stage that it has not been seen in
  std::uint32_t size = 0;
  std::uint8_t opcode = 0;
  std::uint8_t flags = 0;
  bool is_reduced = false;
  bool was_pushed = false;
  bool is_alone = false;                ///< its queue pair had no other request when it was posted
  std::optional<std::uint64_t> number;  ///< among its rank's that have succeeded
};

/// What one rank has sent, and where the time went.
class RankAccount {
 public:
  void on_doorbell(Time now);
  void on_error() { ++errors_; }
  void on_success(Request& request, Time now);
  void add_stages(const Request& request);

  void report(results::Program& program) const;

 private:
  class Tally {
   public:
    void add_post(Time time);
    void add_success(const Request& request, Time end);
    results::Requests result() const;

   private:
    results::Requests sums_;
    std::deque<std::pair<Time, Time>> busy_;  // the latest spans, which do not touch
    std::optional<Time> last_post_;
    std::map<std::int64_t, std::uint64_t> gaps_;  // how many, by nanoseconds
  };

  struct Mean {
    void add(Time time) {
      sum += to_ps(time);
      ++count;
    }
    Time value() const {
      return Time(count > 0 ? static_cast<std::int64_t>(sum / static_cast<double>(count)) : 0);
    }

    double sum = 0;
    std::uint64_t count = 0;
  };

  struct Kind {
    Tally tally;
    std::array<Mean, std::size(results::kStageNames)> stages;

    // Of the requests that had their queue pair to themselves, what each could have been spared.
    Mean wqe_fetch, payload_fetch, poll;
  };

  static std::vector<std::string> advice_for(const Kind& kind, const results::Messages& messages);

  Tally all_;
  std::optional<Time> first_post_;
  std::uint64_t successes_ = 0;
  std::uint64_t errors_ = 0;
  std::map<std::pair<std::string_view, std::uint32_t>, Kind> kinds_;  // by operation and size
  std::map<std::uint64_t, results::RequestTimeline> samples_;         // by number
};

}  // namespace weft::launch

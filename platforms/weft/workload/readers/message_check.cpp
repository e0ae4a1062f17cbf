#include <fmt/format.h>

#include <map>

#include "weft/core/quantity.h"
#include "weft/workload/readers/dependencies.h"

namespace weft::readers {
namespace {

using workload::Step;
using Envelope = std::pair<std::uint32_t, std::uint32_t>;  // a source and a tag
constexpr std::uint32_t kAny = Step::kAny;

struct Tally {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
  const Step* last = nullptr;

  void add(const Step& step) {
    ++count;
    bytes += step.bytes;
    last = &step;
  }
};

struct Inbox {
  std::map<Envelope, Tally> sends;
  std::map<Envelope, Tally> receives;
};

std::map<std::uint32_t, Inbox> inboxes_of(const workload::Trace& trace) {
  std::map<std::uint32_t, Inbox> inboxes;
  for (std::uint32_t rank = 0; rank < trace.ranks(); ++rank) {
    for (const Step& step : trace.scripts[trace.script_of_rank[rank]].steps) {
      const std::uint32_t peer = step.peer == kAny ? kAny : (rank + step.peer) % trace.ranks();
      if (step.kind == Step::Kind::Send) inboxes[peer].sends[{rank, step.tag}].add(step);
      if (step.kind == Step::Kind::Receive) inboxes[rank].receives[{peer, step.tag}].add(step);
    }
  }
  return inboxes;
}

std::string describe(Envelope envelope) {
  const auto [source, tag] = envelope;
  return fmt::format("from {} with {}",
                     source == kAny ? "any rank" : fmt::format("rank {}", source),
                     tag == kAny ? "any tag" : fmt::format("tag {}", tag));
}

class Check {
 public:
  explicit Check(const Locate& locate) : locate_(locate) {}

  // A receive may leave its source or tag open, so each such pattern is compared with all the
  // messages that it matches.
  void add(std::uint32_t rank, const Inbox& inbox) {
    const auto sent = by_pattern(inbox.sends);
    const auto wanted = by_pattern(inbox.receives);
    for (const auto& [pattern, receives] : inbox.receives)
      require(rank, pattern, *receives.last, count_in(sent, pattern), wanted.at(pattern));
    const Envelope all{kAny, kAny};
    if (!inbox.receives.empty()) {
      require(rank, all, *inbox.receives.rbegin()->second.last, count_in(sent, all),
              wanted.at(all));
    }
    unreceived_ += count_in(sent, all) - count_in(wanted, all);
    for (const auto& [envelope, sends] : inbox.sends) {
      const auto exact = inbox.receives.find(envelope);
      const Tally receives = exact == inbox.receives.end() ? Tally{} : exact->second;
      if (receives.count < sends.count && count_in(sent, all) > count_in(wanted, all) &&
          first_unreceived_.empty()) {
        first_unreceived_ = message_at(locate_(envelope.first, *sends.last),
                                       "rank {} has too few receives for the messages {}", rank,
                                       describe(envelope));
      }
      if (receives.count == sends.count && receives.bytes != sends.bytes && other_size_.empty()) {
        other_size_ = message_at(locate_(rank, *receives.last),
                                 "rank {} expects {} {}, but is sent {}; the senders' sizes count",
                                 rank, count_of(receives.bytes, "byte"), describe(envelope),
                                 readable_count(sends.bytes));
      }
    }
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    if (unreceived_ > 0) {
      warnings.push_back(fmt::format("{}; in all, nothing receives {}", first_unreceived_,
                                     count_of(unreceived_, "message")));
    }
    if (!other_size_.empty()) warnings.push_back(other_size_);
    return warnings;
  }

 private:
  using Counts = std::map<Envelope, std::uint64_t>;

  static Counts by_pattern(const std::map<Envelope, Tally>& tallies) {
    Counts counts;
    for (const auto& [envelope, tally] : tallies) {
      const auto [source, tag] = envelope;
      counts[envelope] += tally.count;
      if (source != kAny) counts[{kAny, tag}] += tally.count;
      if (tag != kAny) counts[{source, kAny}] += tally.count;
      if (source != kAny && tag != kAny) counts[{kAny, kAny}] += tally.count;
    }
    return counts;
  }

  static std::uint64_t count_in(const Counts& counts, Envelope pattern) {
    const auto entry = counts.find(pattern);
    return entry == counts.end() ? 0 : entry->second;
  }

  void require(std::uint32_t rank, Envelope pattern, const Step& step, std::uint64_t sent,
               std::uint64_t wanted) const {
    if (wanted <= sent) return;
    throw InputError(
        locate_(rank, step), "rank {} would wait for ever: it has {} {}, but is sent {}", rank,
        count_of(wanted, "receive"), describe(pattern), count_of(sent, "such message"));
  }

  const Locate& locate_;
  std::uint64_t unreceived_ = 0;
  std::string first_unreceived_;
  std::string other_size_;
};

}  // namespace

std::vector<std::string> check_messages(const workload::Trace& trace, const Locate& locate) {
  Check check(locate);
  for (const auto& [rank, inbox] : inboxes_of(trace)) check.add(rank, inbox);
  return check.warnings();
}

}  // namespace weft::readers

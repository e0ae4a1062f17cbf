#include "weft/cycle/measure/fault_meter.h"

#include <cmath>

#include "weft/mpi/share.h"
#include "weft/switch/resilience/fault_recovery.h"

namespace weft::cycle {
namespace {

constexpr Time kMinStep = 100_ns;
constexpr std::int64_t kStepsInElapsed = 64;

template <class Reading>
std::optional<double> goodput(const Reading& from, const Reading& until) {
  if (until.time <= from.time) return std::nullopt;
  return 8 * static_cast<double>(until.delivered - from.delivered) / to_ns(until.time - from.time);
}

}  // namespace

FaultMeter::FaultMeter(Platform& platform)
    : platform_(platform), faults_(platform.run.scenario.faults.listed), records_(faults_.size()) {
  for (std::size_t index = 0; index < faults_.size(); ++index) {
    if (faults_[index].at > 0_ps) rerouting_.emplace(faults_[index].rerouted_by + 1_ps, index);
    if (faults_[index].state != scenario::FaultState::Up) coming_.emplace(faults_[index].at, index);
  }
  plan_baseline(0_ps);
}

Time FaultMeter::next() const {
  Time next = baseline_at_;
  if (!coming_.empty()) next = std::min(next, coming_.begin()->first);
  if (!rerouting_.empty()) next = std::min(next, rerouting_.begin()->first);
  if (recovering_.empty()) return next;
  if (!harm_ends_.empty()) next = std::min(next, *harm_ends_.begin());
  if (!has_settled_) next = std::min(next, settles_);
  return std::min(next, now_ + std::max(kMinStep, (now_ - began_) / kStepsInElapsed));
}

FaultMeter::Reading FaultMeter::take_reading(Time now) const {
  Reading reading{now, platform_.traffic.counters.payload_bytes};
  for (const Host* const host : platform_.own_hosts) {
    for (const Card& card : host->cards())
      reading.delivered += card.nic->counters().delivered_bytes;
  }
  return {now, mpi::sum(platform_.team, reading.delivered)};
}

void FaultMeter::read(Time now) {
  const Reading reading = take_reading(now_ = now);
  while (!rerouting_.empty() && rerouting_.begin()->first <= now)
    note_reroute(rerouting_.extract(rerouting_.begin()).mapped());
  if (!recovering_.empty()) {
    if (harm_ends_.erase(now) > 0) repaired_ = reading;
    const bool is_clear = follow_connections(reading, false);
    has_settled_ = now >= settles_;
    if (is_clear && has_settled_) close(now);
  }
  if (baseline_at_ <= now) {
    baseline_ = reading;
    baseline_at_ = kNever;
  }
  if (!coming_.empty() && coming_.begin()->first <= now) begin_faults(reading);
}

void FaultMeter::begin_faults(const Reading& reading) {
  const std::optional<double> before =
      recovering_.empty() ? goodput(baseline_, reading) : records_[recovering_.front()].before;
  if (recovering_.empty()) follow_connections(reading, true);
  for (const std::size_t earlier : std::exchange(latest_, {})) records_[earlier].followed = reading;
  began_ = reading.time;
  while (!coming_.empty() && coming_.begin()->first == began_) {
    const std::size_t index = coming_.extract(coming_.begin()).mapped();
    const plan::Fault& fault = faults_[index];
    records_[index].before = before;
    records_[index].start = reading;
    latest_.push_back(index);
    if (fault.harms_until == kNever) continue;
    recovering_.push_back(index);
    if (fault.harms_until > began_) harm_ends_.insert(fault.harms_until);
    settles_ = std::max(settles_, fault.settled_by);
    has_settled_ = false;
  }
  plan_baseline(began_);
}

// Until the faults have settled, anything that a connection has sent may have been lost to them.
bool FaultMeter::follow_connections(const Reading& reading, bool starts) {
  bool is_clear = true;
  bool has_repaired = false;
  std::size_t nic = 0;
  for (const Host* const host : platform_.own_hosts) {
    for (const Card& card : host->cards()) {
      if (nic == connections_.size()) connections_.emplace_back();
      std::vector<Connection>& known = connections_[nic++];
      known.resize(card.nic->contexts().pairs().size());
      for (std::size_t index = 0; index < known.size(); ++index) {
        const ReliableSender& sender = card.nic->contexts().pairs()[index]->sender;
        Connection& connection = known[index];
        if (starts) connection = {.resent = sender.resent()};
        const bool has_resent =
            std::exchange(connection.resent, sender.resent()) != sender.resent();
        if (!has_settled_ && (has_resent || !connection.is_repairing))
          connection.mark = sender.never_sent();
        if (connection.mark == 0) continue;
        connection.is_repairing |= has_resent;
        gave_up_ |= sender.failure() == Failure::RetriesExceeded;
        if (sender.acknowledged() < connection.mark && sender.failure() == Failure::None) {
          is_clear = false;
          continue;
        }
        has_repaired |= std::exchange(connection.is_repairing, false);
        connection.mark = 0;
      }
    }
  }
  if (mpi::any(platform_.team, has_repaired)) repaired_ = reading;
  gave_up_ = mpi::any(platform_.team, gave_up_);
  return !mpi::any(platform_.team, !is_clear);
}

void FaultMeter::note_reroute(std::size_t fault) {
  Time last{0};
  for (const Switch* const chip : platform_.own_switches) {
    if (chip->recovery() != nullptr) last = std::max(last, chip->recovery()->last_change());
  }
  last = mpi::max(platform_.team, last);
  if (last >= faults_[fault].at) records_[fault].rerouted = last - faults_[fault].at;
}

void FaultMeter::close(Time now) {
  for (const std::size_t index : std::exchange(recovering_, {})) {
    Record& record = records_[index];
    // Synthetic traffic has no connections that could recover.
    if (gave_up_ || platform_.run.scenario.is_synthetic()) continue;
    record.recovered = repaired_.time > faults_[index].at ? repaired_ : record.start;
  }
  plan_baseline(now);
}

// The baseline is the second half of the time before the next fault, to leave out the ramp-up.
void FaultMeter::plan_baseline(Time quiet_from) {
  if (!coming_.empty()) baseline_at_ = quiet_from + (coming_.begin()->first - quiet_from) / 2;
}

std::vector<results::FaultCost> FaultMeter::report(const results::Results& results) {
  std::vector<results::FaultCost> costs(faults_.size());
  if (platform_.run.scenario.runs_programs) return costs;
  const bool is_complete = results.status == results::Status::Complete;
  for (const auto& [time, index] : rerouting_) note_reroute(index);
  if (is_complete) close(now_);
  const Reading end = take_reading(is_complete ? results.finish : now_);
  const auto by_end = [&](const Reading& reading) {
    return reading.time < end.time ? reading : end;
  };
  for (std::size_t index = 0; index < faults_.size(); ++index) {
    const Record& record = records_[index];
    results::FaultCost& cost = costs[index];
    cost.reroute = record.rerouted;
    if (!record.start || record.start->time >= end.time) continue;
    cost.goodput_before = record.before;
    const Reading last = by_end(record.followed.value_or(end));
    Reading until = last;
    if (record.recovered && (is_complete || record.followed) &&
        faults_[index].harms_until <= end.time) {
      cost.recovery = by_end(*record.recovered).time - record.start->time;
      if (record.recovered->time < last.time) until = *record.recovered;
    } else if (!is_complete) {
      continue;
    }
    cost.goodput_during = goodput(*record.start, until);
    cost.goodput_after = goodput(until, last);
    if (!record.before || platform_.run.scenario.is_synthetic()) continue;
    const double shortfall = std::max(*record.before - cost.goodput_during.value_or(0), 0.0);
    cost.lost_bytes = std::llround(shortfall * to_ns(until.time - record.start->time) / 8);
  }
  return costs;
}

}  // namespace weft::cycle

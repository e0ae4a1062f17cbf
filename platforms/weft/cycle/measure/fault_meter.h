#pragma once

#include <map>
#include <set>

#include "weft/cycle/platform.h"

namespace weft::cycle {

/// Measures what faults cost, by reading the platform while it is stopped. It reads often just
/// after a fault, and then more and more rarely. Every process has one, and all compute the same
/// figures.
class FaultMeter {
 public:
  explicit FaultMeter(Platform& platform);

  /// When it must next read the platform; kNever if it has seen all.
  Time next() const;
  void read(Time now);

  /// Once the run has ended.
  std::vector<results::FaultCost> report(const results::Results& results);

 private:
  struct Reading {
    Time time{0};
    std::uint64_t delivered = 0;
  };
  struct Record {
    std::optional<double> before;
    std::optional<Reading> start;
    std::optional<Reading> recovered;
    std::optional<Reading> followed;  // by another fault
    std::optional<Time> rerouted;
  };
  struct Connection {
    std::uint32_t resent = 0;
    bool is_repairing = false;
    std::uint64_t mark = 0;  // it has recovered when all before this is acknowledged
  };

  Reading take_reading(Time now) const;
  void begin_faults(const Reading& reading);

  /// Returns whether every mark has been passed.
  bool follow_connections(const Reading& reading, bool starts);
  void note_reroute(std::size_t fault);
  void close(Time now);
  void plan_baseline(Time quiet_from);

  Platform& platform_;
  const std::vector<plan::Fault>& faults_;
  std::vector<Record> records_;
  std::multimap<Time, std::size_t> coming_;
  std::multimap<Time, std::size_t> rerouting_;
  std::set<Time> harm_ends_;
  std::vector<std::size_t> latest_;                   // the faults that began last
  std::vector<std::size_t> recovering_;               // overlapping faults, which recover together
  std::vector<std::vector<Connection>> connections_;  // by NIC
  Time now_{0};
  Time began_{0};
  Time settles_{0};
  bool has_settled_ = false;
  bool gave_up_ = false;
  Reading repaired_;
  Time baseline_at_ = kNever;
  Reading baseline_;
};

}  // namespace weft::cycle

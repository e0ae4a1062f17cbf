#pragma once

#include <set>

#include "weft/runtime/tables.h"

namespace weft::loose {

/// A scenario's faults as they stand at one time. The switches' own FaultRecovery mends their
/// tables, though news passes between them in no time.
class Damage {
 public:
  /// As at time 0.
  Damage(const plan::Scenario& scenario, const runtime::Tables& tables);

  /// When a cable or a table next changes; kNever if none does.
  Time next_change() const;
  void advance_to(Time now);

  const ForwardingTable& table(std::uint32_t chip) const { return tables_[chip]; }

  /// Null for a cable that never fails.
  const LinkSchedule::Period* state(std::uint32_t cable) const;

  /// The first time from now on at which a cable that fails is down, or kNever.
  Time cut_at(std::uint32_t cable) const;

 private:
  void notify_neighbours(std::uint32_t chip, FaultNotification notification);

  const plan::Scenario& scenario_;
  Time now_{0};
  std::set<Time> changes_;
  Calendar calendar_;
  std::vector<ForwardingTable> tables_;
  std::vector<std::unique_ptr<FaultRecovery>> recoveries_;
};

}  // namespace weft::loose

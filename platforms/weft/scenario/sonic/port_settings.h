#pragma once

#include "weft/scenario/sonic/config_db.h"

namespace weft::sonic {

/// The tables that PortSettings reads.
inline constexpr std::string_view kReadTables[] = {"buffer_pg",       "buffer_pool",
                                                   "buffer_profile",  "buffer_queue",
                                                   "cable_length",    "port",
                                                   "port_qos_map",    "queue",
                                                   "scheduler",       "tc_to_priority_group_map",
                                                   "tc_to_queue_map", "wred_profile"};

/// What the tables say of one port, as scenario keys. A traffic class is one of Weft's priorities.
/// Everything here throws InputError.
class PortSettings {
 public:
  using Keys = std::map<std::string_view, ConfigDb::Field>;

  /// Where queues differ, those of the data's priority count.
  PortSettings(const ConfigDb& db, std::string port, unsigned data_priority);

  std::optional<Rate> speed() const;
  std::optional<std::uint64_t> millimetres() const;

  /// Null if SONiC would look it up.
  const ConfigDb::Entry* lossless_profile() const;

  /// All but the headroom. `lossless` may be null, and `buffer` is the chip's.
  Keys keys(const ConfigDb::Entry* lossless, std::uint64_t buffer) const;

  /// What its queues have that one value for each key cannot say.
  std::set<std::string> left_out() const;

 private:
  const ConfigDb::Entry* entry_of(std::string_view table, unsigned priority) const;
  const ConfigDb::Entry* profile_of(std::string_view table, unsigned priority) const;
  const ConfigDb::Entry* ramp_of(unsigned priority) const;
  const ConfigDb::Entry* lossless_pool(const ConfigDb::Entry* profile) const;
  void add_pools(Keys& keys, const ConfigDb::Entry* lossless, std::uint64_t buffer) const;
  void add_lossy_queue(Keys& keys) const;
  void add_marking(Keys& keys) const;
  void add_schedulers(Keys& keys) const;

  const ConfigDb& db_;
  std::string port_;
  const ConfigDb::Entry* qos_;
  std::set<unsigned> pfc_;
  unsigned data_;
  unsigned lossless_;
  unsigned lossy_ = 0;
};

}  // namespace weft::sonic

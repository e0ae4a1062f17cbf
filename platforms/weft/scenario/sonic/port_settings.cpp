#include "weft/scenario/sonic/port_settings.h"

#include <fmt/format.h>

#include <cmath>

#include "weft/core/text.h"
#include "weft/link/link_config.h"

namespace weft::sonic {
namespace {

using Entry = ConfigDb::Entry;

/// Sets a key to a value that was worked out from a field.
template <class Value>
void set(PortSettings::Keys& keys, std::string_view key, const Value& value, const Entry& from,
         std::string_view field) {
  keys[key] = {fmt::to_string(value),
               from.find(field) != nullptr ? from.find(field)->where : from.where};
}

bool is(const Entry& entry, std::string_view field, std::string_view value) {
  return entry.find(field) != nullptr && equal_ignoring_case(entry.find(field)->text, value);
}

std::optional<double> alpha_of(const Entry& profile) {
  const std::optional<std::int64_t> exponent = profile.number("dynamic_th", -8, 7);
  return exponent ? std::optional(std::exp2(*exponent)) : std::nullopt;
}

std::string list_of(const std::vector<unsigned>& priorities) {
  return priorities.empty() ? "none" : fmt::format("{}", fmt::join(priorities, ","));
}

}  // namespace

PortSettings::PortSettings(const ConfigDb& db, std::string port, unsigned data_priority)
    : db_(db),
      port_(std::move(port)),
      qos_(db.find("port_qos_map", port_)),
      data_(data_priority),
      lossless_(data_priority) {
  const ConfigDb::Field* const enabled = qos_ != nullptr ? qos_->find("pfc_enable") : nullptr;
  for (const std::string_view item :
       split(enabled != nullptr ? std::string_view(enabled->text) : "", ',')) {
    if (item.size() != 1 || item[0] < '0' || item[0] > '7')
      throw InputError(enabled->where, "pfc_enable: {} is not a priority from 0 to 7", quote(item));
    pfc_.insert(item[0] - '0');
  }
  if (qos_ == nullptr || pfc_.contains(data_)) return;
  lossy_ = data_;
  if (!pfc_.empty()) lossless_ = *pfc_.begin();
}

std::optional<Rate> PortSettings::speed() const {
  const Entry* const entry = db_.find("port", port_);
  const auto megabits = entry != nullptr ? entry->number("speed", 1, 100'000'000) : std::nullopt;
  return megabits ? std::optional(Rate{static_cast<std::uint64_t>(*megabits) * 1'000'000})
                  : std::nullopt;
}

std::optional<std::uint64_t> PortSettings::millimetres() const {
  for (const auto& [name, lengths] : db_.table("cable_length")) {
    if (const ConfigDb::Field* const length = lengths.find(port_)) return read_length(*length);
  }
  return std::nullopt;
}

const Entry* PortSettings::entry_of(std::string_view table, unsigned priority) const {
  const Entry* const map = table == "buffer_pg"
                               ? db_.follow(qos_, "tc_to_pg_map", "tc_to_priority_group_map")
                               : db_.follow(qos_, "tc_to_queue_map", "tc_to_queue_map");
  const auto index = map != nullptr ? map->number(std::to_string(priority), 0, 63) : std::nullopt;
  return db_.of_port(table, port_, static_cast<unsigned>(index.value_or(priority)));
}

const Entry* PortSettings::profile_of(std::string_view table, unsigned priority) const {
  return db_.follow(entry_of(table, priority), "profile", "buffer_profile");
}

const Entry* PortSettings::lossless_profile() const {
  const Entry* const profile = profile_of("buffer_pg", lossless_);
  return profile != nullptr && profile->find("xoff") != nullptr ? profile : nullptr;
}

const Entry* PortSettings::ramp_of(unsigned priority) const {
  const Entry* const ramp = db_.follow(entry_of("queue", priority), "wred_profile", "wred_profile");
  return ramp != nullptr && !is(*ramp, "ecn", "ecn_none") &&
                 !is(*ramp, "wred_green_enable", "false")
             ? ramp
             : nullptr;
}

// The profiles that SONiC makes from pg_profile_lookup.ini always use the pool of this name.
const Entry* PortSettings::lossless_pool(const Entry* profile) const {
  const Entry* const named = db_.follow(profile, "pool", "buffer_pool");
  return named != nullptr ? named : db_.find("buffer_pool", "ingress_lossless_pool");
}

PortSettings::Keys PortSettings::keys(const Entry* lossless, std::uint64_t buffer) const {
  Keys keys;
  if (qos_ != nullptr)
    set(keys, "switch.pfc", list_of({pfc_.begin(), pfc_.end()}), *qos_, "pfc_enable");
  add_pools(keys, lossless, buffer);
  add_lossy_queue(keys);
  add_marking(keys);
  add_schedulers(keys);
  // A profile whose headroom is dynamic has no xoff, but its threshold holds.
  const Entry* const own = profile_of("buffer_pg", lossless_);
  const bool is_dynamic = own != nullptr && is(*own, "headroom_type", "dynamic");
  for (const Entry* const profile : {lossless, is_dynamic ? own : nullptr}) {
    if (profile == nullptr) continue;
    if (profile->find("static_th") != nullptr)
      throw InputError(profile->where, "Weft does not model a lossless profile with a static_th");
    if (const auto alpha = alpha_of(*profile))
      set(keys, "switch.alpha", *alpha, *profile, "dynamic_th");
  }
  if (lossless == nullptr) return keys;
  if (const auto offset = lossless->number("xon_offset"))
    set(keys, "pfc.resume_offset", *offset, *lossless, "xon_offset");
  // A size includes the headroom, unless that comes from a pool.
  const std::int64_t size = lossless->required("size"), xoff = lossless->required("xoff");
  set(keys, "switch.reserved", size >= xoff ? size - xoff : size, *lossless, "size");
  return keys;
}

void PortSettings::add_pools(Keys& keys, const Entry* lossless, std::uint64_t buffer) const {
  const Entry* const pool = lossless_pool(lossless);
  if (pool == nullptr) return;
  const std::int64_t headroom = pool->number("xoff").value_or(0);
  set(keys, "switch.headroom_pool", headroom, *pool, "xoff");
  if (const std::optional<std::int64_t> size = pool->number("size", 1)) {
    // Broadcom counts the shared headroom in the size, and NVIDIA beside it.
    const bool is_inside =
        static_cast<std::uint64_t>(*size + headroom) > buffer && headroom < *size;
    set(keys, "switch.pool", *size - (is_inside ? headroom : 0), *pool, "size");
  }
  const Entry* const other = db_.follow(profile_of("buffer_pg", lossy_), "pool", "buffer_pool");
  if (other == nullptr || other == pool) return;
  if (const std::optional<std::int64_t> size = other->number("size", 1))
    set(keys, "switch.lossy_pool", *size, *other, "size");
}

void PortSettings::add_lossy_queue(Keys& keys) const {
  constexpr int kUnlimitedAlpha = 1024;
  const Entry* const profile = profile_of("buffer_queue", lossy_);
  if (profile == nullptr) return;
  set(keys, "switch.lossy_reserved", profile->required("size"), *profile, "size");
  const std::optional<std::int64_t> limit = profile->number("static_th");
  set(keys, "switch.lossy_alpha", alpha_of(*profile).value_or(kUnlimitedAlpha), *profile,
      "dynamic_th");
  set(keys, "switch.queue_limit",
      limit ? std::max<std::int64_t>(*limit + profile->required("size"), 1) : 0, *profile,
      "static_th");
}

void PortSettings::add_marking(Keys& keys) const {
  std::vector<unsigned> marked;
  const Entry* queue = nullptr;
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    if (entry_of("queue", priority) != nullptr) queue = entry_of("queue", priority);
    if (ramp_of(priority) != nullptr) marked.push_back(priority);
  }
  if (queue == nullptr) return;
  set(keys, "switch.ecn", !marked.empty(), *queue, "wred_profile");
  if (marked.empty()) return;
  const Entry& ramp = *ramp_of(ramp_of(data_) != nullptr ? data_ : marked.front());
  set(keys, "switch.ecn_priorities", list_of(marked), ramp, "ecn");
  const std::int64_t min = ramp.required("green_min_threshold"),
                     max = ramp.required("green_max_threshold");
  if (max < min) throw InputError(ramp.where, "green_max_threshold is below green_min_threshold");
  set(keys, "switch.ecn_min", min, ramp, "green_min_threshold");
  set(keys, "switch.ecn_max", max, ramp, "green_max_threshold");
  set(keys, "switch.ecn_probability",
      fmt::format("{}%", ramp.number("green_drop_probability", 0, 100).value_or(100)), ramp,
      "green_drop_probability");
}

void PortSettings::add_schedulers(Keys& keys) const {
  std::vector<unsigned> strict;
  std::vector<std::string> weights;
  const Entry* last = nullptr;
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    const Entry* const scheduler =
        db_.follow(entry_of("queue", priority), "scheduler", "scheduler");
    if (scheduler == nullptr) continue;
    last = scheduler;
    if (is(*scheduler, "type", "strict")) {
      strict.push_back(priority);
    } else if (scheduler->find("type") == nullptr || is(*scheduler, "type", "dwrr") ||
               is(*scheduler, "type", "wrr")) {
      weights.push_back(
          fmt::format("{}:{}", priority, scheduler->number("weight", 1, 255).value_or(1)));
    } else {
      throw InputError(scheduler->find("type")->where, "type: expected DWRR, WRR or STRICT");
    }
  }
  if (last != nullptr) set(keys, "link.strict_priorities", list_of(strict), *last, "type");
  if (!weights.empty())
    set(keys, "link.ets_weights", fmt::format("{}", fmt::join(weights, ",")), *last, "weight");
}

std::set<std::string> PortSettings::left_out() const {
  std::set<std::string> parts;
  const auto differ = [](const Entry* a, const Entry* b) {
    const auto is_same = [](const auto& x, const auto& y) {
      return x.first == y.first && x.second.text == y.second.text;
    };
    return a != nullptr && b != nullptr && !std::ranges::equal(a->fields, b->fields, is_same);
  };
  for (unsigned priority = 0; priority < kPriorities; ++priority) {
    const Entry* const scheduler =
        db_.follow(entry_of("queue", priority), "scheduler", "scheduler");
    if (scheduler != nullptr &&
        (scheduler->find("pir") != nullptr || scheduler->find("cir") != nullptr))
      parts.insert(fmt::format("the shaper of priority {}", priority));
    if (differ(ramp_of(priority), ramp_of(data_)))
      parts.insert(fmt::format("the WRED profile of priority {}, for that of {}", priority, data_));
    const bool is_lossless = pfc_.contains(priority);
    const char* const table = is_lossless ? "buffer_pg" : "buffer_queue";
    const unsigned used = is_lossless ? lossless_ : lossy_;
    if (qos_ != nullptr && differ(profile_of(table, priority), profile_of(table, used)))
      parts.insert(
          fmt::format("the buffer profile of priority {}, for that of {}", priority, used));
  }
  return parts;
}

}  // namespace weft::sonic

#pragma once

#include <map>

#include "weft/plan/record_list.h"
#include "weft/plan/resolver.h"

namespace weft::plan {

/// One job's keys: those of the workload itself, or of an entry of workload.jobs. It notes which
/// are used, so that the others can be refused. Everything here throws InputError.
class JobFields {
 public:
  /// For the keys under `workload.`.
  JobFields(Resolver& resolver, std::string_view decider);

  /// Reads an entry of workload.jobs.
  JobFields(Resolver& resolver, const RecordList& list, const YamlNode& record);
  JobFields(const JobFields&) = delete;

  Resolver& resolver;
  scenario::JobSettings entry;  ///< what `settings` refers to in an entry of the list
  scenario::JobSettings& settings;

  bool is_entry() const { return list_ != nullptr; }
  void use(std::initializer_list<std::string_view> fields) { used_.insert(fields); }

  /// For a field of this kind of job that has no meaning in this one. `why` completes that phrase.
  void leave_idle(std::string_view field, std::string_view why) { reasons_[field] = why; }

  /// The same, and undoes the field, in case it is ignored and not refused.
  template <class Field>
  void leave_idle(std::string_view field, std::string_view why, Field& member,
                  std::type_identity_t<Field> neutral = {}) {
    leave_idle(field, why);
    member = neutral;
  }

  /// has() tells whether a field is given. All three functions also mark the field as used.
  bool has(std::string_view field);
  void require(std::string_view field, std::string_view by);
  template <class Field, class Value>
  void derive(std::string_view field, Field& member, const Value& value) {
    if (has(field)) return;
    derived_.insert(field);
    member = static_cast<Field>(value);
    if (!is_entry()) resolver.derive(key_of(field), member, value);
  }

  /// Where the file is that a field names. Makes `path` absolute.
  std::filesystem::path locate(std::string_view field, std::string& path) const;

  Location where(std::string_view field) const;
  [[noreturn]] void fail(std::string_view field, std::string_view cause) const;

  /// Refuses what was given and not used, and records the rest for `config`.
  void finish();

 private:
  static std::string key_of(std::string_view field) { return "workload." + std::string(field); }
  void exclude(std::string_view field);

  std::string_view decider_;
  const RecordList* list_ = nullptr;
  const YamlNode* record_ = nullptr;
  Parameters parameters_;
  std::set<std::string_view> given_;
  std::set<std::string_view> used_{"name", "kind", "start"};
  std::set<std::string_view> derived_;
  std::map<std::string_view, std::string_view> reasons_;
};

/// Checks that the listed hosts exist and are distinct. An empty list gives all hosts.
std::vector<std::uint32_t> checked_hosts(const std::vector<std::uint32_t>& listed,
                                         std::uint32_t hosts, const Location& place);

}  // namespace weft::plan

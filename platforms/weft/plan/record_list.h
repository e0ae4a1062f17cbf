#pragma once

#include <set>

#include "weft/plan/scenario.h"

namespace weft::plan {

/// A key whose value is a list of maps, such as workload.flows. Everything here throws InputError.
class RecordList {
 public:
  RecordList(const scenario::Document& document, std::string_view key, std::string_view example);

  std::string_view key() const { return key_; }
  const std::vector<YamlNode>& records() const { return entry_.value.children; }

  /// Reads a record into the fields that `parameters` are bound to, and returns the keys it gives.
  std::set<std::string_view> read(const YamlNode& record, const Parameters& parameters) const;

  /// The place of a record's field, or of the record if it lacks that field.
  Location where(const YamlNode& record, std::string_view field = {}) const;
  [[noreturn]] void fail(const Location& place, std::string_view cause) const;

 private:
  const scenario::Document::Entry& entry_;
  std::string_view key_;
  std::string example_;
};

/// The fields that a record gave, as they were understood.
Record record_of(const Parameters& parameters, const std::set<std::string_view>& given);

/// Records as a document holds them.
YamlNode list_of(const std::vector<Record>& records);

}  // namespace weft::plan

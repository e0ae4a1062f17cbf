#include "weft/plan/record_list.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/text.h"

namespace weft::plan {

RecordList::RecordList(const scenario::Document& document, std::string_view key,
                       std::string_view example)
    : entry_(*document.find(key)), key_(key), example_(example) {
  if (entry_.value.kind != YamlNode::Kind::List)
    fail(entry_.where, fmt::format("expected a list such as [{}]", example_));
}

std::set<std::string_view> RecordList::read(const YamlNode& record,
                                            const Parameters& parameters) const {
  if (record.kind != YamlNode::Kind::Map)
    fail(where(record), "each entry is a map, such as " + example_);
  std::set<std::string_view> given;
  for (const YamlNode& field : record.children) {
    const Parameter* const parameter = parameters.find(field.key);
    if (parameter == nullptr) {
      std::vector<std::string> known;
      for (const Parameter& candidate : parameters.all()) known.push_back(candidate.key);
      constexpr std::size_t kMaxListed = 16;
      const std::string guess = nearest(field.key, known);
      const bool guesses = known.size() > kMaxListed && !guess.empty();
      fail(where(field),
           fmt::format("unknown key {}; {}", quote(field.key),
                       guesses ? "did you mean " + guess + "?" : "expected " + one_of(known)));
    }
    if (!given.insert(field.key).second) fail(where(field), quote(field.key) + " is given twice");
    try {
      scenario::read_value(*parameter, field);
    } catch (const ConfigError& error) {
      fail(where(field), fmt::format("{}: {}", field.key, error.what()));
    }
  }
  return given;
}

Location RecordList::where(const YamlNode& record, std::string_view field) const {
  std::size_t line = record.line;
  for (const YamlNode& child : record.children) {
    if (!field.empty() && child.key == field) line = child.line;
  }
  return {entry_.where.source, entry_.from_option ? 0 : line};
}

void RecordList::fail(const Location& place, std::string_view cause) const {
  throw InputError(place, fmt::format("{}: {}", key_, cause));
}

Record record_of(const Parameters& parameters, const std::set<std::string_view>& given) {
  Record record;
  for (const Parameter& field : parameters.all()) {
    if (given.contains(field.key)) record.emplace_back(field.key, field.value());
  }
  return record;
}

YamlNode list_of(const std::vector<Record>& records) {
  YamlNode list{.kind = YamlNode::Kind::List};
  for (const Record& record : records) {
    YamlNode& map = list.children.emplace_back(YamlNode{.kind = YamlNode::Kind::Map});
    for (const auto& [key, value] : record)
      map.children.push_back({.kind = YamlNode::Kind::Scalar, .key = key, .text = to_text(value)});
  }
  return list;
}

}  // namespace weft::plan

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <set>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

namespace json = boost::json;

constexpr std::uint64_t kLargestGroups = 16_MiB;
constexpr std::size_t kDeepestJson = 32;

/// `where` is the place of the text's first line, or has no line.
json::value parse_json(std::string_view text, Location where) {
  if (text.size() > kLargestGroups) {
    throw InputError(where,
                     "the groups take more than the limit of " + readable_size(kLargestGroups));
  }
  json::parse_options options;
  options.max_depth = kDeepestJson;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  json::parser parser({}, options);
  json::error_code error;
  const std::string ended = std::string(text) + '\n';  // which closes a last comment
  const std::size_t used = std::min(parser.write(ended, error), text.size());
  if (!error) return parser.release();
  if (where.line > 0) where.line += std::count(text.data(), text.data() + used, '\n');
  if (error == json::error::too_deep) throw InputError(where, over_limit(kDeepestJson, "level"));
  throw InputError(where, "the groups are not valid JSON: " + error.message());
}

std::vector<std::uint32_t> members_of(const std::string& name, const json::value& list,
                                      const Location& where) {
  const auto refuse = [&](std::string_view cause) {
    throw InputError(where, "group {} {}", quote(name), cause);
  };
  if (!list.is_array()) refuse("is not a list of ranks such as [0, 2]");
  std::vector<std::uint32_t> members;
  std::set<double> seen;
  for (const json::value& item : list.get_array()) {
    const double rank = item.is_number()   ? item.to_number<double>()
                        : item.is_string() ? to_number(item.get_string()).value_or(-1)
                                           : -1;
    if (rank < 0 || rank >= kMaxRanks || rank != std::floor(rank))
      refuse(fmt::format("holds {}, which is not a rank", quote(json::serialize(item))));
    if (!seen.insert(rank).second) refuse(fmt::format("holds rank {} twice", rank));
    members.push_back(static_cast<std::uint32_t>(rank));
  }
  return members;
}

}  // namespace

GroupNames read_groups(const TextFile& file) {
  const json::value all = parse_json(file.text(), file.at(1));
  if (!all.is_object())
    throw InputError(file.at(1), R"(expected groups such as {"1": [0, 2], "2": [1, 3]})");
  GroupNames groups;
  for (const auto& entry : all.get_object()) {
    const std::string name(entry.key());
    groups[name] = members_of(name, entry.value(), file.at(0));
  }
  return groups;
}

RecordedGroups recorded_groups(const std::string& file, const std::vector<ChakraNode>& nodes) {
  RecordedGroups groups;
  for (const ChakraNode& node : nodes) {
    const std::string_view values = node.input_values;
    const bool may_list = node.type == ChakraNode::Type::Metadata ||
                          node.name.find("process_group:init") != std::string_view::npos;
    if (!may_list || values.find("\"pg_name\"") == std::string_view::npos) continue;
    const Location where = record_in(file, node.record);
    std::string text(values.substr(2, values.size() - 4));
    // Some releases cut a string at 8,192 characters. An entry holds no other object, so the last
    // brace ends the last whole one.
    if (!trim(text).ends_with("}]") && text.starts_with('[')) {
      groups.is_cut = true;
      const std::size_t brace = text.rfind('}');
      text.resize(brace == std::string::npos ? 1 : brace + 1);
      text += ']';
    }
    const json::value list = parse_json(text, where);
    if (!list.is_array()) throw InputError(where, "the groups are not a JSON list");
    for (const json::value& item : list.get_array()) {
      const json::object* const group = item.if_object();
      const json::value* const key = group ? group->if_contains("pg_name") : nullptr;
      const json::value* const ranks = group ? group->if_contains("ranks") : nullptr;
      if (key == nullptr || ranks == nullptr)
        throw InputError(where, "a group lacks its pg_name or its ranks");
      const std::string name =
          key->is_string() ? std::string(key->get_string()) : json::serialize(*key);
      groups.names[name] = members_of(name, *ranks, where);
    }
  }
  return groups;
}

}  // namespace weft::readers

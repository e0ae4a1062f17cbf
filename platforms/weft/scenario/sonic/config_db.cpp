#include "weft/scenario/sonic/config_db.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "weft/core/text.h"
#include "weft/input/json_tree.h"

namespace weft::sonic {
namespace {

constexpr std::string_view kByPort[] = {"buffer_pg", "buffer_queue", "queue"};
constexpr unsigned kMaxQueue = 63;

std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string text_of(const YamlNode& value) {
  std::string text = value.text;
  for (const YamlNode& item : value.children) text += (text.empty() ? "" : ",") + item.text;
  return std::string(trim(text));
}

}  // namespace

const ConfigDb::Field* ConfigDb::Entry::find(std::string_view field) const {
  const auto found = fields.find(field);
  return found != fields.end() && !found->second.text.empty() ? &found->second : nullptr;
}

std::optional<std::int64_t> ConfigDb::Entry::number(std::string_view field, std::int64_t min,
                                                    std::int64_t max) const {
  const Field* const found = find(field);
  if (found == nullptr) return std::nullopt;
  const std::optional<std::int64_t> value = whole_number(found->text);
  if (value && *value >= min && *value <= max) return value;
  throw InputError(found->where, "{}: {} is not a whole number from {} to {}", field,
                   quote(found->text), min, max);
}

std::int64_t ConfigDb::Entry::required(std::string_view field) const {
  if (const std::optional<std::int64_t> value = number(field)) return *value;
  throw InputError(where, "{} has no {}", quote(name), field);
}

void ConfigDb::add(const TextFile& file) {
  const YamlNode root = parse_json(file);
  for (const YamlNode& table : root.children) {
    if (table.kind != YamlNode::Kind::Map)
      throw InputError(file.at(table.line), "{} is not a table of entries", quote(table.key));
    Table& entries = tables_[table.key];
    for (const YamlNode& record : table.children) {
      Entry& entry = entries[record.key];
      entry.name = record.key;
      entry.where = file.at(record.line);
      for (const YamlNode& field : record.children)
        entry.fields[field.key] = {text_of(field), file.at(field.line)};
      if (std::ranges::count(kByPort, table.key) > 0) index(table.key, entry);
    }
  }
}

void ConfigDb::index(const std::string& table, const Entry& entry) {
  const std::vector<std::string_view> parts = split(entry.name, '|');
  const std::vector<std::string_view> ends = split(parts.size() < 2 ? "" : parts.back(), '-');
  const std::int64_t first = ends.empty() ? -1 : whole_number(ends.front()).value_or(-1),
                     last = ends.empty() ? -1 : whole_number(ends.back()).value_or(-1);
  if (ends.size() > 2 || first < 0 || last < first || last > kMaxQueue)
    throw InputError(entry.where, "{} is not a port and its queues, such as Ethernet0|3-4",
                     quote(entry.name));
  for (const std::string_view port : split(parts[parts.size() - 2], ',')) {
    for (std::int64_t queue = first; queue <= last; ++queue)
      by_port_[{table, std::string(port), static_cast<unsigned>(queue)}] = &entry;
    if (by_port_.size() > kMaxPorts * (kMaxQueue + 1))
      throw InputError(entry.where, "there are more than the limit of {} queues",
                       readable_count(kMaxPorts * (kMaxQueue + 1)));
  }
}

const ConfigDb::Table& ConfigDb::table(std::string_view name) const {
  static const Table kEmpty;
  const auto found = tables_.find(name);
  return found != tables_.end() ? found->second : kEmpty;
}

const ConfigDb::Entry* ConfigDb::find(std::string_view name, std::string_view key) const {
  const auto found = table(name).find(key);
  return found != table(name).end() ? &found->second : nullptr;
}

// Releases before 2021 write a reference as [TABLE|name].
const ConfigDb::Entry* ConfigDb::follow(const Entry* from, std::string_view field,
                                        std::string_view name) const {
  const Field* const reference = from != nullptr ? from->find(field) : nullptr;
  if (reference == nullptr || reference->text == "NULL") return nullptr;
  std::string key = lower_case(reference->text);
  if (key.starts_with('[') && key.ends_with(']'))
    key = key.substr(0, key.size() - 1).substr(key.find('|') + 1);
  if (const Entry* const entry = find(name, key)) return entry;
  throw InputError(reference->where, "{}: the table {} has no {}", field, name,
                   quote(reference->text));
}

const ConfigDb::Entry* ConfigDb::of_port(std::string_view name, const std::string& port,
                                         unsigned index) const {
  const auto found = by_port_.find({std::string(name), port, index});
  return found != by_port_.end() ? found->second : nullptr;
}

std::vector<std::string> ConfigDb::ports() const {
  std::set<std::string> named, buffered;
  for (const auto& [key, entry] : by_port_)
    (std::get<0>(key) == "queue" ? named : buffered).insert(std::get<1>(key));
  named.insert(buffered.begin(), buffered.end());
  for (const char* name : {"port", "port_qos_map"}) {
    for (const auto& [port, entry] : table(name)) named.insert(port);
  }
  for (const auto& [name, entry] : table("cable_length")) {
    for (const auto& [port, length] : entry.fields) named.insert(port);
  }
  std::vector<std::string> all(named.begin(), named.end());
  std::erase_if(all, [](const std::string& port) { return !port.starts_with("ethernet"); });
  const auto prefer = [&all](const auto& is_in_use) {
    if (std::ranges::any_of(all, is_in_use)) std::erase_if(all, std::not_fn(is_in_use));
  };
  prefer([&](const std::string& port) { return buffered.contains(port); });
  prefer([&](const std::string& port) {
    const Entry* const entry = find("port_qos_map", port);
    return entry != nullptr && entry->find("pfc_enable") != nullptr;
  });
  std::ranges::stable_sort(all, {}, &std::string::size);
  return all;
}

std::uint64_t read_length(const ConfigDb::Field& field) {
  constexpr std::uint64_t kLongest = 1'000'000'000;
  try {
    const std::uint64_t millimetres = parse_millimetres(lower_case(field.text));
    if (millimetres <= kLongest) return millimetres;
  } catch (const ConfigError& error) {
    throw InputError(field.where, error.what());
  }
  throw InputError(field.where, "a cable may be up to 1000km long");
}

}  // namespace weft::sonic

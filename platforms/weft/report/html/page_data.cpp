#include "weft/report/html/page_data.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <charconv>

namespace weft::report {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxSentences = 20;
constexpr std::size_t kMaxEntries = 20;

std::string text_of(const json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_double()) return fmt::to_string(value.get_double());
  if (!value.is_object()) return json::serialize(value);
  std::vector<std::string> fields;
  for (const json::key_value_pair& field : value.get_object())
    fields.push_back(std::string(field.key()) + ": " + text_of(field.value()));
  return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

json::object key_data(const std::string& key, const json::value& value) {
  if (!value.is_array()) return {{"key", key}, {"value", text_of(value)}};
  const auto entry = [](const json::value& item) { return json::value(text_of(item)); };
  return {{"key", key}, {"entries", first_of(value.get_array(), kMaxEntries, entry)}};
}

}  // namespace

double rounded(double value) {
  const std::string digits = fmt::format("{:.5g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

json::object sentences_data(const std::vector<std::string>& sentences) {
  return first_of(sentences, kMaxSentences);
}

json::array keys_data(const json::object& config) {
  json::array keys;
  for (const json::key_value_pair& section : config) {
    const std::string name(section.key());
    if (!section.value().is_object()) {
      keys.push_back(key_data(name, section.value()));
      continue;
    }
    for (const json::key_value_pair& item : section.value().get_object())
      keys.push_back(key_data(name + "." + std::string(item.key()), item.value()));
  }
  return keys;
}

}  // namespace weft::report

#include "weft/report/html/page_data.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>

#include "weft/core/text.h"

namespace weft::report {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxSentences = 20;
constexpr std::size_t kMaxEntries = 20;
constexpr std::size_t kLongestText = 2000;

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

std::string shown_text(std::string_view text) {
  std::string line(text.substr(0, kLongestText));
  std::replace(line.begin(), line.end(), '\n', ' ');
  return printable(line) + (text.size() > kLongestText ? "..." : "");
}

/// With text that is short and printable, and null for the numbers that JSON lacks.
json::value shown(const json::value& value) {
  if (const json::object* const object = value.if_object()) {
    json::object copy;
    for (const json::key_value_pair& item : *object)
      copy[shown_text(item.key())] = shown(item.value());
    return copy;
  }
  if (const json::array* const array = value.if_array()) {
    json::array copy;
    for (const json::value& item : *array) copy.push_back(shown(item));
    return copy;
  }
  if (value.is_string()) return json::value(shown_text(value.get_string()));
  return value.is_double() && !std::isfinite(value.get_double()) ? json::value() : value;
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

std::string html_page(const json::object& data) {
  // With no '<' in it, nothing can end the script element that holds the data.
  const std::string text =
      boost::replace_all_copy(json::serialize(shown(json::value(data))), "<", "\\u003c");
  return fmt::format("{}{}{}", page_before_data(), text, page_after_data());
}

}  // namespace weft::report

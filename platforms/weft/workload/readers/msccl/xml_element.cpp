#include "weft/workload/readers/msccl/xml_element.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {

XmlDocument::XmlDocument(const TextFile& file) : file_(file) {
  const std::string& text = file.text();
  if (text.size() > kLargest)
    throw InputError(file.at(0), "the XML is larger than the limit of " + readable_size(kLargest));
  if (static_cast<std::uint64_t>(std::ranges::count(text, '<')) > kMaxTags)
    throw InputError(file.at(0), over_limit(kMaxTags, "XML tag"));
  for (std::uint32_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == '\n') line_ends_.push_back(offset);
  }
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result) return;
  const bool is_at_end = result.offset + 2 >= std::ssize(text);
  throw InputError(where(result.offset), "this is not valid XML: {}{}",
                   lower_case(result.description()), is_at_end ? "; is the file cut off?" : "");
}

Location XmlDocument::where(std::ptrdiff_t offset) const {
  return file_.at(1 + std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

std::uint32_t XmlElement::line() const {
  return static_cast<std::uint32_t>(document_->where(node_.offset_debug()).line);
}

void XmlElement::fail(std::string_view cause) const {
  throw InputError(document_->where(node_.offset_debug()), cause);
}

std::vector<XmlElement> XmlElement::children(std::initializer_list<std::string_view> names) const {
  std::vector<XmlElement> elements;
  for (const pugi::xml_node child : node_.children()) {
    if (child.type() != pugi::node_element) continue;
    const XmlElement& element = elements.emplace_back(*document_, child);
    if (!is_any_of(element.name(), names)) {
      element.fail(fmt::format("the element {} does not belong in {}", quote(element.name()),
                               quote(name())));
    }
  }
  return elements;
}

std::optional<std::string_view> XmlElement::find(std::string_view attribute) const {
  for (const pugi::xml_attribute candidate : node_.attributes()) {
    if (equal_ignoring_case(candidate.name(), attribute)) return trim(candidate.value());
  }
  return std::nullopt;
}

std::string XmlElement::word(std::string_view attribute) const {
  const std::optional<std::string_view> text = find(attribute);
  if (!text) fail(fmt::format("{} lacks the attribute {}", quote(name()), attribute));
  return lower_case(*text);
}

std::int64_t XmlElement::number(std::string_view attribute, std::int64_t min, std::int64_t max,
                                std::optional<std::int64_t> fallback) const {
  if (fallback && !find(attribute)) return *fallback;
  const std::string text = word(attribute);
  const auto value = to_integer<std::int64_t>(text);
  if (!value || *value < min || *value > max)
    fail(fmt::format("{} is {}, but must be {} to {}", attribute, quote(text), min, max));
  return *value;
}

}  // namespace weft::readers

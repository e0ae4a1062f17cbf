#include <fmt/format.h>

#include <algorithm>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/slurm/slurm_file.h"

namespace weft::topology {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kLongestName = 128;
constexpr std::string_view kSeparators = ", \t\n";

void require_room(std::uint64_t names, std::uint64_t max) {
  if (names <= max) return;
  throw ConfigError(fmt::format(
      "the list has more names than the {} that the limit leaves room for", readable_count(max)));
}

std::uint64_t number_in(std::string_view text) {
  if (!is_digits(text) || text.size() > 18)
    throw ConfigError(quote(text) + " in brackets is not a number of up to 18 digits");
  return parse_count(text);
}

/// Leading zeros fix the width.
Names numbers_in(std::string_view ranges, std::uint64_t max) {
  Names numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const std::size_t dash = range.find('-');
    const std::string_view low = trim(range.substr(0, dash));
    const std::uint64_t first = number_in(low);
    const std::uint64_t last =
        dash == std::string::npos ? first : number_in(trim(range.substr(dash + 1)));
    if (last < first) throw ConfigError(fmt::format("the range {} runs backwards", quote(range)));
    require_room(numbers.size() + last - first + 1, max);
    for (std::uint64_t number = first; number <= last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, low.size()));
  }
  if (numbers.empty()) throw ConfigError("the brackets are empty");
  return numbers;
}

void multiply(Names& names, const Names& endings, std::uint64_t max) {
  require_room(names.size() * endings.size(), max);
  Names longer;
  longer.reserve(names.size() * endings.size());
  for (const std::string& name : names) {
    for (const std::string& ending : endings) {
      if (name.size() + ending.size() > kLongestName)
        throw ConfigError(fmt::format("a name is longer than the limit of {}", kLongestName));
      longer.push_back(name + ending);
    }
  }
  names = std::move(longer);
}

/// Consumes one item of the list, and the separator after it.
Names take_item(std::string_view& rest, std::uint64_t max) {
  Names names{""};
  while (!rest.empty() && kSeparators.find(rest.front()) == std::string_view::npos) {
    std::size_t length = std::min(rest.find_first_of("[], \t\n"), rest.size());
    if (length > 0) {
      multiply(names, {std::string(rest.substr(0, length))}, max);
    } else {
      length = rest.find(']') + 1;
      if (length < 2) throw ConfigError("the brackets do not match in " + quote(rest));
      multiply(names, numbers_in(rest.substr(1, length - 2), max), max);
    }
    rest.remove_prefix(length);
  }
  if (!rest.empty()) rest.remove_prefix(1);
  return names;
}

}  // namespace

Names expand_host_list(std::string_view list, std::uint64_t max) {
  Names all;
  while (!list.empty()) {
    for (std::string& name : take_item(list, max - all.size())) {
      if (!name.empty()) all.push_back(std::move(name));
    }
  }
  return all;
}

}  // namespace weft::topology

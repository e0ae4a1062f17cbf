#include <fmt/format.h>

#include <set>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/input/yaml_tree.h"
#include "weft/sweep/grid.h"

namespace weft::sweep {
namespace {

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

/// By YAML's rules, in which \" and '' stand for quotes.
std::size_t closing_quote(std::string_view text, std::size_t opening, const Location& where) {
  const char mark = text[opening];
  for (std::size_t at = opening + 1; at < text.size(); ++at) {
    if (mark == '"' ? text[at] == '\\' : text.substr(at).starts_with("''")) {
      ++at;
    } else if (text[at] == mark) {
      return at;
    }
  }
  throw InputError(where, "a quote is not closed");
}

std::string value_of(std::string_view item, const Location& where) {
  item = trim(item);
  if (item.empty()) throw InputError(where, "a value is empty; is there a comma too many?");
  if (!is_quote(item.front())) return std::string(item);
  if (closing_quote(item, 0, where) + 1 != item.size())
    throw InputError(where, "expected a comma after the quoted value in " + quote(item));
  return parse_yaml({where.source, std::string(item)}).text;
}

std::uint64_t seed_of(std::string_view text) {
  try {
    return parse_count(trim(text));
  } catch (const ConfigError& error) {
    throw InputError({"--seeds"}, error.what());
  }
}

}  // namespace

std::vector<std::string> read_values(std::string_view text, const Location& where) {
  if (trim(text).empty()) throw InputError(where, "the list of values is empty");
  std::vector<std::string> values;
  std::size_t start = 0;
  std::size_t depth = 0;
  bool starts_value = true;  // a quote elsewhere is an ordinary letter
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (starts_value && is_quote(letter)) at = closing_quote(text, at, where);
    if (letter == '[' || letter == '{') ++depth;
    if ((letter == ']' || letter == '}') && depth-- == 0)
      throw InputError(where, "a bracket is closed that was not opened");
    if (letter == ',' && depth == 0) {
      values.push_back(value_of(text.substr(start, at - start), where));
      start = at + 1;
    }
    if (letter != ' ' && letter != '\t')
      starts_value = std::string_view(depth > 0 ? ",[{:" : ",").find(letter) != std::string::npos;
  }
  if (depth > 0) throw InputError(where, "a bracket is not closed");
  values.push_back(value_of(text.substr(start), where));
  return values;
}

std::vector<std::uint64_t> read_seeds(std::string_view text, std::uint64_t first,
                                      std::uint64_t max) {
  const Location where{"--seeds"};
  std::vector<std::uint64_t> seeds;
  std::set<std::uint64_t> seen;
  const auto add = [&](std::uint64_t from, std::uint64_t more) {
    if (more >= max - seeds.size())
      throw InputError(where, "more than the limit of " + count_of(max, "point"));
    for (std::uint64_t step = 0; step <= more; ++step) {
      seeds.push_back(from + step);
      if (!seen.insert(seeds.back()).second)
        throw InputError(where, fmt::format("the seed {} is given twice", seeds.back()));
    }
  };
  if (text.find_first_of(",-") == std::string_view::npos) {
    const std::uint64_t count = seed_of(text);
    if (count == 0) throw InputError(where, "the count must be at least 1");
    add(first, count - 1);
    return seeds;
  }
  for (const std::string& item : read_values(text, where)) {
    const std::size_t dash = item.find('-', 1);
    const std::uint64_t from = seed_of(item.substr(0, dash));
    const std::uint64_t to = dash == std::string::npos ? from : seed_of(item.substr(dash + 1));
    if (to < from) throw InputError(where, fmt::format("the range {} falls", quote(item)));
    add(from, to - from);
  }
  return seeds;
}

}  // namespace weft::sweep

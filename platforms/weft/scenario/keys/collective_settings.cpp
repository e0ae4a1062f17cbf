#include "weft/scenario/keys/collective_settings.h"

#include <fmt/format.h>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/scenario/declarations.h"
#include "weft/topology/graph.h"
#include "weft/workload/workload.h"

namespace weft::scenario {
namespace {

constexpr std::string_view kHostsSyntax = "all, or hosts and ranges in rank order, such as 4-7,0,2";

std::vector<std::uint32_t> parse_hosts(std::string_view text) {
  std::vector<std::uint32_t> hosts;
  if (equal_ignoring_case(trim(text), "all")) return hosts;
  if (trim(text).empty()) throw ConfigError("the list is empty");
  for (const std::string_view item : split(text, ',')) {
    const std::size_t dash = item.find('-', 1);
    const std::uint64_t first = parse_count(item.substr(0, dash));
    const std::uint64_t last =
        dash == std::string_view::npos ? first : parse_count(item.substr(dash + 1));
    if (last < first) throw ConfigError(quote(item) + " runs backwards");
    if (last >= topology::kMaxHosts || hosts.size() + (last - first) >= topology::kMaxHosts) {
      throw ConfigError(fmt::format("{} goes past the limit of {}", quote(item),
                                    count_of(topology::kMaxHosts, "host")));
    }
    for (std::uint64_t host = first; host <= last; ++host)
      hosts.push_back(static_cast<std::uint32_t>(host));
  }
  return hosts;
}

}  // namespace

std::string format_ranges(const std::vector<std::uint32_t>& hosts) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < hosts.size(); first = ++last) {
    while (last + 1 < hosts.size() && hosts[last + 1] == hosts[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ",", hosts[first]);
    if (last > first) text += fmt::format("-{}", hosts[last]);
  }
  return hosts.empty() ? "all" : text;
}

Parameter& declare_hosts(Parameters& parameters, std::string key, std::vector<std::uint32_t>& hosts,
                         std::string meaning) {
  return parameters.add({.key = std::move(key),
                         .unit = "list",
                         .range = std::string(kHostsSyntax),
                         .meaning = std::move(meaning),
                         .read = [&hosts](std::string_view text) { hosts = parse_hosts(text); },
                         .value = [&hosts] { return Parameter::Value(format_ranges(hosts)); }});
}

void declare_name(Parameters& parameters, std::string key, std::string& name, std::string meaning) {
  parameters.add({.key = std::move(key),
                  .unit = "name",
                  .range = "any text",
                  .meaning = std::move(meaning),
                  .read = [&name](std::string_view text) { name = printable(text); },
                  .value = [&name] { return Parameter::Value(name); }});
}

void CollectiveSettings::declare(Parameters& parameters, const std::string& prefix) {
  parameters
      .size(prefix + "size", size, {0, workload::kLargestTransfer},
            "Bytes of each flow, of a collective's whole vector as nccl-tests counts it, or of a "
            "synthetic packet's payload")
      .without_default();
  parameters.choice(prefix + "type", reduction.type, kDataTypeNames, "The vector's elements");
  parameters.choice(prefix + "op", reduction.op, kHostOpNames,
                    "How elements combine; and, or and xor are for integers");
  parameters.name(prefix + "algorithm", algorithm_name, names_of(workload::kAlgorithms),
                  "auto is the library's choice, or ring without one; sharp works in the switches, "
                  "and where it cannot, the fallback is announced");
  parameters.count(prefix + "root", root, {0, topology::kMaxHosts - 1},
                   "The rank that a reduce ends at, or a broadcast starts from");
  declare_hosts(parameters, prefix + "hosts", hosts,
                "The hosts that take part in a collective or a job");
}

void CollectiveSettings::declare_as_entry(Parameters& parameters) {
  parameters.name("kind", kind_name, names_of(workload::kCollectives), "The collective");
  declare(parameters, "");
  declare_name(parameters, "job", job, "Collectives of one job run in order, and share a quota");
  parameters.time("start", start, {0_ps, workload::kLatestStart}, "The earliest that a rank joins");
}

bool CollectiveSettings::uses(std::string_view field) const {
  if (field == "root") return kind()->has_root();
  if (field == "op") return kind()->reduces;
  return (field != "size" && field != "type") || kind()->has_data();
}

}  // namespace weft::scenario

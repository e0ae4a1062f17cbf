#include <boost/json/value.hpp>
#include <set>

#include "weft/plan/bill/bill.h"
#include "weft/plan/network/media.h"
#include "weft/results/json.h"

namespace weft::results {
namespace {

namespace json = boost::json;
using plan::Build;
using plan::Medium;
using plan::Part;

constexpr const char* kKindNames[] = {"switch", "nic", "cable", "optics"};

/// What a field's name starts with, for each way to build the fabric.
std::string prefix_of(Build build) {
  constexpr const char* kPrefixes[] = {"", "pluggable_", "co_packaged_"};
  return kPrefixes[static_cast<std::size_t>(build)];
}

json::object part_json(const Part& part) {
  json::object line{{"kind", kKindNames[static_cast<std::size_t>(part.kind)]},
                    {"name", part.name},
                    {"rate_Gbps", nullptr}};
  if (part.rate) line["rate_Gbps"] = static_cast<double>(part.rate->bits_per_second) / 1e9;
  for (const Build build : plan::kBuilds) line[prefix_of(build) + "count"] = part.count(build);
  line["unit_price"] = json::value_from(part.price);
  line["unit_watts"] = json::value_from(part.watts);
  return line;
}

}  // namespace

void add_bill_json(json::object& all, const plan::Scenario& scenario) {
  using enum Part::Kind;
  const plan::Bill bill = plan::bill_of(scenario);
  json::object fields{
      {"switches", bill.count(Build::Stated, Switch)},
      {"nics", bill.count(Build::Stated, Nic)},
      {"cables", bill.count(Build::Stated, Cable)},
      {"modules", bill.count(Build::Stated, Optics, plan::name_of(Medium::Pluggable))},
      {"co_packaged_ports", bill.count(Build::Stated, Optics, plan::name_of(Medium::CoPackaged))}};
  fields["unstated_cables"] = bill.unstated_cables;
  fields["underused_switches"] = bill.underused_switches;
  std::set<std::string> missing;
  for (const Build build : plan::kBuilds) {
    for (const auto& [name, total] :
         {std::pair{"cost", bill.cost(build)}, {"watts", bill.watts(build)}}) {
      fields[prefix_of(build) + name] = json::value_from(total.whole());
      missing.insert(total.missing.begin(), total.missing.end());
    }
  }
  fields["missing"] = json::value_from(missing);
  json::array parts;
  for (const Part& part : bill.parts) parts.push_back(part_json(part));
  fields["parts"] = std::move(parts);
  all["bill"] = std::move(fields);
}

}  // namespace weft::results

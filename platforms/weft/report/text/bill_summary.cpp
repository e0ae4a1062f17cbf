#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weft/core/quantity.h"
#include "weft/plan/bill/bill.h"
#include "weft/plan/network/media.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

using plan::Bill;
using plan::Build;
using plan::Part;
using plan::Scenario;
using plan::Total;

bool is_given(const Scenario& scenario, std::string_view start, std::string_view end) {
  return std::ranges::any_of(scenario.keys, [&](const auto& entry) {
    return entry.origin == plan::Origin::Given && entry.key.starts_with(start) &&
           entry.key.ends_with(end);
  });
}

bool has_prices(const Scenario& scenario) { return is_given(scenario, "bill.", ".price"); }

bool has_watts(const Scenario& scenario) {
  return is_given(scenario, "bill.", ".watts") || is_given(scenario, "media.", ".watts");
}

void append(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string readable_price(double price) {
  std::string text = fmt::format("{:.2f}", price);
  for (std::size_t point = text.find('.'); point > 3; point -= 3) text.insert(point - 3, ",");
  return text.ends_with(".00") ? text.substr(0, text.size() - 3) : text;
}

std::string readable_watts(double watts) {
  return watts < 10'000 ? fmt::format("{:.4g} W", watts)
                        : readable_price(std::round(watts / 10) / 100) + " kW";
}

std::string name_of(const Part& part, bool is_one) {
  if (part.kind == Part::Kind::Switch) return part.name + (is_one ? " switch" : " switches");
  const char* const noun = part.kind == Part::Kind::Nic                          ? " NIC"
                           : part.kind == Part::Kind::Cable                      ? " cable"
                           : part.name == plan::name_of(plan::Medium::Pluggable) ? " module"
                                                                                 : " port";
  return part.name + noun + (is_one ? "" : "s") +
         (part.rate ? " of " + format_rate(*part.rate) : "");
}

struct Column {
  Build build;
  std::string title;
};

/// The builds that differ, with the scenario's own first.
std::vector<Column> columns_of(const Bill& bill) {
  if (bill.is_same(Build::Pluggable, Build::CoPackaged)) return {{Build::Stated, "count"}};
  const Column pluggable{Build::Pluggable, "pluggable"};
  const Column co_packaged{Build::CoPackaged, "co-packaged"};
  if (bill.is_same(Build::Stated, Build::Pluggable)) return {pluggable, co_packaged};
  if (bill.is_same(Build::Stated, Build::CoPackaged)) return {co_packaged, pluggable};
  return {{Build::Stated, "mixed"}, pluggable, co_packaged};
}

/// Cost or power.
struct Measure {
  const char* title;
  bool (*is_asked_for)(const Scenario&);
  Total (Bill::*total)(Build) const;
  std::string (*format)(double);

  std::string text(const Bill& bill, Build build) const {
    const Total known = (bill.*total)(build);
    return (known.missing.empty() ? "" : "at least ") + format(known.sum);
  }

  std::string missing(const Bill& bill) const {
    std::set<std::string> keys;
    for (const Build build : plan::kBuilds) keys.merge((bill.*total)(build).missing);
    return fmt::to_string(fmt::join(keys, ", "));
  }
};

constexpr Measure kMeasures[] = {{"Cost", has_prices, &Bill::cost, readable_price},
                                 {"Power", has_watts, &Bill::watts, readable_watts}};

/// Notes on the assumptions behind the bill.
std::vector<std::string> caveats(const Bill& bill) {
  std::vector<std::string> lines;
  if (bill.unstated_cables > 0) {
    lines.push_back(count_of(bill.unstated_cables, "cable has no link.medium, and is",
                             "cables have no link.medium, and are") +
                    " taken for fibre");
  }
  if (bill.underused_switches > 0) {
    lines.push_back(count_of(bill.underused_switches,
                             "switch uses under half of its chip, but counts",
                             "switches use under half of their chip, but count") +
                    " in full");
  }
  return lines;
}

Table parts_table(const Scenario& scenario, const Bill& bill) {
  const std::vector<Column> columns = columns_of(bill);
  Table table;
  const auto add = [&](std::string title, const auto& cell_of, std::string each) {
    std::vector<std::string> row{std::move(title)};
    for (const Column& column : columns) row.push_back(cell_of(column));
    row.push_back(std::move(each));
    table.add(std::move(row));
  };
  const bool shows_watts = has_watts(scenario);
  add(
      "", [](const Column& column) { return column.title; },
      has_prices(scenario) || shows_watts ? "each" : "");
  for (const Part& part : bill.parts) {
    std::string each;
    if (has_prices(scenario)) each = part.price ? readable_price(*part.price) : "no price";
    if (shows_watts) append(each, part.watts ? readable_watts(*part.watts) : "no watts");
    add(
        name_of(part, false),
        [&](const Column& column) { return readable_count(part.count(column.build)); }, each);
  }
  for (const Measure& measure : kMeasures) {
    if (!measure.is_asked_for(scenario)) continue;
    add(
        measure.title, [&](const Column& column) { return measure.text(bill, column.build); }, "");
  }
  return table;
}

}  // namespace

void add_bill(Table& table, const Scenario& scenario) {
  if (!has_prices(scenario) && !has_watts(scenario)) return;
  const Bill bill = plan::bill_of(scenario);
  std::string parts;
  for (const Part& part : bill.parts) {
    if (const std::uint64_t count = part.count(Build::Stated); count > 0)
      append(parts, readable_count(count) + " " + name_of(part, count == 1));
  }
  table.add({"Bill", parts});
  for (const std::string& caveat : caveats(bill)) table.add({"", caveat});
  const std::vector<Column> columns = columns_of(bill);
  for (const Measure& measure : kMeasures) {
    if (!measure.is_asked_for(scenario)) continue;
    std::string line = measure.text(bill, Build::Stated);
    for (std::size_t other = 1; other < columns.size(); ++other) {
      line += fmt::format("; with {} optics, {}", columns[other].title,
                          measure.text(bill, columns[other].build));
    }
    table.add({measure.title, line});
    if (const std::string keys = measure.missing(bill); !keys.empty())
      table.add({"", "incomplete without " + keys});
  }
}

std::string bill_section(const Scenario& scenario) {
  const Bill bill = plan::bill_of(scenario);
  Table notes;
  for (const std::string& caveat : caveats(bill)) notes.add({caveat});
  if (!scenario.graph.scale_up.server_of_host.empty()) notes.add({"scale-up links are left out"});
  for (const Measure& measure : kMeasures) {
    if (const std::string keys = measure.missing(bill); !keys.empty())
      notes.add({fmt::format("{} needs {}", measure.title, keys)});
  }
  return "\nBill of materials\n" + parts_table(scenario, bill).text(2) + notes.text(2);
}

}  // namespace weft::report

#include <gmock/gmock.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "plan/load.h"
#include "weft/report/text/summary.h"
#include "weft/results/json.h"

namespace weft::report {
namespace {

using plan::kStar;
using plan::load;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// One switch, four NICs and four fibres. Co-packaged optics have no price.
const std::string kPriced = kStar +
                            "bill:\n"
                            "  quantum-x800: {price: 30000}\n"
                            "  connectx-8: {price: 2000}\n"
                            "  fibre: {price: [100.125 at 800G, 50 at 400G]}\n"
                            "  pluggable: {price: 900}\n";

std::string rows_of(const plan::Scenario& scenario) {
  Table table;
  add_bill(table, scenario);
  return table.text();
}

boost::json::value bill_json(const plan::Scenario& scenario) {
  boost::json::object all;
  results::add_bill_json(all, scenario);
  return all.at("bill");
}

TEST(BillReport, WithoutFiguresOnlyCheckShowsIt) {
  const plan::Scenario scenario = load(kStar + "link: {medium: pluggable}");
  EXPECT_EQ(rows_of(scenario), "");
  EXPECT_THAT(bill_section(scenario),
              AllOf(ContainsRegex("pluggable modules of 800Gb/s +8 +4\n"),
                    HasSubstr("Cost needs bill.co-packaged.price"), Not(HasSubstr("at least"))));
}

TEST(BillReport, ATotalThatLacksAFigureSaysSo) {
  const plan::Scenario scenario = load(kPriced);
  EXPECT_THAT(rows_of(scenario),
              AllOf(HasSubstr("45,600.50; with co-packaged optics, at least 42,000.50\n"),
                    HasSubstr("incomplete without bill.co-packaged.price\n"),
                    HasSubstr("4 cables have no link.medium"), Not(HasSubstr("Power"))));
  const boost::json::value bill = bill_json(scenario);
  EXPECT_EQ(bill.at("cost"), 30000 + 4 * (2000 + 100.125) + 8 * 900);
  EXPECT_EQ(bill.at("pluggable_cost"), bill.at("cost"));
  EXPECT_TRUE(bill.at("co_packaged_cost").is_null());
  EXPECT_TRUE(bill.at("watts").is_null());
  EXPECT_EQ(bill.at("missing").as_array().size(), 3U);
}

TEST(BillReport, AMixOfOpticsHasAColumnOfItsOwn) {
  EXPECT_THAT(bill_section(load(
                  kStar + "link: {overrides: [{between: [host0, '*'], medium: co-packaged}]}")),
              AllOf(ContainsRegex("mixed +pluggable +co-packaged\n"),
                    ContainsRegex("co-packaged ports of 800Gb/s +1 +0 +4\n")));
}

TEST(BillReport, ItsConfigGivesTheSameBill) {
  for (const std::string& text : {kStar, kPriced, kStar + "media: {co-packaged: {watts: 5}}"}) {
    const plan::Scenario first = load(text);
    const plan::Scenario second = load(boost::json::serialize(results::config_json(first)));
    EXPECT_EQ(bill_json(second), bill_json(first));
    EXPECT_EQ(results::config_json(second), results::config_json(first));
  }
}

}  // namespace
}  // namespace weft::report

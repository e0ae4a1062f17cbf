#include "weft/input/json_tree.h"

#include <gmock/gmock.h>

namespace weft {
namespace {

YamlNode json_of(const std::string& text) { return parse_json(TextFile("a.json", text)); }

TEST(JsonTree, KeepsEachValuesTextAndLine) {
  const YamlNode root = json_of(R"({
	"Name": "\ud83d\ude00 # [",  // as Python writes it
  "list": [1e-05, true,
           null,],
})");
  ASSERT_EQ(root.children.size(), 2);
  EXPECT_EQ(root.children[0].key, "name");
  EXPECT_EQ(root.children[0].text, "\U0001F600 # [");
  EXPECT_EQ(root.children[0].line, 2);
  const std::vector<YamlNode>& list = root.children[1].children;
  ASSERT_EQ(list.size(), 3);
  EXPECT_EQ(list[0].text, "1e-05");
  EXPECT_EQ(list[1].text, "true");
  EXPECT_EQ(list[2].kind, YamlNode::Kind::Null);
  EXPECT_EQ(list[2].line, 4);
}

TEST(JsonTree, RefusesWithTheLineAndTheCause) {
  std::string zeros = "[";
  for (std::size_t value = 0; value < kMaxYamlValues; ++value) zeros += "0,";
  const std::pair<std::string, std::string> cases[] = {
      {"{\n\"a\": 1\n\"b\": 2}", "a.json:3: not valid JSON: Missing a comma"},
      {"{\n\"a\": [1,\n", "a.json:2: not valid JSON: Invalid value. Is the file cut off?"},
      {"", "a.json:1: not valid JSON: The document is empty"},
      {std::string(33, '['), "nested deeper than the limit of 32"},
      {zeros, "more than the limit of 2,000,000 values"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([&input = text] { json_of(input); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace weft

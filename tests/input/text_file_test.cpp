#include "weft/input/text_file.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace weft {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

auto fails_with(const std::string& start) { return ThrowsMessage<InputError>(StartsWith(start)); }

TEST(TextFile, EveryEncodingGivesTheSameText) {
  const std::string saved[] = {"a b\n\xc2\xb5\n",
                               "a b\r\n\xc2\xb5\r\n",
                               "a b\r\xc2\xb5\r",
                               "\ufeffa b\n\xc2\xb5\n",
                               "a\u00a0b\n\xc2\xb5\n\x1a",
                               "\377\376a\0 \0b\0\r\0\n\0\xb5\0\n\0"s,
                               "\xfe\xff\0a\0 \0b\0\n\0\xb5\0\n"s};
  for (const std::string& bytes : saved) EXPECT_EQ(TextFile("f", bytes).text(), "a b\n\xc2\xb5\n");
  EXPECT_EQ(TextFile("f", "\xff\xfe\x3d\xd8\x00\xde"s).text(), "\xf0\x9f\x98\x80");  // U+1F600
  EXPECT_EQ(TextFile("f", "\xff\xfe").text(), "");
  EXPECT_EQ(TextFile("f", "# caf\xe9\na").text(), "# caf\ufffd\na");  // Latin-1 in a comment
}

TEST(TextFile, RefusesWhatIsNotText) {
  EXPECT_THAT([] { return TextFile("f", "a\r\nb\r\n\0"s); }, fails_with("f:3: this is not a text"));
  EXPECT_THAT([] { return TextFile("f", "\x1f\x8b\x08"); }, fails_with("f:1: this file is compr"));
}

TEST(TextFile, LoadsUpToItsLimit) {
  const test::ScratchFolder folder;
  const std::string text(100'000, 'x');
  const auto path = folder.write("big", text);
  EXPECT_EQ(TextFile::load(path, {"scenario", 4}, text.size()).text(), text);
  EXPECT_THAT(([&] {
                TextFile::load(path, {"scenario", 4}, text.size() - 1);
              }),
              ThrowsMessage<InputError>(HasSubstr("larger than the limit")));
}

TEST(TextFile, AnUnreadableFileIsBlamedOnTheLineThatNamesIt) {
  const test::ScratchFolder folder;
  const std::string absent = folder.path() / "absent";
  const Location named_at{"scenario", 4};
  EXPECT_THAT([&] { TextFile::load(absent, named_at); },
              fails_with("scenario:4: cannot read " + absent + ": No such file"));
  EXPECT_THAT([&] { TextFile::load(absent, {absent}); }, fails_with(absent + ": cannot read it: "));
  EXPECT_THAT([&] { TextFile::load(folder.path(), named_at); },
              ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST(LineReader, SkipsBlankLinesAndKeepsTheirCount) {
  const TextFile file("f", "\n  one \t two#three \n\t\n# four\n\n");
  LineReader lines(file);
  ASSERT_TRUE(lines.next());
  EXPECT_EQ(lines.number(), 2U);
  EXPECT_EQ(lines.line(), "one \t two#three");
  EXPECT_THAT(lines.words(), ElementsAre("one", "two"));
  ASSERT_TRUE(lines.next());
  EXPECT_TRUE(lines.words().empty());
  EXPECT_FALSE(lines.next());
  EXPECT_EQ(lines.where().text(), "f:4");
}

TEST(LineReader, ErrorsNameFileLineAndCause) {
  const std::string longest(LineReader::kLongestLine, 'x');
  const TextFile file("f\x1b", longest + "\n" + longest + "x");
  LineReader lines(file);
  ASSERT_TRUE(lines.next());
  EXPECT_EQ(lines.count("5000000000", "size"), 5'000'000'000U);
  EXPECT_THAT([&] { lines.count("-1", "size"); }, fails_with("f?:1: size: '-1' is negative"));
  EXPECT_THAT([&] { lines.next(); }, fails_with("f?:2: the line is longer than the limit"));
}

}  // namespace
}  // namespace weft

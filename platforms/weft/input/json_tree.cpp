#include "weft/input/json_tree.h"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft {
namespace {

// RapidJSON calls a handler by these names, which hide those of its base.
// NOLINTBEGIN(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)
class JsonTreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonTreeBuilder> {
 public:
  using Kind = YamlNode::Kind;

  explicit JsonTreeBuilder(const TextFile& file)
      : file_(file), stream_(file.text().data(), file.text().size()) {}

  YamlNode read() {
    using namespace rapidjson;
    const ParseResult result =
        Reader()
            .Parse<kParseCommentsFlag | kParseTrailingCommasFlag | kParseNumbersAsStringsFlag |
                   kParseNanAndInfFlag>(stream_, *this);
    if (!result) {
      throw InputError(file_.at(line()), "not valid JSON: {}{}", GetParseError_En(result.Code()),
                       result.Offset() >= file_.text().size() ? " Is the file cut off?" : "");
    }
    return std::move(open_.front().children.front());
  }

  bool Null() { return add(Kind::Null); }
  bool Bool(bool value) { return add(Kind::Scalar, value ? "true" : "false"); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return add(Kind::Scalar, {text, size});
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_ = lower_case(trim({text, size}));
    return true;
  }
  bool StartObject() { return open(Kind::Map); }
  bool StartArray() { return open(Kind::List); }
  bool EndObject(rapidjson::SizeType /*size*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*size*/) { return close(); }

 private:
  std::uint32_t line() {
    const std::string_view text = file_.text();
    const std::size_t end = std::min(stream_.Tell(), text.size() - (text.empty() ? 0 : 1));
    line_ +=
        static_cast<std::uint32_t>(std::ranges::count(text.substr(counted_, end - counted_), '\n'));
    counted_ = end;
    return line_;
  }

  YamlNode node(Kind kind, std::string text) {
    if (++values_ > kMaxYamlValues)
      throw InputError(file_.at(line()), "it has more than the limit of {}",
                       count_of(kMaxYamlValues, "value"));
    return {kind, line(), std::exchange(key_, {}), std::move(text)};
  }
  bool add(Kind kind, std::string text = {}) {
    open_.back().children.push_back(node(kind, std::move(text)));
    return true;
  }
  bool open(Kind kind) {
    if (open_.size() > kDeepestYaml)
      throw InputError(file_.at(line()), "values are nested deeper than the limit of {}",
                       kDeepestYaml);
    open_.push_back(node(kind, {}));
    return true;
  }
  bool close() {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
    return true;
  }

  const TextFile& file_;
  rapidjson::MemoryStream stream_;
  std::vector<YamlNode> open_{1};  // the first holds the root
  std::string key_;
  std::size_t values_ = 0;
  std::size_t counted_ = 0;  // the bytes whose lines are counted
  std::uint32_t line_ = 1;
};
// NOLINTEND(readability-identifier-naming,bugprone-derived-method-shadowing-base-method)

}  // namespace

YamlNode parse_json(const TextFile& file) { return JsonTreeBuilder(file).read(); }

}  // namespace weft

#include "weft/input/yaml_tree.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "weft/core/quantity.h"
#include "weft/core/text.h"

namespace weft {
namespace {

const std::string kTooDeep =
    fmt::format("values are nested deeper than the limit of {}", kDeepestYaml);

/// Widens indentation made of tabs, which YAML forbids and editors produce. Also refuses runaway
/// brackets, all of which the library would scan before it reported the first.
std::string prepared(const TextFile& file) {
  std::string text;
  std::size_t line = 1;
  std::size_t depth = 0;
  bool indenting = true;
  bool commenting = false;
  for (const char letter : file.text()) {
    if (letter == '\t') {
      text.append(indenting ? 8 : 1, ' ');
      continue;
    }
    commenting = letter != '\n' && (commenting || letter == '#');
    indenting = letter == '\n' || (indenting && letter == ' ');
    if (letter == '\n') ++line;
    if (!commenting && (letter == ']' || letter == '}') && depth > 0) --depth;
    if (!commenting && (letter == '[' || letter == '{') && ++depth > kDeepestYaml)
      throw InputError(file.at(line), kTooDeep);
    text += letter;
  }
  return text;
}

std::string cause_of(const YAML::Exception& error, const TextFile& file) {
  if (error.msg.starts_with("end of") && error.msg.find("flow") != std::string::npos)
    return "a bracket is not closed; is the file cut off, or a comma missing?";
  const bool has_tabs = file.text().find("\n\t") != std::string::npos;
  return printable(error.msg) + (has_tabs ? "; indent with tabs or with spaces, not both" : "");
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const TextFile& file) : file_(file) {}

  YamlNode take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.line = line_of(mark)}, anchor, {});
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add({.kind = YamlNode::Kind::Scalar, .line = line_of(mark), .text = value}, anchor,
        {.values = 1 + value.size() / 64});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(line_of(mark), "an alias refers to the value that holds it");
    const Bulk bulk = found->second.second;
    if (open_.size() + bulk.depth > kDeepestYaml) fail(line_of(mark), kTooDeep);
    YamlNode copy = found->second.first;
    copy.line = line_of(mark);
    add(std::move(copy), YAML::NullAnchor, bulk);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::List, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlNode::Kind::Map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Bulk {
    std::size_t values = 1;
    std::size_t depth = 0;
  };
  struct Open {
    YamlNode node;
    YAML::anchor_t anchor;
    Bulk bulk;
    std::optional<YamlNode> key;
  };

  static std::uint32_t line_of(const YAML::Mark& mark) { return mark.line + 1; }

  [[noreturn]] void fail(std::size_t line, std::string_view cause) const {
    throw InputError(file_.at(line), cause);
  }

  void count(std::size_t values, std::size_t line) {
    values_ += values;
    if (values_ > 2 * kMaxYamlValues) {  // a value and its key
      fail(line, "the file expands to more than the limit of " + count_of(kMaxYamlValues, "value"));
    }
  }

  void open(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() == kDeepestYaml) fail(line_of(mark), kTooDeep);
    open_.push_back({{.kind = kind, .line = line_of(mark)}, anchor, {.depth = 1}});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    values_ -= closed.bulk.values - 1;  // add() counts them again
    add(std::move(closed.node), closed.anchor, closed.bulk);
  }

  void add(YamlNode node, YAML::anchor_t anchor, Bulk bulk) {
    count(bulk.values * (anchor == YAML::NullAnchor ? 1 : 2), node.line);
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {node, bulk};
    if (open_.empty()) return finish_document(std::move(node));

    Open& parent = open_.back();
    parent.bulk = {parent.bulk.values + bulk.values, std::max(parent.bulk.depth, bulk.depth + 1)};
    if (parent.node.kind == YamlNode::Kind::Map) {
      if (!parent.key) {
        if (node.kind != YamlNode::Kind::Scalar) fail(node.line, "expected a key here");
        parent.key = std::move(node);
        return;
      }
      node.key = lower_case(trim(parent.key->text));
      node.line = parent.key->line;
      parent.key.reset();
    }
    parent.node.children.push_back(std::move(node));
  }

  void finish_document(YamlNode node) {
    if (node.kind == YamlNode::Kind::Null) return;
    if (root_.kind != YamlNode::Kind::Null) fail(node.line, "a second YAML document starts here");
    root_ = std::move(node);
  }

  const TextFile& file_;
  YamlNode root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, std::pair<YamlNode, Bulk>> anchors_;
  std::size_t values_ = 0;
};

}  // namespace

YamlNode parse_yaml(const TextFile& file) {
  constexpr int kMaxDocuments = 4;  // the library finds empty documents for ever at a stray comma
  const std::string_view text = file.text();
  const std::string_view filled = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  const std::size_t last_line = 1 + std::ranges::count(filled, '\n');
  std::istringstream stream(prepared(file));
  TreeBuilder builder(file);
  try {
    YAML::Parser parser(stream);
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == kMaxDocuments)
        throw InputError(file.at(last_line), "not valid YAML: there is text outside the document");
    }
  } catch (const YAML::Exception& error) {
    const std::size_t line = std::max(error.mark.line, 0) + 1;
    throw InputError(file.at(std::min(line, last_line)),
                     "not valid YAML: " + cause_of(error, file));
  }
  return builder.take();
}

}  // namespace weft

#include "weft/scenario/document.h"

#include <fmt/format.h>

#include "weft/core/text.h"

namespace weft::scenario {

Document Document::load(const std::filesystem::path& file) {
  return Document(TextFile::load(file, {file.string()}, kLargestYaml));
}

Document::Document(const TextFile& file) : name_(file.name()), is_file_(true) {
  YamlNode root = parse_yaml(file);
  if (root.kind != YamlNode::Kind::Map) {
    throw InputError(
        file.at(std::max(root.line, 1U)),
        root.kind == YamlNode::Kind::Null
            ? "the file is empty"
            : "this is not a scenario, which is a YAML map that starts with 'weft: 1'");
  }
  for (YamlNode& child : root.children) {
    const std::string key = child.key;
    flatten(std::move(child), key, {name_}, false);
  }
}

void Document::flatten(YamlNode node, const std::string& key, const Location& source,
                       bool from_option) {
  const Location where{source.source, from_option ? 0 : node.line};
  const auto refuse_repeat = [&](const Location& first) {
    throw InputError(
        where, fmt::format("{} is given twice; the first is on line {}", quote(key), first.line));
  };
  if (node.kind != YamlNode::Kind::Map || node.children.empty()) {
    if (const Entry* first = find(key); first != nullptr && !from_option)
      refuse_repeat(first->where);
    entries_[key] = {std::move(node), where, from_option};
    return;
  }
  const auto [section, is_new] = sections_.try_emplace(key, where);
  if (!is_new && !from_option) refuse_repeat(section->second);
  for (YamlNode& child : node.children) {
    const std::string child_key = key + "." + child.key;
    flatten(std::move(child), child_key, source, from_option);
  }
}

void Document::apply_options(const std::vector<std::string>& assignments, const std::string& seed) {
  for (const std::string& assignment : assignments) apply_option(assignment);
  if (!seed.empty()) set("sim.seed", seed, "--seed");
}

void Document::apply_option(const std::string& assignment, const std::string& option) {
  const Location where{option + " " + assignment.substr(0, 80)};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(where, "expected KEY=VALUE");
  const std::string text(trim(std::string_view(assignment).substr(equals + 1)));
  YamlNode value{.kind = text.empty() ? YamlNode::Kind::Null : YamlNode::Kind::Scalar,
                 .text = text};
  if (text.starts_with('[') || text.starts_with('{')) value = parse_yaml({where.source, text});
  flatten(std::move(value), lower_case(trim(assignment.substr(0, equals))), where, true);
}

void Document::set(const std::string& key, const std::string& value, const std::string& source) {
  entries_[key] = {{.kind = YamlNode::Kind::Scalar, .text = value}, {source}};
}

const Document::Entry* Document::find(std::string_view key) const {
  const auto found = entries_.find(std::string(key));
  return found == entries_.end() ? nullptr : &found->second;
}

Location Document::where(std::string_view key) const {
  if (const Entry* entry = find(key)) return entry->where;
  const std::string section(key.substr(0, key.find('.')));
  if (const Entry* entry = find(section)) return entry->where;
  const auto found = sections_.find(section);
  return found != sections_.end() ? found->second : Location{name_, is_file_ ? 1U : 0U};
}

}  // namespace weft::scenario

#pragma once

#include <filesystem>
#include <map>

#include "weft/input/yaml_tree.h"

namespace weft::scenario {

/// What a user wrote, by dotted key, before any of it is understood.
class Document {
 public:
  struct Entry {
    YamlNode value;  ///< never a map with keys
    Location where;
    bool from_option = false;
  };

  /// Throws InputError. Paths in it are relative to `file`.
  static Document load(const std::filesystem::path& file);
  explicit Document(const TextFile& file);

  /// For a scenario that a command makes up.
  explicit Document(std::string name) : name_(std::move(name)) {}

  /// Applies "KEY=VALUE" from the command line, over whatever the key held.
  void apply_option(const std::string& assignment, const std::string& option = "--set");

  /// Lays each --set over the document, and then --seed unless it is empty.
  void apply_options(const std::vector<std::string>& assignments, const std::string& seed);

  void erase(const std::string& key) { entries_.erase(key); }

  /// Sets a key for a command. `source` is what a message about it names.
  void set(const std::string& key, const std::string& value, const std::string& source);
  void set(const std::string& key, YamlNode value) { entries_[key] = {std::move(value), {name_}}; }

  const std::string& name() const { return name_; }
  const std::map<std::string, Entry>& entries() const { return entries_; }
  const Entry* find(std::string_view key) const;

  /// The key's place, or else that of its section, or else the start of the file.
  Location where(std::string_view key) const;

 private:
  void flatten(YamlNode node, const std::string& key, const Location& source, bool from_option);

  std::string name_;
  bool is_file_ = false;
  std::map<std::string, Entry> entries_;
  std::map<std::string, Location> sections_;
};

}  // namespace weft::scenario

#pragma once

#include <map>
#include <optional>
#include <set>

#include "weft/input/text_file.h"

/// The files by which SONiC sets up a switch.
namespace weft::sonic {

/// The tables of config_db.json, or of several files that each hold some. Names are in lower case.
/// Everything here throws InputError.
class ConfigDb {
 public:
  static constexpr std::size_t kMaxPorts = 4096;

  struct Field {
    std::string text;
    Location where;
  };
  struct Entry {
    std::string name;
    Location where;
    std::map<std::string, Field, std::less<>> fields;

    const Field* find(std::string_view field) const;

    /// Absent if it has no such field.
    std::optional<std::int64_t> number(std::string_view field, std::int64_t min = 0,
                                       std::int64_t max = std::int64_t{1} << 36) const;
    std::int64_t required(std::string_view field) const;
  };
  using Table = std::map<std::string, Entry, std::less<>>;

  /// A later file's fields replace an earlier one's, as under `config load`.
  void add(const TextFile& file);

  /// Empty if there is none.
  const Table& table(std::string_view name) const;
  const std::map<std::string, Table, std::less<>>& tables() const { return tables_; }

  // These three give null for what is absent.
  const Entry* find(std::string_view table, std::string_view key) const;

  /// What a field names in another table. It is an error if that lacks it.
  const Entry* follow(const Entry* from, std::string_view field, std::string_view table) const;

  /// In a table whose keys are like "Ethernet0|3-4".
  const Entry* of_port(std::string_view table, const std::string& port, unsigned index) const;

  /// The ports that have buffers and PFC, as far as any has, in the order of their numbers.
  std::vector<std::string> ports() const;

 private:
  void index(const std::string& table, const Entry& entry);

  std::map<std::string, Table, std::less<>> tables_;
  std::map<std::tuple<std::string, std::string, unsigned>, const Entry*> by_port_;
};

/// "5m", as millimetres.
std::uint64_t read_length(const ConfigDb::Field& field);

/// pg_profile_lookup.ini, whose rows become entries like those of BUFFER_PROFILE.
class ProfileLookup {
 public:
  void add(const TextFile& file);
  bool empty() const { return rows_.empty(); }

  /// The row of that rate for the shortest cable that is long enough; null if there is none.
  const ConfigDb::Entry* find(Rate rate, std::uint64_t millimetres) const;

  /// The row of the nearest rate, and then of the nearest length. It is not empty.
  const ConfigDb::Entry& nearest(Rate rate, std::uint64_t millimetres) const;

 private:
  std::map<std::pair<std::uint64_t, std::uint64_t>, ConfigDb::Entry> rows_;  // by Mb/s, and length
};

}  // namespace weft::sonic

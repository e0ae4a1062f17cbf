#pragma once

#include "weft/core/parameters.h"

/// Kinds of key that only scenarios have.
namespace weft::scenario {

void declare_path(Parameters& parameters, std::string key, std::string& path, std::string meaning);

/// A list of maps, which a step of resolving reads.
void declare_list(Parameters& parameters, std::string_view key, std::string fields,
                  std::string meaning);

/// The choices of a key that picks a row of a table.
template <class Table>
std::vector<std::string> names_of(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace weft::scenario

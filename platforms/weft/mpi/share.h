#pragma once

#include <algorithm>
#include <numeric>

#include "weft/mpi/archive.h"
#include "weft/mpi/team.h"

/// Ways for a team to pool values. A process that is alone copies nothing.
namespace weft::mpi {

/// Every process's value, by process, on the first `receivers` processes; nothing on the rest.
template <class T>
std::vector<T> gather(Team& team, T own, std::uint32_t receivers = 1) {
  Team::Parcels outgoing(team.size());
  Team::Parcels incoming(team.size());
  for (std::uint32_t process = 0; process < receivers; ++process) {
    if (process != team.process()) outgoing[process] = pack(own);
  }
  team.exchange(outgoing, incoming);
  std::vector<T> all(team.process() < receivers ? team.size() : 0);
  for (std::uint32_t process = 0; process < all.size(); ++process) {
    if (process != team.process()) all[process] = unpack<T>(std::exchange(incoming[process], {}));
  }
  if (!all.empty()) all[team.process()] = std::move(own);
  return all;
}

template <class T>
std::vector<T> all_gather(Team& team, T own) {
  return gather(team, std::move(own), team.size());
}

/// The root's value.
template <class T>
T broadcast(Team& team, T own) {
  return std::move(all_gather(team, team.is_root() ? std::move(own) : T{}).front());
}

template <class T>
T sum(Team& team, T own) {
  const std::vector<T> all = all_gather(team, own);
  return std::accumulate(all.begin(), all.end(), T{});
}

template <class T>
T max(Team& team, T own) {
  return std::ranges::max(all_gather(team, own));
}

inline bool any(Team& team, bool own) { return max(team, own ? 1 : 0) != 0; }

/// Combines lists of equal length, element by element.
template <class T, class Combine>
std::vector<T> combine_each(Team& team, std::vector<T> own, Combine combine) {
  std::vector<std::vector<T>> all = all_gather(team, std::move(own));
  for (std::size_t process = 1; process < all.size(); ++process)
    std::ranges::transform(all[0], all[process], all[0].begin(), combine);
  return std::move(all[0]);
}

/// Sums a struct of numbers, field by field.
template <class T>
T sum_fields(Team& team, const T& own) {
  T total{};
  for (const T& part : all_gather(team, own)) {
    boost::pfr::for_each_field(total, [&](auto& field, auto index) {
      field += boost::pfr::get<decltype(index)::value>(part);
    });
  }
  return total;
}

}  // namespace weft::mpi

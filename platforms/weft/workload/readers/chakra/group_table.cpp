#include "weft/workload/readers/chakra/group_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {

GroupTable::Group GroupTable::add(const std::string& name, std::vector<std::uint32_t> members,
                                  std::uint32_t rank, const Location& where) {
  constexpr std::uint64_t kMaxMembers = 1U << 24;
  const std::size_t ranks = families_of_rank_.size();
  Group group{.label = name.empty() ? "the group of all ranks" : "group " + quote(name),
              .first_rank = rank};
  if (members.empty()) members = workload::first_numbers(ranks);
  if ((members_ += members.size()) > kMaxMembers)
    throw InputError(where, "the groups have " + over_limit(kMaxMembers, "member"));
  std::bitset<kMaxFamilies> is_taken;
  for (const std::uint32_t member : members) {
    if (member >= ranks) {
      throw InputError(where, "{} holds rank {}, but the trace has {}", group.label, member,
                       count_of(ranks, "rank"));
    }
    is_taken |= families_of_rank_[member];
  }
  if (files_.size() == 1 && members.size() < ranks) {
    throw InputError(where,
                     "{} holds {} of the {} ranks, so this file cannot stand for all of them; put "
                     "the other ranks' files beside it",
                     group.label, members.size(), ranks);
  }
  if (is_taken.all()) throw InputError(where, over_limit(kMaxFamilies, "overlapping group"));
  std::uint32_t family = 0;
  while (is_taken[family]) ++family;
  for (const std::uint32_t member : members) families_of_rank_[member].set(family);
  if (family == families_.size()) families_.emplace_back();
  group.place = {family, static_cast<std::uint32_t>(members.size())};
  group.index = families_[family].size();
  families_[family].push_back(std::move(members));
  return group;
}

GroupTable::Place GroupTable::enter(const std::string& name,
                                    const std::vector<std::uint32_t>& members, std::uint32_t rank,
                                    const Location& where) {
  const auto [entry, is_new] = groups_.try_emplace({name, members});
  Group& group = entry->second;
  if (is_new) group = add(name, members, rank, where);
  if (!members.empty() && std::ranges::find(members, rank) == members.end())
    throw InputError(where, "rank {} is not in {}", rank, group.label);
  if (!is_new || group.place.size == 1) return group.place;
  for (const std::uint32_t member : families_[group.place.family][group.index]) {
    if (member < rank) {
      throw InputError(where, "rank {} has a collective in {}, but rank {} has none", rank,
                       group.label, member);
    }
    if (member < files_.size()) groups_of_rank_[member].push_back(&group);
  }
  return group.place;
}

void GroupTable::compare(std::uint32_t rank, const std::vector<workload::Step>& steps) {
  std::map<std::uint32_t, std::vector<Call>> calls;
  for (const workload::Step& step : steps) {
    if (step.kind != workload::Step::Kind::Collective) continue;
    calls[step.family].push_back({step.collective, step.bytes, step.root, step.line});
  }
  for (Group* const group : groups_of_rank_[rank]) {
    if (group->first_rank == rank) group->calls = calls[group->place.family];
    compare(*group, rank, calls[group->place.family]);
  }
}

void GroupTable::compare(const Group& group, std::uint32_t rank,
                         const std::vector<Call>& calls) const {
  const auto describe = [](const Call& call) {
    return fmt::format("{} of {}{}", call.kind->name, count_of(call.bytes, "byte"),
                       call.root > 0 ? fmt::format(" with root {}", call.root) : "");
  };
  for (std::size_t index = 0; index < std::min(calls.size(), group.calls.size()); ++index) {
    const Call& own = calls[index];
    const Call& first = group.calls[index];
    if (own.kind == first.kind && own.bytes == first.bytes && own.root == first.root) continue;
    throw InputError(record_in(files_[rank], own.record),
                     "collective {} of {} is {} on rank {}, but {} on rank {} (record {})",
                     index + 1, group.label, describe(own), rank, describe(first), group.first_rank,
                     first.record);
  }
  if (calls.size() == group.calls.size()) return;
  throw InputError({files_[rank]}, "rank {} has {} in {}, but rank {} has {}", rank,
                   count_of(calls.size(), "collective"), group.label, group.first_rank,
                   readable_count(group.calls.size()));
}

}  // namespace weft::readers

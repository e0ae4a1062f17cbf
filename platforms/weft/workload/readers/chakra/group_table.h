#pragma once

#include <bitset>
#include <map>

#include "weft/input/input_error.h"
#include "weft/workload/jobs/trace.h"

namespace weft::readers {

/// The groups that a Chakra trace uses. It sorts them into families, and checks that the ranks of
/// each run the same collectives. Throws InputError.
class GroupTable {
 public:
  struct Place {
    std::uint32_t family = 0;
    std::uint32_t size = 0;
  };

  /// `files` are by rank. One file stands for all ranks.
  GroupTable(std::uint32_t ranks, const std::vector<std::string>& files)
      : files_(files), families_of_rank_(ranks) {}

  /// Enters a group that `rank` must be in. An empty list of members means all ranks.
  Place enter(const std::string& name, const std::vector<std::uint32_t>& members,
              std::uint32_t rank, const Location& where);

  /// A tag that keeps a group's messages apart from all others. It is above any int32 comm_tag.
  std::uint32_t tag_of(const std::string& name) {
    return tags_.try_emplace(name, (1U << 31) + tags_.size()).first->second;
  }

  /// Compares a rank's collectives with those of the ranks before it.
  void compare(std::uint32_t rank, const std::vector<workload::Step>& steps);

  std::vector<workload::Family> take_families() { return std::move(families_); }

 private:
  static constexpr std::size_t kMaxFamilies = 1024;

  struct Call {
    const workload::CollectiveKind* kind = workload::kAllReduce;
    std::uint64_t bytes = 0;
    std::uint32_t root = 0;
    std::uint32_t record = 0;
  };

  struct Group {
    std::string label;
    Place place;
    std::size_t index = 0;  // in its family
    std::uint32_t first_rank = 0;
    std::vector<Call> calls;  // the first rank's
  };

  Group add(const std::string& name, std::vector<std::uint32_t> members, std::uint32_t rank,
            const Location& where);
  void compare(const Group& group, std::uint32_t rank, const std::vector<Call>& calls) const;

  const std::vector<std::string>& files_;
  std::vector<std::bitset<kMaxFamilies>> families_of_rank_;
  std::map<std::pair<std::string, std::vector<std::uint32_t>>, Group> groups_;
  std::map<std::uint32_t, std::vector<Group*>> groups_of_rank_;  // only ranks with a file
  std::vector<workload::Family> families_;
  std::map<std::string, std::uint32_t> tags_;
  std::uint64_t members_ = 0;
};

}  // namespace weft::readers

#include "weft/workload/collectives/collective.h"

#include <fmt/format.h>

#include <numeric>

#include "weft/core/quantity.h"
#include "weft/workload/collectives/methods.h"
#include "weft/workload/collectives/slicing.h"

namespace weft::workload {

std::uint32_t Layout::shortest() const {
  std::uint32_t min = length(0);
  for (std::uint32_t group = 1; group < groups(); ++group) min = std::min(min, length(group));
  return min;
}

Extent Collective::part(std::uint32_t index, std::uint32_t parts) const {
  const std::uint64_t element = size_of(reduction.type);
  const std::uint64_t each = bytes / element / parts;
  const std::uint64_t longer = bytes / element % parts;
  return {(index * each + std::min<std::uint64_t>(index, longer)) * element,
          (each + (index < longer ? 1 : 0)) * element};
}

std::vector<std::uint32_t> first_numbers(std::size_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::string describe(const Collective& coll) {
  std::string text(coll.kind->name);
  if (coll.kind->has_data()) text += " of " + readable_size(coll.bytes);
  if (coll.kind->reduces)
    text += fmt::format(" ({} {})", name_of(coll.reduction.type), name_of(coll.reduction.op));
  text += fmt::format(" on {} by {}", count_of(coll.ranks(), "rank"), coll.algorithm->name);
  if (coll.library != Library::None) {
    const std::string how = fmt::format(
        "{}{}{}", coll.variant != coll.algorithm->name ? fmt::format("{}, ", coll.variant) : "",
        coll.protocol,
        coll.library == Library::Nccl ? ", " + count_of(coll.channels, "channel") : "");
    text += fmt::format(" ({}: {})", kLibraryNames[static_cast<std::size_t>(coll.library)], how);
  }
  if (!coll.offloads.empty()) text += fmt::format(", {} tree", coll.offloads.front().tree_kind());
  if (coll.offloads.size() > 1) text += " on each of " + count_of(coll.offloads.size(), "rail");
  if (coll.channels > 1 && coll.offloads.empty() && coll.library == Library::None)
    text += ", " + count_of(coll.channels, coll.algorithm->is_double_tree ? "tree" : "channel");
  return text;
}

const Method& method_of(const Collective& coll) {
  if (coll.custom) return *coll.custom;
  return pattern_of(coll) != nullptr ? sliced_method() : coll.algorithm->method();
}

std::vector<std::uint32_t> holders_of(const Collective& coll, std::uint32_t part) {
  if (coll.kind->output == Data::OwnPart) return {part};
  if (coll.kind->output == Data::RootVector) return {coll.root};
  return first_numbers(coll.ranks());
}

}  // namespace weft::workload

#include "weft/workload/collectives/methods.h"

#include <numeric>

#include "weft/workload/collectives/slicing.h"

namespace weft::workload {

const Method& method_of(const Collective& coll) {
  if (coll.custom) return *coll.custom;
  return pattern_of(coll) != nullptr ? sliced_method() : coll.algorithm->method();
}

std::vector<std::uint32_t> holders_of(const Collective& coll, std::uint32_t part) {
  if (coll.kind->output == Data::OwnPart) return {part};
  if (coll.kind->output == Data::RootVector) return {coll.root};
  std::vector<std::uint32_t> all(coll.ranks());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace weft::workload

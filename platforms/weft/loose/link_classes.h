#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/loose/damage.h"

namespace weft::loose {

/// Numbers each direction of each cable: from `a`, and then from `b`.
inline std::uint32_t link_from(const topology::Graph& graph, const topology::End& end) {
  const std::uint32_t cable = graph.node(end).ports[end.port].cable;
  return 2 * cable + (graph.cables[cable].a == end ? 0 : 1);
}

/// Where sprayed traffic goes. Each switch splits it over its equally good ports by their rates, or
/// by the weights in its table. Links that carry the same share of every pair of leaves' traffic,
/// such as a leaf's uplinks, always have the same load, so they form a class and one stands for
/// all.
class LinkClasses {
 public:
  static constexpr std::uint32_t kNone = ~0U;

  struct Load {
    std::uint32_t link_class = 0;
    double picos_a_byte = 0;  ///< on each of its links
  };

  /// `damage` may be null.
  LinkClasses(const plan::Scenario& scenario, const Damage* damage);

  std::size_t size() const { return members_.size(); }
  std::uint32_t members(std::uint32_t link_class) const { return members_[link_class]; }

  /// kNone for a link that no route between leaves takes.
  std::uint32_t class_of(std::uint32_t link) const { return class_of_link_[link]; }

  /// From a switch to a leaf, by the leaf's number. Valid until the next call.
  const std::vector<Load>& loads(std::uint32_t start, std::uint32_t leaf);

 private:
  struct Exit {
    std::uint32_t link = 0;
    std::uint32_t to = 0;
    Rate rate;
    std::uint64_t weight = 0;
  };
  struct Group {
    std::vector<Exit> exits;
    std::uint64_t weight = 0;  // of all exits together
  };

  template <class Amount, class Share>
  void spread(std::vector<std::pair<std::uint32_t, Amount>> front, std::uint32_t leaf, Share share);
  std::vector<std::uint64_t> signatures();
  Rate rate_of(std::uint32_t cable) const;

  const plan::Scenario& scenario_;
  const Damage* damage_;
  std::vector<std::vector<Group>> groups_;  // by switch
  std::vector<std::uint32_t> place_;        // by switch: its index in the next front plus 1, or 0
  std::vector<std::uint32_t> class_of_link_;
  std::vector<std::uint32_t> members_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Load>> known_;
};

}  // namespace weft::loose

#pragma once

#include "weft/workload/collectives/collective.h"
#include "weft/workload/libraries/nccl/config.h"

namespace weft::libraries::nccl {

/// A group of ranks as NCCL finds it. A node is one NVLink domain.
class Communicator {
 public:
  /// If there are several nodes, each needs a rank with a NIC.
  Communicator(const System& cluster, workload::Layout layout, const std::vector<bool>& has_nic);

  const System system;

  std::uint32_t ranks() const { return static_cast<std::uint32_t>(node_of_.size()); }
  std::uint32_t nodes() const { return layout_.groups(); }
  const workload::Layout& layout() const { return layout_; }
  std::uint32_t node_of(std::uint32_t rank) const { return node_of_[rank]; }
  std::span<const std::uint32_t> members(std::uint32_t node) const {
    return std::span(layout_.ranks).subspan(layout_.starts[node], layout_.length(node));
  }
  double gpus_per_node() const { return static_cast<double>(ranks()) / nodes(); }

  /// The NICs that every node has.
  std::uint32_t rails() const { return rails_; }

  /// The rank beside a node's NIC. Rails wrap around.
  std::uint32_t head(std::uint32_t node, std::uint32_t rail) const {
    return heads_[node][rail % rails_];
  }

  /// A node's ranks, from its head on a rail onwards.
  std::vector<std::uint32_t> chain(std::uint32_t node, std::uint32_t rail) const;

  /// All ranks, in the order of one channel's ring.
  std::vector<std::uint32_t> ring(std::uint32_t channel) const;

  /// The ranks that a message passes, both ends included. A GPU reaches another's NIC by NVLink.
  std::vector<std::uint32_t> route(std::uint32_t from, std::uint32_t to) const;

  // What the search finds. Rates are in GB/s, as the tuner reckons them.
  std::uint32_t paths = 1;
  double path_rate = 0;
  double in_node_rate = 0;  ///< of a tree's path inside a node
  std::uint32_t channels = 2;

  std::uint32_t nvls_heads = 0;  ///< none without NVLS
  std::uint32_t nvls_channels = 0;
  double nvls_in_node_rate = 0;
  double nvls_rate = 0;

 private:
  void search_paths();
  void search_nvls();
  void search_mesh();
  std::vector<std::uint32_t> chain_of_ring(std::uint32_t node, std::uint32_t channel) const;
  std::uint32_t rail_near(std::uint32_t rank) const;

  workload::Layout layout_;
  std::vector<std::uint32_t> node_of_;
  std::vector<std::vector<std::uint32_t>> heads_;  // by node
  std::uint32_t rails_ = ~0U;
  std::vector<std::vector<std::uint32_t>> mesh_rings_;  // by channel
};

}  // namespace weft::libraries::nccl

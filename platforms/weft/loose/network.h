#pragma once

#include <map>
#include <optional>

#include "weft/loose/link_classes.h"
#include "weft/loose/route.h"
#include "weft/runtime/tables.h"
#include "weft/switch/routing.h"

namespace weft::loose {

/// A scenario's resources, and the routes over them.
class Network {
 public:
  /// What a NIC has besides its ports.
  struct Card {
    Resource from_memory;
    Resource to_memory;
    std::vector<Resource> cores;
    std::uint32_t connections = 0;
  };

  enum class TreeUse : std::uint8_t { UpAndDown, Up, Down };

  /// Whether the links between switches only add their latency, are resources, or also suffer the
  /// scenario's faults.
  enum class Inside : std::uint8_t { Unlimited, Healthy, Faulty };

  Network(const runtime::RunState& run, Inside inside);

  /// Follows the faults up to `now`, and returns how often they have outdated all routes.
  std::uint64_t catch_up(Time now) {
    if (now >= next_change_) follow_faults(now);
    return changes_;
  }
  Time next_change() const { return next_change_; }

  bool is_sprayed() const { return spray_.has_value(); }

  /// Of the writes on one connection, over all its rails and queue pairs.
  Route route(std::uint32_t from, std::uint32_t to, std::uint32_t connection);

  /// From every member of one of the scenario's trees, and back.
  Route tree_route(std::uint32_t tree, TreeUse use, std::uint32_t segment_bytes);

  Time busy(const topology::End& from) const;
  const Card& card(std::uint32_t host, std::uint32_t nic) const {
    return cards_[std::size_t{host} * scenario_.settings.host.nics + nic];
  }

  /// By tree and switch.
  const auto& engines() const { return engines_; }

 private:
  struct Chooser {
    ForwardingTable table;
    std::unique_ptr<Routing> policy;
  };
  struct Gpu {
    Resource out;
    Resource in;
  };

  void follow_faults(Time now);
  void form_classes();
  const LinkSchedule::Period* state_of(const topology::End& end) const;
  bool is_reached(const topology::End& from, const topology::End& to) const;
  void add_faults(Route& route, const topology::End& from, Route::Cables& path) const;
  Route scale_up_route(std::uint32_t from, std::uint32_t to);
  void add_rail(Route& route, const topology::End& from, const topology::End& to,
                std::uint32_t connection, double share);
  void add_card(Route& route, const topology::End& port, bool sends, double share);
  void add_link(Route& route, const topology::End& from, double wire_share);
  void add_tree_edge(Route& route, const topology::End& from, double wire_share);
  std::optional<std::uint16_t> choose(std::uint32_t chip, std::uint32_t leaf);
  Time crossing(const topology::End& from, std::uint32_t wire_bytes, bool is_stored) const;

  const runtime::RunState& run_;
  const plan::Scenario& scenario_;
  const topology::Graph& graph_;
  Inside inside_;
  Packet packet_;  // a full one, from the middle of a write
  runtime::Tables tables_;
  std::optional<Damage> damage_;
  Time next_change_ = kNever;
  std::uint64_t changes_ = 0;
  std::string policy_;                // that picks each connection's path, unless it is sprayed
  std::optional<LinkClasses> spray_;  // if it is
  QueueGrades no_queues_;
  std::map<std::uint32_t, Chooser> choosers_;
  std::vector<Resource> links_;
  std::vector<Time> sprayed_before_;  // by link: how busy its earlier classes were
  std::vector<Resource> classes_;
  std::multimap<std::uint32_t, std::uint32_t> faulty_cables_;  // by class
  std::vector<Card> cards_;
  std::vector<Gpu> gpus_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Resource> mesh_links_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Resource> engines_;
};

}  // namespace weft::loose

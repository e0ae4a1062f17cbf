#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "weft/nic/context/path.h"
#include "weft/nic/context/queue_pair_config.h"
#include "weft/nic/nic_parts.h"

namespace weft {

/// The NIC's queue pairs, and the look-up from a packet's headers to one of them.
class ContextTable final : public sc_core::sc_module {
 public:
  /// Offered a connection that has no queue pair here when its first packet comes, and may create
  /// one.
  using Acceptor = std::function<void(std::uint16_t port, Address peer, std::uint32_t number)>;
  using AckListener = std::function<void(QueuePair&, const AckEvent&)>;

  ContextTable(const sc_core::sc_module_name& name, NicParts& parts, AckListener listener);
  ~ContextTable() override;

  /// Throws ConfigError if the connection already has one.
  QueuePair& create(const QueuePairConfig& config, Transport& transport);
  bool contains(const QueuePairConfig& config) const;

  /// Frees its number. False if that was done before.
  bool remove(const QueuePair& pair);
  void clear();
  void accept_with(Acceptor acceptor) { acceptor_ = std::move(acceptor); }

  /// Null if the packet belongs to no connection.
  QueuePair* find(const Packet& packet, std::uint16_t port);
  const std::vector<std::unique_ptr<QueuePair>>& pairs() const { return pairs_; }

  /// Sets the first sequence number that it sends, before it has sent any.
  static void start_at(QueuePair& pair, std::uint32_t psn);

  void add_counters(NicCounters& counters) const;

 private:
  Connection connection_for(const QueuePairConfig& config, const Transport& transport) const;
  void add_path(QueuePair& pair, unsigned plane);

  NicParts& parts_;
  std::vector<std::unique_ptr<QueuePair>> pairs_;
  std::vector<boost::unordered_flat_map<std::uint64_t, QueuePair*>> by_connection_;  // by port
  // By port, peer and lane.
  boost::unordered_flat_map<std::tuple<unsigned, Address, unsigned>,
                            std::unique_ptr<SharedCongestion>>
      shares_;
  RetryContext retry_;
  AckListener listener_;
  Acceptor acceptor_;
};

}  // namespace weft

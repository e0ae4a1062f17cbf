#pragma once

#include <deque>
#include <unordered_map>

#include "weft/adapter/observer.h"
#include "weft/core/domain.h"
#include "weft/launch/rdma/rank_account.h"
#include "weft/plan/scenario.h"

namespace weft::launch {

/// Follows each send request of the programs from its post to the poll that tells of it, through
/// its own NIC and its peer's. A request is booked to its rank once nothing refers to it any more.
class Timelines {
  using RequestPtr = std::shared_ptr<Request>;

  /// A message's last packet: its addresses, its queue pair and its place in that one's sequence.
  using PacketName = std::tuple<Address, Address, std::uint32_t, std::uint32_t>;

 public:
  class Card final : public AdapterObserver {
   public:
    Card(Timelines& all, RankAccount& account, const Domain& domain)
        : all_(all), account_(account), domain_(domain) {}

    // Only the queue pairs that are added belong to programs.
    void add_qp(std::uint32_t handle) { pairs_[handle] = {}; }
    void remove_qp(std::uint32_t handle) { pairs_.erase(handle); }
    void remove_cq(std::uint32_t handle) { cqes_.erase(handle); }

    void on_post(const weft_doorbell& bell, Time now);
    void on_taken(std::uint32_t cq, std::uint32_t count);

   private:
    friend class Timelines;

    struct Pair {
      std::uint32_t first = 0;  // the index of the oldest send
      std::uint32_t rung = 0;
      std::deque<RequestPtr> sends;
      std::unordered_map<std::uint32_t, RequestPtr> receives;  // by index, and the peer's request
    };

    void on_doorbell(std::uint32_t handle, std::uint32_t count) override;
    void on_wqe(std::uint32_t handle, std::uint32_t index, const Wqe& wqe,
                bool was_pushed) override;
    void on_read(std::uint32_t handle, std::uint32_t index, const QueuePair& pair,
                 const Packet& packet, bool has_ended) override;
    void on_write(std::uint32_t handle, const QueuePair& pair, const Packet& packet,
                  bool has_ended) override;
    void on_end(const Ending& ending) override;
    void on_cqe(std::uint32_t cq, std::uint32_t entry) override;

    RequestPtr send_of(std::uint32_t handle, std::uint32_t index) const;

    Timelines& all_;
    RankAccount& account_;
    const Domain& domain_;
    std::unordered_map<std::uint32_t, Pair> pairs_;
    std::unordered_map<std::uint32_t, std::map<std::uint32_t, RequestPtr>>
        cqes_;  // by queue and entry
  };

  Timelines(const plan::Scenario& scenario, std::uint32_t ranks);

  Card& add_card(std::uint32_t rank, const Domain& host) {
    return cards_.emplace_back(*this, accounts_[rank], host);
  }

  /// Once the programs have ended.
  void report(std::vector<results::Program>& programs);

 private:
  Time post_time_;
  Time pcie_latency_;
  std::vector<RankAccount> accounts_;
  std::deque<Card> cards_;
  std::map<PacketName, RequestPtr> on_the_wire_;
};

}  // namespace weft::launch

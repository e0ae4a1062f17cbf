#pragma once

#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "weft/core/busy_time.h"
#include "weft/host/connection_number.h"
#include "weft/host/staging.h"
#include "weft/host/work_queues.h"

namespace weft {

/// One way from this host to a peer: a local port, and the address at the other end.
struct Rail {
  std::uint16_t nic = 0;
  std::uint16_t port = 0;
  Address peer = 0;
};

/// The software above a driver.
class DriverClient {
 public:
  virtual std::vector<Rail> rails_to(std::uint32_t host) = 0;

  /// Unloaded, to another host's NIC.
  virtual Time round_trip(const Rail& rail) = 0;

  /// Everything asked for under `token` has completed, or some of it has failed.
  virtual void on_done(std::uint64_t token, Failure failure) = 0;

  /// Part of a write that carries `tag` is in this host's memory.
  virtual void on_arrived(std::uint32_t tag, std::uint32_t bytes) = 0;

 protected:
  ~DriverClient() = default;
};

/// Moves data of any size through a host's NICs, using only their descriptor and completion queues.
/// It connects on first use, and stripes each transfer over the rails and their queue pairs.
class Driver {
 public:
  struct Write {
    std::uint64_t token = 0;
    std::uint32_t host = 0;
    std::uint8_t lane = 0;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    std::optional<std::uint32_t> tag;  ///< tells the receiver
    /// Writes of one stream to a host share a queue pair. Without a stream, a write has its own.
    std::optional<std::uint32_t> stream = 0;
    std::optional<std::uint64_t> remote_address;  ///< if it is not `address`
    std::uint32_t request_bytes = 0;  ///< its first, which are no payload; only inside a server

    /// Leaves what follows its first bytes. Returns how many of those were requests.
    std::uint32_t advance(std::uint32_t sent) {
      remote_address = remote_address.value_or(address) + sent;
      address += sent;
      bytes -= sent;
      const std::uint32_t requests = std::min(sent, request_bytes);
      request_bytes -= requests;
      return requests;
    }
  };

  /// Sends a buffer and receives the result in its place, through the aggregation node at the end
  /// of `rail`.
  struct Aggregation {
    std::uint64_t token = 0;
    Rail rail;
    std::uint8_t lane = 0;
    std::uint32_t segment_bytes = 0;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    AggregationRequest request;
    std::uint32_t connection = 0;  ///< names the tree
  };

  Driver(Domain& domain, std::vector<WorkQueues*> nics, DriverClient& client,
         const DriverConfig& config = {});

  void start(const Write& write);
  void start(const Aggregation& aggregation);

  /// Gives up a tree. Each of its aggregations under way ends as Flushed, after which nothing more
  /// of it reaches memory.
  void abandon(std::uint32_t connection);
  bool has_abandoned(std::uint32_t connection) const { return abandoned_.contains(connection); }

  /// The acknowledged bytes of each unfinished write, by token. A packet that is acknowledged out
  /// of order counts as a full one.
  std::map<std::uint64_t, std::uint64_t> progress() const;

  /// The busy time of the busiest copy engine.
  Time time_copying() const;

  /// The time spent with data to send, and no clear-to-send for it.
  Time time_without_slot(Time now) const { return without_slot_.total(now); }

 private:
  /// A queue pair, and the requests that do not fit its queues yet.
  struct Channel {
    WorkQueues* queues;
    std::uint32_t pair;
    Rail rail;
    std::uint32_t number;
    WorkQueues::Role role;
    std::uint32_t spare_receives = 0;
    Fifo<SendRequest> sends;
    Fifo<ReceiveRequest> receives;
  };
  using ConnectionKey = std::tuple<Address, Address, std::uint32_t>;  // local, peer, number
  /// The queue pairs of one rail that share transfers.
  struct Bundle {
    struct Transfer {
      SendRequest request;
      std::uint64_t bytes_left = 0;
      std::uint64_t piece = 0;
    };

    Rail rail;
    std::uint32_t number = 0;  // of its first queue pair
    std::uint32_t next_stripe = 0;
    std::uint64_t free_slots = 0;
    bool lacks_slot = false;
    Fifo<Transfer> waiting;
  };
  struct Peer {
    std::vector<Rail> rails;
    std::size_t next_rail = 0;
    connection_number::IndexPool queue_pairs;
  };
  struct Job {
    std::uint64_t token = 0;
    std::uint64_t requests_left = 0;
    Failure failure = Failure::None;
    std::uint32_t host = 0;
    std::uint32_t queue_pair = 0;  // borrowed from the peer, unless 0
    std::uint64_t bytes_done = 0;
    std::optional<std::uint32_t> tree;
  };

  std::uint32_t open_job(const Job& job);
  Channel& channel(const Rail& rail, QueuePairConfig config, WorkQueues::Role role);
  void send(Channel& channel, const SendRequest& request);
  template <class Then>
  void after_copy(const Rail& rail, bool is_inbound, std::uint64_t bytes, Then then);
  Bundle& bundle(const Rail& rail, std::uint32_t number);
  ConnectionKey key_of(const Rail& rail, std::uint32_t number) const {
    return {nics_[rail.nic]->nic.address(rail.port), rail.peer, number};
  }
  std::uint32_t direction_of(const Rail& rail) const;
  std::uint64_t piece_of(std::uint64_t bytes) const;
  void post_waiting(Bundle& bundle);
  void post(const Rail& rail, std::uint32_t number, const SendRequest& request);
  void accept(const Rail& rail, std::uint32_t number);
  void on_message(Channel& source, const Completion& completion);
  static void post_backlog(Channel& channel);
  void on_completion(const Completion& completion);
  void count(const Completion& completion);

  std::vector<WorkQueues*> nics_;
  std::deque<CopyEngine> copies_;  // two for each NIC, if data is staged
  DriverClient& client_;
  DriverConfig config_;
  Timer interrupt_;
  CompletionQueue completions_;
  std::vector<std::unique_ptr<Channel>> channels_;
  boost::unordered_flat_map<ConnectionKey, Channel*> channel_by_connection_;
  boost::unordered_flat_map<ConnectionKey, Bundle> bundles_;
  boost::unordered_flat_map<std::uint32_t, Peer> peers_;
  std::vector<Job> jobs_;
  std::vector<std::uint32_t> free_jobs_;
  std::set<std::uint32_t> abandoned_;
  Overlap without_slot_;
};

}  // namespace weft

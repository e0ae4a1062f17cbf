#include "weft/loose/hosts.h"

#include "weft/host/connection_number.h"

namespace weft::loose {

using workload::OperationId;

namespace {

std::uint64_t packets_for(std::uint64_t bytes, std::uint32_t each) {
  return std::max<std::uint64_t>(ceil_div(bytes, each), 1);
}

bool has_library(const plan::Scenario& scenario) {
  return scenario.settings.software.library != workload::Library::None &&
         !scenario.workload.collectives.empty();
}

}  // namespace

/// The writes of one queue pair, or all those from one GPU to another of its server.
class Hosts::Connection final : public Pipe {
 public:
  Connection(Hosts& hosts, std::uint32_t from, std::uint32_t to, std::uint32_t number)
      : Pipe(hosts.contention_[from],
             has_library(hosts.run_.scenario) ? Kind::Channel : Kind::Connection),
        hosts_(hosts),
        from_(from),
        to_(to),
        number_(number) {}

  void start(OperationId id, const workload::Write& write, const Slices* slices) {
    messages_.push({id, write.tag, write.extent.bytes, slices});
    request_bytes_ += write.request_bytes;
    hosts_.mover_.send(*this, write.extent.bytes);
  }

 private:
  struct Message {
    OperationId id = 0;
    std::optional<std::uint32_t> tag;
    std::uint64_t bytes = 0;
    const Slices* slices = nullptr;
  };

  Route find_route() override { return hosts_.network_.route(from_, to_, number_); }

  void on_burst(std::uint64_t bytes) override {
    const std::uint64_t requests = std::min(bytes, request_bytes_);
    request_bytes_ -= requests;
    hosts_.deliver(to_, bytes - requests, route.stays_in_server);
  }

  void on_served(Time start, Time end, bool was_sampled) override {
    const Message message = messages_.pop();
    const Time arrives = end + route.latency;
    if (!route.stays_in_server) {
      const std::uint64_t packets =
          packets_for(message.bytes, hosts_.run_.scenario.settings.nic.mtu);
      hosts_.totals_.data_packets += packets;
      hosts_.reused_packets_ += was_sampled ? packets : 0;
    }
    if (message.tag) {
      hosts_.completions_.add(message.slices != nullptr
                                  ? message.slices->usable_at(start, end, route.latency)
                                  : arrives,
                              {to_, *message.tag, message.bytes});
    }
    hosts_.completions_.add(arrives + route.answer, {from_, message.id});
  }

  Hosts& hosts_;
  std::uint32_t from_;
  std::uint32_t to_;
  std::uint32_t number_;
  Fifo<Message> messages_;
  std::uint64_t request_bytes_ = 0;  // among those still to arrive
};

/// An operation moves through the tree once every member has posted its part.
class Hosts::Tree final : public Pipe {
 public:
  Tree(Hosts& hosts, const Traffic::TreeUse& use)
      : Pipe(hosts.add_sender(), Kind::Many), hosts_(hosts), use_(use) {
    const plan::Scenario& scenario = hosts.run_.scenario;
    for (const topology::TreeNode& node : scenario.trees[use.tree].nodes) {
      for (const topology::TreeChild& child : node.children) {
        if (!child.is_member) continue;
        const topology::End port{topology::NodeKind::Switch, node.switch_index, child.port};
        members_[scenario.graph.peer(port).node].rank = child.index;
      }
    }
  }

  void start(std::uint32_t host, OperationId id, const workload::Aggregate& aggregate) {
    Member& member = members_.at(host);
    hosts_.totals_.data_packets += packets_for(
        aggregate.request.withholds_data ? 0 : aggregate.extent.bytes, aggregate.segment_bytes);
    if (member.posted.size() == operations_.size())
      operations_.push({aggregate.extent.bytes, aggregate.request.result_rank});
    Operation& operation = operations_[member.posted.size()];
    member.posted.push(id);
    if (++operation.parts < members_.size()) return;
    if (hosts_.traffic_ != nullptr) hosts_.traffic_->aggregates[use_] += operation.bytes;
    hosts_.mover_.send(*this, operation.bytes);
  }

 private:
  struct Member {
    std::uint32_t rank = 0;
    Fifo<OperationId> posted;
  };
  struct Operation {
    std::uint64_t bytes = 0;
    std::uint32_t result_rank = 0;
    std::size_t parts = 0;
  };

  Route find_route() override {
    return hosts_.network_.tree_route(use_.tree, use_.use, use_.segment_bytes);
  }

  void on_burst(std::uint64_t bytes) override {
    const std::uint32_t result_rank = operations_.front().result_rank;
    for (const auto& [host, member] : members_) {
      if (result_rank >= AggregationRequest::kRelay || result_rank == member.rank)
        hosts_.deliver(host, bytes, false);
    }
  }

  void on_served(Time /*start*/, Time end, bool /*was_sampled*/) override {
    operations_.pop();
    for (auto& [host, member] : members_)
      hosts_.completions_.add(end + route.latency, {host, member.posted.pop()});
  }

  Hosts& hosts_;
  Traffic::TreeUse use_;
  std::map<std::uint32_t, Member> members_;  // by host
  Fifo<Operation> operations_;
};

class Hosts::Host final : public runtime::Carrier {
 public:
  Host(Hosts& hosts, std::uint32_t index, Calendar& calendar)
      : runner(hosts.run_, index, calendar, *this, nullptr), hosts_(hosts), index_(index) {}

  void start(OperationId id, const workload::Write& write) override {
    const OperationId parent = runner.graph().parent(id);
    const auto* const join = parent != workload::kNoOperation
                                 ? std::get_if<workload::Join>(&runner.graph()[parent])
                                 : nullptr;
    const std::uint32_t number = number_for(id, write);
    std::unique_ptr<Connection>& connection = connections_[{write.host, number}];
    if (!connection) connection = std::make_unique<Connection>(hosts_, index_, write.host, number);
    if (hosts_.traffic_ != nullptr) {
      const bool has_path = !hosts_.run_.scenario.share_server(index_, write.host);
      hosts_.traffic_->writes[{index_, write.host, has_path ? write.stream.value_or(0) : 0,
                               has_path && write.tag}] += write.extent.bytes;
    }
    connection->start(id, write, join != nullptr ? &hosts_.slices_[join->collective] : nullptr);
  }

  void start(OperationId id, const workload::Aggregate& aggregate) override {
    hosts_.tree_for(aggregate).start(index_, id, aggregate);
  }

  bool has_abandoned(std::uint32_t /*tree*/) const override { return false; }

  void complete(const Completion& completion) {
    if (completion.arrived) return runner.on_arrived(completion.subject, *completion.arrived);
    if (const auto loan = loans_.find(completion.subject); loan != loans_.end()) {
      index_pools_[loan->second.first].release(loan->second.second);
      loans_.erase(loan);
    }
    runner.on_done(completion.subject, Failure::None);
  }

  runtime::Runner runner;

 private:
  /// The connection's number must match the driver's, so that switches hash it to the same path.
  std::uint32_t number_for(OperationId id, const workload::Write& write) {
    const plan::Scenario& scenario = hosts_.run_.scenario;
    if (scenario.share_server(index_, write.host)) return 0;
    const std::uint32_t index = write.stream ? connection_number::of_stream(*write.stream)
                                             : index_pools_[write.host].acquire();
    if (!write.stream) loans_[id] = {write.host, index};
    return connection_number::of_write(index, write.tag.has_value(), scenario.lane_of(write));
  }

  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  Hosts& hosts_;
  std::uint32_t index_;
  boost::unordered_flat_map<Pair, std::unique_ptr<Connection>> connections_;  // by peer and number
  boost::unordered_flat_map<std::uint32_t, connection_number::IndexPool> index_pools_;  // by peer
  boost::unordered_flat_map<OperationId, Pair> loans_;  // the peer, and the index
};

Hosts::Hosts(runtime::RunState& run, Calendar& calendar, Network& network, Mover& mover,
             std::vector<Slices> slices, Traffic* traffic)
    : run_(run),
      network_(network),
      slices_(std::move(slices)),
      mover_(mover),
      traffic_(traffic),
      completions_(
          calendar, Phase::Software,
          [this](const Completion& completion) { hosts_[completion.host]->complete(completion); }),
      hosts_(run.scenario.hosts()),
      received_(run.scenario.hosts()),
      contention_(run.scenario.hosts()) {
  for (std::uint32_t index = 0; index < run.scenario.hosts(); ++index) {
    if (traffic != nullptr && run.memberships[index].empty()) continue;
    hosts_[index] = std::make_unique<Host>(*this, index, calendar);
    run.runners[index] = &hosts_[index]->runner;
  }
}

Hosts::~Hosts() = default;

void Hosts::add_reused(const Totals& each, std::uint64_t times) {
  totals_.delivered_bytes += each.delivered_bytes * times;
  totals_.scale_up_bytes += each.scale_up_bytes * times;
  totals_.data_packets += each.data_packets * times;
  reused_packets_ += each.data_packets * times;
}

void Hosts::deliver(std::uint32_t host, std::uint64_t bytes, bool is_in_server) {
  (is_in_server ? received_[host].in_server : received_[host].from_fabric) += bytes;
  totals_.delivered_bytes += bytes;
  if (is_in_server) totals_.scale_up_bytes += bytes;
}

Hosts::Tree& Hosts::tree_for(const workload::Aggregate& aggregate) {
  using enum Network::TreeUse;
  const std::uint32_t result = aggregate.request.result_rank;
  const Network::TreeUse use = result == AggregationRequest::kEveryRank ? UpAndDown
                               : result == AggregationRequest::kRelay   ? Down
                                                                        : Up;
  const Traffic::TreeUse key{aggregate.tree, use, aggregate.segment_bytes};
  std::unique_ptr<Tree>& tree = trees_[key];
  if (!tree) tree = std::make_unique<Tree>(*this, key);
  return *tree;
}

}  // namespace weft::loose

#include "weft/workload/libraries/deepep/deepep.h"

namespace weft::libraries::deepep {
namespace {

using workload::Collective;
using workload::kNoOperation;
using workload::OperationGraph;
using workload::OperationId;

constexpr std::uint64_t kTokensInWrite = 20;
constexpr std::uint64_t kMaxPieces = 2 * kChannels;

enum Tag : std::uint8_t { kCountsFromRail, kCountsFromServer, kLastHop, kFirstPiece };

/// Who sends what to whom in a dispatch, in each piece. A combine sends the same backwards.
class Paths {
 public:
  Paths(const Exchange& exchange, const Collective& coll)
      : pieces(static_cast<std::uint32_t>(
            std::clamp<std::uint64_t>(exchange.routing.tokens / kTokensInWrite, 1, kMaxPieces))),
        exchange_(exchange),
        coll_(coll),
        layout_(coll.layout) {}

  struct Leg {
    std::uint32_t rank = 0;
    std::uint64_t bytes = 0;
  };
  using Legs = std::vector<Leg>;

  /// From a position in the layout to its forwarders in the other servers.
  Legs to_rail(std::uint32_t position) const {
    const std::uint32_t own = layout_.group_at(position), rail = position - layout_.starts[own];
    Legs legs;
    for (std::uint32_t step = 1; step < layout_.groups(); ++step) {
      const std::uint32_t server = (own + step) % layout_.groups();
      legs.push_back({layout_.ranks[layout_.starts[server] + rail % layout_.length(server)],
                      has_tokens(layout_.ranks[position]) ? to_server(server) : 1});
    }
    return legs;
  }

  Legs from_rail(std::uint32_t position) const {
    const std::uint32_t own = layout_.group_at(position), rail = position - layout_.starts[own];
    const std::uint64_t bytes = to_server(own);
    Legs legs;
    for (std::uint32_t step = 1; step < layout_.groups(); ++step) {
      const std::uint32_t server = (own + step) % layout_.groups();
      for (std::uint32_t place = rail; place < layout_.length(server);
           place += layout_.length(own)) {
        const std::uint32_t rank = layout_.ranks[layout_.starts[server] + place];
        legs.push_back({rank, has_tokens(rank) ? bytes : 1});
      }
    }
    return legs;
  }

  /// Between a position and each other GPU of its server. A forwarder has its own tokens too.
  Legs in_server(std::uint32_t position, bool forwards) const {
    const std::uint32_t own = layout_.group_at(position), first = layout_.starts[own];
    Legs legs;
    for (std::uint32_t step = 1; step < layout_.length(own); ++step) {
      const std::uint32_t other = first + (position - first + step) % layout_.length(own);
      const std::uint32_t expert = layout_.ranks[forwards ? other : position];
      const std::uint32_t forwarder = forwards ? position : other;
      std::uint64_t sources = has_tokens(layout_.ranks[forwarder]) ? 1 : 0;
      for (const Leg& leg : from_rail(forwarder)) sources += has_tokens(leg.rank) ? 1 : 0;
      const std::uint64_t bytes = sources * piece_of(exchange_.share(coll_, expert), coll_.ranks());
      legs.push_back({layout_.ranks[other], std::max<std::uint64_t>(bytes, 1)});
    }
    return legs;
  }

  const std::uint32_t pieces;

 private:
  // A leg with no tokens still has a byte, which says so.
  bool has_tokens(std::uint32_t rank) const { return rank < exchange_.routing.senders; }

  std::uint64_t to_server(std::uint32_t server) const {
    double share = 0;
    for (std::uint32_t place = layout_.starts[server]; place < layout_.starts[server + 1]; ++place)
      share += exchange_.share(coll_, layout_.ranks[place]);
    return piece_of(share, layout_.groups());
  }

  std::uint64_t piece_of(double share, std::uint32_t places) const {
    const workload::ExpertRouting& routing = exchange_.routing;
    const auto bytes = static_cast<double>(routing.tokens * routing.token_bytes);
    return std::max<std::int64_t>(std::llround(routing.chance(share, places) * bytes / pieces), 1);
  }

  const Exchange& exchange_;
  const Collective& coll_;
  const workload::Layout& layout_;
};

std::uint64_t sum_of(const Paths::Legs& legs) {
  std::uint64_t sum = 0;
  for (const Paths::Leg& leg : legs) sum += leg.bytes;
  return sum;
}

class NormalKernel final : public workload::Program {
 public:
  NormalKernel(const Exchange& exchange, const workload::Call& call)
      : exchange_(exchange), coll_(call.coll), rank_(call.rank) {}

  void start(OperationGraph& graph) override {
    const Paths paths(exchange_, coll_);
    const std::vector<std::uint32_t>& ranks = coll_.layout.ranks;
    const auto position =
        static_cast<std::uint32_t>(std::ranges::find(ranks, rank_) - ranks.begin());
    const Paths::Legs to_rail = paths.to_rail(position), from_rail = paths.from_rail(position);
    const Paths::Legs to_experts = paths.in_server(position, true),
                      from_forwarders = paths.in_server(position, false);
    const bool is_combine = exchange_.is_combine;

    OperationId ready = kNoOperation;
    if (!is_combine) {
      // A kernel of its own first tells every rank how many tokens to expect.
      for (const Paths::Leg& leg : to_rail)
        graph.add(ExchangeMethod::write(coll_, leg.rank, 0, kCountsFromRail));
      ready = receive(graph, from_rail, from_rail.size(), kCountsFromRail, ready);
      for (const Paths::Leg& leg : to_experts)
        graph.add(ExchangeMethod::write(coll_, leg.rank, 0, kCountsFromServer), {ready});
      ready = receive(graph, from_forwarders, from_forwarders.size(), kCountsFromServer, ready);
      ready = graph.add_overhead(exchange_.gpu.kernel_time, ready);
    }
    const Paths::Legs& arriving = is_combine ? to_experts : from_rail;
    for (std::uint32_t piece = 0; piece < paths.pieces; ++piece) {
      for (const Paths::Leg& leg : is_combine ? from_forwarders : to_rail)
        graph.add(ExchangeMethod::write(coll_, leg.rank, leg.bytes, kFirstPiece + piece, piece),
                  {ready});
      const OperationId arrived =
          receive(graph, arriving, sum_of(arriving), kFirstPiece + piece, ready);
      for (const Paths::Leg& leg : is_combine ? from_rail : to_experts)
        graph.add(ExchangeMethod::write(coll_, leg.rank, leg.bytes, kLastHop, piece), {arrived});
    }
    const Paths::Legs& last = is_combine ? to_rail : from_forwarders;
    graph.add_overhead(exchange_.gpu.fence_time,
                       receive(graph, last, paths.pieces * sum_of(last), kLastHop, ready));
  }

  void resume(OperationGraph& /*graph*/, std::uint64_t /*note*/) override {}

 private:
  OperationId receive(OperationGraph& graph, const Paths::Legs& from, std::uint64_t bytes,
                      std::uint32_t tag, OperationId after) const {
    if (from.empty()) return after;
    return graph.add(
        workload::Receive{coll_.hosts[from.front().rank], coll_.first_tag + tag, bytes}, {after});
  }

  const Exchange& exchange_;
  const Collective& coll_;
  std::uint32_t rank_;
};

class NormalMethod final : public ExchangeMethod {
 public:
  using ExchangeMethod::ExchangeMethod;

  std::uint64_t tags(const Collective& /*coll*/) const override { return kFirstPiece + kMaxPieces; }

  double bytes_moved(const Collective& coll) const override {
    const Paths paths(exchange, coll);
    return static_cast<double>(sum_of(paths.to_rail(0)) + sum_of(paths.in_server(0, true))) *
           paths.pieces * std::min(exchange.routing.senders, coll.ranks());
  }

  void for_each_pair(const Collective& coll, const VisitPair& visit) const override {
    const Paths paths(exchange, coll);
    for (std::uint32_t position = 0; position < coll.ranks(); ++position) {
      for (const Paths::Legs& legs : {paths.to_rail(position), paths.in_server(position, true)}) {
        for (const Paths::Leg& leg : legs) visit(coll.layout.ranks[position], leg.rank);
      }
    }
  }

  std::unique_ptr<workload::Program> program(const workload::Call& call) const override {
    return std::make_unique<NormalKernel>(exchange, call);
  }
};

}  // namespace

std::shared_ptr<const workload::Method> normal_method(Exchange exchange) {
  return std::make_shared<NormalMethod>(std::move(exchange));
}

}  // namespace weft::libraries::deepep

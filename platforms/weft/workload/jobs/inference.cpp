#include <algorithm>
#include <cmath>

#include "weft/workload/jobs/llm.h"

namespace weft::workload {
namespace {

// Prompts come in a few lengths, so that a few collectives serve them all.
constexpr std::uint32_t kLengths = 9;

class Serving final : public Activity {
 public:
  Serving(const Inference& inference, const MakeCollective& make)
      : plan(inference), lengths_(plan.spread > 0 ? kLengths : 1) {
    for (std::uint32_t worker = 0; plan.tensor > 1 && worker < plan.prefill_workers; ++worker) {
      CollectiveRequest request{.calls = ceil_div(2 * plan.model.layers * plan.requests,
                                                  std::uint64_t{plan.prefill_workers} * lengths_)};
      for (std::uint32_t rank = 0; rank < plan.tensor; ++rank)
        request.ranks.push_back(worker * plan.tensor + rank);
      for (std::uint32_t length = 0; length < lengths_; ++length) {
        request.bytes = tokens(length) * plan.model.hidden * plan.element;
        sums_.push_back(make(request));
      }
    }
  }

  std::unique_ptr<Program> program(const Member& member) const override;
  std::uint64_t tags() const override { return plan.prefill_workers; }

  void for_each_pair(const VisitTraffic& visit) const override {
    const auto cache = static_cast<double>(layer_cache(plan.prompt) * plan.model.layers);
    const double each =
        static_cast<double>(plan.requests) / plan.prefill_workers / plan.decode_workers;
    for (std::uint32_t rank = 0; rank < plan.prefill_workers * plan.tensor; ++rank) {
      for (std::uint32_t worker = 0; worker < plan.decode_workers; ++worker)
        visit(rank, decode_rank(worker, rank), cache * each);
    }
  }

  double own_seconds() const override {
    const std::uint64_t longest = tokens(lengths_ - 1);
    const double each =
        to_seconds(half_layer(longest, true) + half_layer(longest, false)) * plan.model.layers;
    return static_cast<double>(plan.requests) * (1 / plan.rate + each / plan.prefill_workers) +
           8 * static_cast<double>(decode_bytes(longest)) /
               static_cast<double>(plan.memory_rate.bits_per_second);
  }

  std::uint32_t length_of(const Job& job, std::uint64_t request) const {
    return static_cast<std::uint32_t>(RandomStream(job.seed / "prompt" / request).below(lengths_));
  }
  std::uint32_t decoder_of(const Job& job, std::uint64_t request) const {
    return static_cast<std::uint32_t>(
        RandomStream(job.seed / "decoder" / request).below(plan.decode_workers));
  }
  std::uint64_t tokens(std::uint32_t length) const {
    return std::max<std::uint64_t>(
        std::llround(plan.prompt * (1 + plan.spread * (2.0 * length / (kLengths - 1) - 1))), 1);
  }
  std::uint32_t decode_rank(std::uint32_t worker, std::uint32_t like) const {
    return (plan.prefill_workers + worker) * plan.tensor + like % plan.tensor;
  }

  /// One rank's keys and values for one layer. No rank holds less than a head.
  std::uint64_t layer_cache(std::uint64_t tokens) const {
    return 2 * tokens * plan.model.kv_width() * plan.element /
           std::min(plan.tensor, plan.model.kv_heads);
  }
  Time half_layer(std::uint64_t tokens, bool is_attention) const {
    const double flops =
        is_attention ? plan.model.attention_flops(tokens) : plan.model.feed_forward_flops();
    return from_seconds(flops * static_cast<double>(tokens) / plan.tensor / plan.flops);
  }

  /// A step of decoding reads the weights that a token uses, and the cache.
  std::uint64_t decode_bytes(std::uint64_t tokens) const {
    const ModelShape& model = plan.model;
    const std::uint64_t weights =
        model.layers * (model.attention() + model.active_experts * model.expert()) +
        model.embedding();
    return weights * plan.element / plan.tensor + model.layers * layer_cache(tokens);
  }
  Time decode_step(std::uint64_t tokens) const {
    return plan.memory_rate.time_for(decode_bytes(tokens));
  }
  Join sum(std::uint32_t rank, std::uint32_t length) const {
    return {sums_[rank / plan.tensor * lengths_ + length], rank % plan.tensor};
  }

  /// A request runs from its arrival, which prefill knows, to its first token.
  void report(const Member& member, std::uint64_t request, Interval part) const {
    member.tally.add(
        request, {part, std::uint64_t{2} * plan.tensor, tokens(length_of(member.job, request))});
  }

  const Inference plan;

 private:
  std::uint32_t lengths_;
  std::vector<std::uint32_t> sums_;  // by worker and length
};

/// Takes its requests in turn, and sends each layer's KV cache as soon as it is computed. The last
/// layer's cache hands the request over, so that one waits for the end of the prefill.
class Prefill final : public Program {
 public:
  Prefill(const Serving& serving, const Member& member)
      : serving_(serving),
        member_(member),
        arrivals_(member.job.seed / "arrivals"),
        noise_(member.job.seed / "jitter" / member.rank),
        arrival_(member.job.start) {}

  void start(OperationGraph& graph) override { await_request(graph); }

  void resume(OperationGraph& graph, std::uint64_t layer) override {
    const Inference& plan = serving_.plan;
    if (layer == plan.model.layers) return await_request(graph);
    const Job& job = member_.job;
    const std::uint32_t length = serving_.length_of(job, drawn_ - 1);
    const std::uint64_t tokens = serving_.tokens(length);
    const auto send_cache = [&](OperationId after) {
      add_message(graph, job,
                  serving_.decode_rank(serving_.decoder_of(job, drawn_ - 1), member_.rank),
                  serving_.layer_cache(tokens), worker(), after);
    };
    const bool is_last = layer + 1 == plan.model.layers;
    OperationId last = kNoOperation;
    for (const bool is_attention : {true, false}) {
      last = graph.add(
          Delay{with_noise(member_, noise_, serving_.half_layer(tokens, is_attention))}, {last});
      if (is_attention && !is_last) send_cache(last);
      if (plan.tensor > 1) last = graph.add(serving_.sum(member_.rank, length), {last});
    }
    if (is_last) send_cache(last);
    graph.watch(last, *this, layer + 1);
  }

 private:
  std::uint32_t worker() const { return member_.rank / serving_.plan.tensor; }

  void await_request(OperationGraph& graph) {
    const Inference& plan = serving_.plan;
    while (drawn_ < plan.requests) {
      if (drawn_ > 0) arrival_ += from_seconds(exponential(arrivals_) / plan.rate);
      if (drawn_++ % plan.prefill_workers != worker()) continue;
      serving_.report(member_, drawn_ - 1, {.start = arrival_});
      return graph.await(Sleep{arrival_}, *this, 0);
    }
  }

  const Serving& serving_;
  Member member_;
  RandomStream arrivals_;
  RandomStream noise_;
  Time arrival_;
  std::uint64_t drawn_ = 0;
};

/// Waits for one request from each prefill worker at a time. A note is twice the request's number
/// when its cache has arrived, and one more when its first token is out.
class Decode final : public Program {
 public:
  Decode(const Serving& serving, const Member& member)
      : serving_(serving), member_(member), noise_(member.job.seed / "jitter" / member.rank) {}

  void start(OperationGraph& graph) override {
    for (std::uint32_t worker = 0; worker < serving_.plan.prefill_workers; ++worker)
      await_cache(graph, worker);
  }

  void resume(OperationGraph& graph, std::uint64_t note) override {
    const std::uint64_t request = note / 2;
    if (note % 2 == 1) return serving_.report(member_, request, {.end = graph.now()});
    graph.await(Delay{with_noise(member_, noise_, serving_.decode_step(tokens(request)))}, *this,
                note + 1);
    await_cache(graph, request + serving_.plan.prefill_workers);
  }

 private:
  std::uint64_t tokens(std::uint64_t request) const {
    return serving_.tokens(serving_.length_of(member_.job, request));
  }

  void await_cache(OperationGraph& graph, std::uint64_t request) {
    const Inference& plan = serving_.plan;
    const Job& job = member_.job;
    const auto worker = static_cast<std::uint32_t>(request % plan.prefill_workers);
    for (; request < plan.requests; request += plan.prefill_workers) {
      if (serving_.decode_rank(serving_.decoder_of(job, request), member_.rank) != member_.rank)
        continue;
      return graph.await(Receive{job.hosts[worker * plan.tensor + member_.rank % plan.tensor],
                                 job.first_tag + worker,
                                 serving_.layer_cache(tokens(request)) * plan.model.layers},
                         *this, 2 * request);
    }
  }

  const Serving& serving_;
  Member member_;
  RandomStream noise_;
};

std::unique_ptr<Program> Serving::program(const Member& member) const {
  if (member.rank < plan.prefill_workers * plan.tensor)
    return std::make_unique<Prefill>(*this, member);
  return std::make_unique<Decode>(*this, member);
}

}  // namespace

std::shared_ptr<const Activity> make_inference(const Inference& inference,
                                               const MakeCollective& make) {
  return std::make_shared<Serving>(inference, make);
}

}  // namespace weft::workload

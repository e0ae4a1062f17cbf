#include "weft/switch/crossbar/allocator.h"

namespace weft {
namespace {

std::size_t random_member(const PortSet& ports, RandomStream& random) {
  // A few guesses find one in a dense set, where counting through it would be slow.
  for (int guess = 0; guess < 4; ++guess) {
    if (const std::size_t port = random.below(ports.size()); ports[port]) return port;
  }
  std::size_t port = ports.find_first();
  for (std::size_t skip = random.below(ports.count()); skip > 0; --skip)
    port = ports.find_next(port);
  return port;
}

/// In each iteration, every unmatched output grants one request, and every input accepts one grant.
class GrantAndAccept : public Allocator {
 public:
  static constexpr std::string_view kKeys[] = {"switch.crossbar.iterations"};

  explicit GrantAndAccept(const AllocatorContext& context)
      : iterations_(context.iterations), grants_(context.inputs), granted_(context.inputs) {}

  void match(std::span<Request> requests, std::vector<Match>& matches) final {
    for (std::uint32_t iteration = 0; iteration < iterations_; ++iteration) {
      granted_.reset();
      for (Request& request : requests) {
        if (request.inputs.none()) continue;
        const std::size_t input = grant(request);
        grants_[input].push_back(&request);
        granted_.set(input);
      }
      if (granted_.none()) return;
      for (std::size_t input = granted_.find_first(); input != PortSet::npos;
           input = granted_.find_next(input)) {
        Request& accepted = *accept(input, grants_[input]);
        matches.push_back({static_cast<std::uint16_t>(input), accepted.output});
        if (iteration == 0) on_first_match(matches.back());
        accepted.inputs.reset();
        grants_[input].clear();
      }
      for (Request& request : requests) request.inputs -= granted_;
    }
  }

 private:
  virtual std::size_t grant(const Request& request) = 0;
  virtual Request* accept(std::size_t input, std::span<Request* const> grants) = 0;
  virtual void on_first_match(Match /*match*/) {}

  std::uint32_t iterations_;
  std::vector<std::vector<Request*>> grants_;  // by input
  PortSet granted_;
};

/// Parallel iterative matching: grants and accepts are random.
class Pim final : public GrantAndAccept {
 public:
  explicit Pim(const AllocatorContext& context) : GrantAndAccept(context), random_(context.seed) {}

 private:
  std::size_t grant(const Request& request) override {
    return random_member(request.inputs, random_);
  }
  Request* accept(std::size_t /*input*/, std::span<Request* const> grants) override {
    return grants[random_.below(grants.size())];
  }

  RandomStream random_;
};

/// Grants and accepts go round robin. Only a match of the first iteration moves the pointers, which
/// makes them fall out of step, and starves no request.
class Islip final : public GrantAndAccept {
 public:
  explicit Islip(const AllocatorContext& context)
      : GrantAndAccept(context),
        last_granted_(context.outputs, context.inputs),
        last_accepted_(context.inputs, context.outputs) {}

 private:
  std::size_t grant(const Request& request) override {
    const std::size_t next = request.inputs.find_next(last_granted_[request.output]);
    return next != PortSet::npos ? next : request.inputs.find_first();
  }
  Request* accept(std::size_t input, std::span<Request* const> grants) override {
    return std::ranges::min(grants, {}, [last = last_accepted_[input]](const Request* each) {
      return std::pair(each->output <= last, each->output);
    });
  }
  void on_first_match(Match match) override {
    last_granted_[match.output] = match.input;
    last_accepted_[match.input] = match.output;
  }

  std::vector<std::uint16_t> last_granted_;   // by output
  std::vector<std::uint16_t> last_accepted_;  // by input
};

/// The outputs choose in a random order, each a random input that is left. The matching is maximal.
class RandomMaximal final : public Allocator {
 public:
  explicit RandomMaximal(const AllocatorContext& context)
      : taken_(context.inputs), random_(context.seed) {}

  void match(std::span<Request> requests, std::vector<Match>& matches) override {
    taken_.reset();
    for (; !requests.empty(); requests = requests.subspan(1)) {
      std::swap(requests.front(), requests[random_.below(requests.size())]);
      auto& [output, inputs] = requests.front();
      if ((inputs -= taken_).none()) continue;
      const std::size_t input = random_member(inputs, random_);
      taken_.set(input);
      matches.push_back({static_cast<std::uint16_t>(input), output});
    }
  }

 private:
  PortSet taken_;
  RandomStream random_;
};

}  // namespace

AllocatorPolicies& allocator_policies() {
  static AllocatorPolicies policies{AllocatorPolicies::entry<Islip>("islip"),
                                    AllocatorPolicies::entry<Pim>("pim"),
                                    AllocatorPolicies::entry<RandomMaximal>("random")};
  return policies;
}

}  // namespace weft

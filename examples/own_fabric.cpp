// A weft with a transport, a scheduler and an admission policy of its own, each with a key and a
// counter. Together they make a fabric in the style of NDP (Handley et al., SIGCOMM 2017):
//   own-fabric run own-fabric.yaml --set pull.window=32 --out results

#include <array>
#include <bit>

#include "weft/cli/commands.h"
#include "weft/core/parameters.h"
#include "weft/switch/egress/scheduler.h"
#include "weft/switch/mmu/admission.h"
#include "weft/transport/transport.h"

namespace {

using namespace weft::literals;

/// A sender starts with a window of packets. After that it sends one for each pull, and its
/// receiver paces all senders' pulls at the rate of its own link.
class PullTransport final : public weft::Transport {
 public:
  struct Settings {
    std::uint32_t window = 0;
    void declare(weft::Parameters& parameters) {
      parameters.count("pull.window", window, {1, 1 << 20}, "Packets that go without a pull")
          .derived("what a link carries in an unloaded round trip");
    }
    void derive(const weft::FabricFacts& facts, weft::Defaults& defaults) {
      defaults.derive("pull.window", window, facts.packets_in(facts.round_trip));
    }
  };
  static auto counters() {
    return std::array{weft::Counter<PullTransport>{&PullTransport::pulls_,
                                                   {"tx_pulls", "packets", "Pulls sent"}}};
  }

  PullTransport(const weft::TransportContext& context, const Settings& settings)
      : window_(settings.window),
        control_lane_(context.config.control_lane),
        pacer_(context.calendar, weft::Phase::Timeout, [this](Flow* flow) { send_pull(*flow); }) {}

  weft::TransportTraits traits() const override {
    return {.protocol = weft::Protocol::Uet,
            .title = "pull",
            .feedback = weft::feedback::kNothing,
            .order = weft::TransportTraits::Order::AnyOrder,
            .backs_off = true,
            .acks_on_control_lane = true,
            .sprays = true,
            .accepts_trims = true};
  }
  std::unique_ptr<weft::Endpoint> open(weft::EndpointHost& host) override {
    return std::make_unique<Flow>(host, *this);
  }

 private:
  struct Flow final : weft::Endpoint {
    Flow(weft::EndpointHost& host, PullTransport& owner)
        : Endpoint(host), nic(owner), allowed(owner.window_) {}

    // Sending. Pulls are running totals, so a later one makes up for one that was lost.
    bool may_send(unsigned /*plane*/) override { return sent < allowed + pulls_received; }
    void on_send(weft::Packet& /*packet*/, unsigned /*plane*/) override { ++sent; }
    void on_control(const weft::Packet& pull, unsigned /*plane*/) override {
      pulls_received = std::max(pulls_received, pull.credit);
    }
    // What was lost without a trace will never earn a pull.
    void on_ack_event(const weft::AckEvent& event) override {
      allowed += event.lost + (event.timed_out || event.probes_tail ? 1 : 0);
    }

    // Receiving. A trimmed header earns a pull as a whole packet does.
    void on_data(const weft::Packet& /*packet*/, unsigned plane) override {
      const weft::EndpointHost::Plane way = host_.plane(plane);
      const weft::Time due = std::max(nic.free_at_, nic.pacer_.now());
      nic.free_at_ = due + way.rate.time_for(way.packet_bytes + weft::wire::kEthernetGap);
      nic.pacer_.add(due, this);
    }
    bool wants_ack(const weft::Packet& /*packet*/, bool /*opens_gap*/) override { return true; }

    using Endpoint::host_;
    PullTransport& nic;
    std::uint64_t allowed;
    std::uint64_t sent = 0;
    std::uint32_t pulls_received = 0;
    std::uint32_t pulls_sent = 0;
  };

  void send_pull(Flow& flow) {
    weft::PacketPtr pull = weft::make_packet();
    pull->opcode = weft::Opcode::Credit;
    pull->credit = ++flow.pulls_sent;
    flow.host_.send_control(std::move(pull), control_lane_, 0);
    ++pulls_;
  }

  std::uint32_t window_;
  std::uint32_t control_lane_;
  weft::Time free_at_{0};
  weft::EventQueue<Flow*> pacer_;
  std::uint64_t pulls_ = 0;
};

/// Sends the shortest packet at the head of any queue, so that headers and pulls overtake data,
/// unless a packet has waited for too long.
class ShortestFirst final : public weft::Scheduler {
 public:
  struct Settings {
    weft::Time max_wait = 5_us;
    void declare(weft::Parameters& parameters) {
      parameters.time("shortest.max_wait", max_wait, {0_ps, 1_ms},
                      "A packet that has waited for so long is not overtaken");
    }
  };
  static auto counters() {
    return std::array{weft::Counter<ShortestFirst>{
        &ShortestFirst::overtakes_, {"overtakes", "packets", "Sent ahead of an older packet"}}};
  }

  ShortestFirst(const weft::SchedulerContext& context, const Settings& settings)
      : queues_(context.queues), calendar_(context.calendar), max_wait_(settings.max_wait) {}

  unsigned pick(weft::LaneMask ready) override {
    unsigned oldest = std::countr_zero(ready);
    unsigned shortest = oldest;
    for (unsigned lane = oldest + 1; lane < queues_.size(); ++lane) {
      if (!weft::has_lane(ready, lane)) continue;
      if (head(lane).first_byte < head(oldest).first_byte) oldest = lane;
      if (head(lane).wire_bytes < head(shortest).wire_bytes) shortest = lane;
    }
    if (shortest == oldest || calendar_.now() - head(oldest).first_byte >= max_wait_) return oldest;
    ++overtakes_;
    return shortest;
  }

 private:
  const weft::Packet& head(unsigned lane) const { return queues_[lane].front(); }

  std::span<const weft::PacketQueue> queues_;
  const weft::Calendar& calendar_;
  weft::Time max_wait_;
  std::uint64_t overtakes_ = 0;
};

/// Gives every queue the same small limit, whatever is free in the pool.
class FixedLimit final : public weft::Admission {
 public:
  struct Settings {
    std::uint64_t limit = 0;
    void declare(weft::Parameters& parameters) {
      parameters.size("fixed.limit", limit, {1, 1_GiB}, "A queue of this depth takes no more data")
          .derived("eight packets");
    }
    void derive(const weft::FabricFacts& facts, weft::Defaults& defaults) {
      defaults.derive("fixed.limit", limit, 8 * facts.packet);
    }
  };
  static auto counters() {
    return std::array{weft::Counter<FixedLimit>{
        &FixedLimit::refusals_, {"refusals", "packets", "Found their queue at its limit"}}};
  }

  FixedLimit(const weft::AdmissionContext& context, const Settings& settings)
      : pool_(context.pool), limit_(settings.limit) {}

  Verdict judge(const weft::Packet& packet, std::uint16_t /*ingress*/,
                std::uint16_t egress) override {
    if (packet.payload_bytes == 0 || pool_.queue_bytes(egress, packet.lane) < limit_)
      return Verdict::Admit;
    ++refusals_;
    return Verdict::Full;
  }

 private:
  const weft::BufferPool& pool_;
  std::uint64_t limit_;
  std::uint64_t refusals_ = 0;
};

}  // namespace

extern "C" int sc_main(int argc, char* argv[]) {
  weft::transports().add<PullTransport>("pull");
  weft::scheduling_policies().add<ShortestFirst>("shortest");
  weft::admission_policies().add<FixedLimit>("fixed");
  return weft::cli::main(argc, argv);
}

#pragma once

#include <gmock/gmock.h>

#include "weft/transport/transport.h"

namespace weft {

/// A queue pair without a NIC: one plane of 100G, which keeps the control packets that it is given.
struct FakeQueuePair final : EndpointHost {
  static constexpr std::uint32_t kPacketBytes = 1004;  // 1,024 with the gap

  explicit FakeQueuePair(RetryContext& retry)
      : EndpointHost({.round_trip = 8192_ns, .has_scoreboard = true}, retry, 0,
                     [this](const AckEvent& event) { events.push_back(event); }),
        deadlines(retry.deadlines) {}

  unsigned planes() const override { return 1; }
  Plane plane(unsigned /*index*/) const override { return {0, 100_Gbps, kPacketBytes, 1e9}; }
  Backlog backlog() const override { return waiting; }
  bool can_send() const override { return waiting.packets > 0; }
  void send_control(PacketPtr packet, unsigned /*lane*/, unsigned /*plane*/) const override {
    packet->first_byte = deadlines.now();
    control.push_back(*packet);
  }

  /// Sends the next packet of a long message, and returns it.
  Packet send() {
    Packet packet;
    packet.wire_bytes = kPacketBytes;
    packet.message_bytes = 1_MiB;
    sender.stamp(packet);
    if (packet.ack_request) sender.on_ack_requested(packet.psn);
    return packet;
  }
  void hear(Syndrome syndrome, std::uint32_t psn, std::uint64_t selective = 0) {
    const PacketPtr ack = make_acknowledgement(syndrome, psn);
    ack->selective_psn = psn & (kPsnModulus - 1);
    ack->selective = selective;
    sender.on_acknowledgement(*ack);
  }

  const EventQueue<ReliableSender*>& deadlines;
  Backlog waiting{0, 0};
  std::vector<AckEvent> events;
  mutable std::vector<Packet> control;
};

struct TransportBench : testing::Test {
  FakeQueuePair& add_pair() {
    if (!context) context.emplace(calendar, retry, Seed{1});
    return *pairs.emplace_back(std::make_unique<FakeQueuePair>(*context));
  }
  std::unique_ptr<Transport> make(std::string_view name, CongestionSignals signals = {}) {
    return transports().make(
        name, {{Protocol::Uet, 900, 6, retry, congestion, uet, stack}, signals, calendar, 1});
  }
  void run_until(Time time) {
    calendar.run_before(time);
    calendar.advance_to(time);
  }

  Calendar calendar;
  RetryConfig retry{.window = 8, .ack_interval = 4, .timeout = 100_us, .retries = 2};
  CongestionConfig congestion;
  UetConfig uet;
  StackConfig stack;
  std::optional<RetryContext> context;
  std::vector<std::unique_ptr<FakeQueuePair>> pairs;
};

}  // namespace weft

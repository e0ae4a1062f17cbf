#pragma once

#include "weft/axis/rtl_link_counters.h"
#include "weft/axis/stream_receiver.h"
#include "weft/axis/stream_sender.h"
#include "weft/axis/stream_waves.h"
#include "weft/link/link_port.h"
#include "weft/link/link_tap.h"

namespace weft {

struct RtlLinkConfig {
  const LinkDesign* design = nullptr;
  std::vector<Strap> straps;
  Frequency clock;
  std::int64_t timeout = 0;  ///< in cycles with the output's tready high
  double stall = 0;          ///< the chance that this tready is low in a cycle
  bool corrupts = false;     ///< a damaged frame is then no failure
  bool has_fcs = false;

  PortConfig port;  ///< the sender's
  MacAddresses hop;
  std::uint32_t largest_packet = 0;
  std::string place;  ///< such as "leaf0 port 3 to spine1"

  // Probes, which change nothing.
  using Capture = std::function<void(ByteView frame, Time first_beat)>;
  StreamWaves* waves = nullptr;
  Capture on_input;
  Capture on_output;
  LinkTap::Observer on_arrival;  ///< of each frame, as the receiver gets it
};

/// A block of RTL in one direction of a cable, between the sending port and its MAC. Packets cross
/// it as bytes on AXI4-Stream. Pauses, credits and retry's signals are the MAC's, and go round it.
///
/// The block runs on its sender's calendar, and the chips at both ends stay in step with the
/// kernel. A FIFO of one frame stands on each side of it. When the first is full, the sender waits.
class RtlLink final : public sc_core::sc_module, public LinkEndpoint {
 public:
  /// Binds itself between the two ports, but for the sender's `tx`, which must lead to `in`.
  RtlLink(const sc_core::sc_module_name& name, LinkPort& sender, LinkPort& receiver,
          RtlLinkConfig config);

  tlm::tlm_sync_enum nb_transport_fw(Frame& frame, LinkPhase& phase,
                                     sc_core::sc_time& delay) override;

  const std::string& place() const { return config_.place; }
  const RtlLinkCounters& counters() const { return counters_; }

  /// For a fabric's balance of packets. Link-level retry makes up for both.
  std::uint64_t packets_made() const { return has_retry() ? 0 : counters_.duplicated; }
  std::uint64_t packets_lost() const { return has_retry() ? 0 : counters_.dropped; }

  /// When and how the block failed, after which nothing more crosses it.
  const std::optional<std::pair<Time, std::string>>& failure() const { return failure_; }

  LinkTargetSocket in{"in"};

 private:
  using Received = StreamReceiver::Received;

  void tick();
  void move_beats(std::int64_t cycle);
  void take_output(const Received& output);
  void count(const SentFrame& sent, const WireFrame::Reading& reading, const Received& output);
  void deliver(const SentFrame& sent, PacketPtr packet, const Received& output);
  bool claim_credits(const SentFrame& sent, const Packet& packet);
  void drop_overdue_frames();
  void check_progress() const;
  std::uint32_t credits_inside(unsigned lane) const;
  std::uint32_t credits_for(const Packet& packet) const;
  bool has_retry() const { return sender_.retry() != nullptr; }
  std::string at(std::int64_t cycle) const;
  std::string timeout_hint() const;

  RtlLinkConfig config_;
  Transmitter& sender_;
  LinkPort& receiver_;
  LinkInitiatorSocket out_{"out"};
  KernelClock kernel_;
  Clock clock_;
  LaneMask credited_;
  WireFormat format_;
  std::unique_ptr<StreamPins> own_pins_;  // unless a waveform has them
  StreamPins& pins_;
  StreamSender input_;
  StreamReceiver output_;
  StreamBeat out_beat_;
  RandomStream stalls_;
  Timer timer_;
  Time wire_free_at_{0};
  std::int64_t ready_cycles_ = 0;  // the time by which the block is judged
  std::int64_t stuck_cycles_ = 0;
  RtlLinkCounters counters_;
  std::optional<std::pair<Time, std::string>> failure_;
};

}  // namespace weft

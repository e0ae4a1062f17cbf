#pragma once

#include <span>

#include "weft/core/counter.h"
#include "weft/packet/wire.h"

namespace weft {

struct PortCounters {
  std::uint64_t transmit_bytes = 0;
  std::uint64_t transmit_words = 0;
  std::uint64_t transmit_packets = 0;
  std::uint64_t transmit_wait = 0;
  std::uint64_t transmit_updates = 0;
  std::uint64_t receive_bytes = 0;
  std::uint64_t receive_words = 0;
  std::uint64_t receive_packets = 0;
  std::uint64_t receive_errors = 0;
  std::uint64_t overruns = 0;
  std::uint64_t down_discards = 0;
  std::uint64_t pauses_sent = 0;
  std::uint64_t pauses_received = 0;
  std::uint64_t paused_nanoseconds = 0;
  std::uint64_t headroom_watermark = 0;
  std::uint64_t leaked_credits = 0;
  std::uint64_t replayed = 0;
  std::uint64_t flushed = 0;
};

inline constexpr Counter<PortCounters> kInfiniBandPortCounters[] = {
    {&PortCounters::transmit_words, {"PortXmitData", "4 bytes", "Sent, headers included"}},
    {&PortCounters::transmit_packets, {"PortXmitPkts", "packets", "Sent, ACKs included"}},
    {&PortCounters::transmit_wait,
     {"PortXmitWait", "cycles", "With packets queued and no credit, summed as each wait ends"}},
    {&PortCounters::transmit_updates, {"PortXmitFlowPkts", "packets", "Credit updates sent"}},
    {&PortCounters::receive_words, {"PortRcvData", "4 bytes", "Received, headers included"}},
    {&PortCounters::receive_packets, {"PortRcvPkts", "packets", "Received, ACKs included"}},
    {&PortCounters::receive_errors, {"PortRcvErrors", "packets", "Received damaged"}},
    {&PortCounters::overruns,
     {"ExcessiveBufferOverrunErrors", "packets", "Dropped because the sender had no credit"},
     &Totals::drops},
    {&PortCounters::down_discards,
     {"PortInactiveDiscards", "packets", "Not sent, because the link was down"},
     &Totals::drops},
};

inline constexpr Counter<PortCounters> kEthernetPortCounters[] = {
    {&PortCounters::transmit_bytes,
     {"IF_OUT_OCTETS", "bytes", "Sent, without preambles and pauses"}},
    {&PortCounters::transmit_packets, {"IF_OUT_UCAST_PKTS", "packets", "Sent, ACKs included"}},
    {&PortCounters::receive_bytes,
     {"IF_IN_OCTETS", "bytes", "Received, without preambles and pauses"}},
    {&PortCounters::receive_packets, {"IF_IN_UCAST_PKTS", "packets", "Received, ACKs included"}},
    {&PortCounters::receive_errors, {"IF_IN_ERRORS", "packets", "Received damaged"}},
    {&PortCounters::overruns,
     {"IF_IN_DISCARDS", "packets", "Dropped for want of buffer or headroom"},
     &Totals::drops},
    {&PortCounters::down_discards,
     {"tx_link_down_discards", "packets", "Not sent, because the link was down"},
     &Totals::drops},
    {&PortCounters::pauses_sent,
     {"PFC_TX_PKTS", "frames", "Pauses sent: renewals, but not resumes"},
     &Totals::pauses},
    {&PortCounters::pauses_received, {"PFC_RX_PKTS", "frames", "Pauses obeyed"}},
    {&PortCounters::paused_nanoseconds,
     {"PFC_RX_PAUSE_DURATION_NS", "ns", "Paused, summed over priorities"}},
    {&PortCounters::headroom_watermark,
     {"XOFF_ROOM_WATERMARK_BYTES", "bytes", "The most headroom that a priority used"}},
    {&PortCounters::transmit_wait,
     {"tx_wait", "cycles", "With packets queued, and all paused or without credit"}},
    {&PortCounters::transmit_updates,
     {"CBFC_TX_UPDATES", "signals", "Reports of credits freed or consumed"}},
    {&PortCounters::leaked_credits,
     {"CBFC_REPAIRED_CREDITS", "credits", "Of lost frames, and given back"}},
    {&PortCounters::replayed,
     {"LLR_TX_REPLAY", "frames", "Sent again by link-level retry"},
     &Totals::replays},
    {&PortCounters::flushed, {"LLR_TX_DISCARD", "frames", "That link-level retry gave up on"}},
};

inline std::span<const Counter<PortCounters>> port_counters(Protocol protocol) {
  if (wire::format(protocol).has_mac_addresses) return kEthernetPortCounters;
  return kInfiniBandPortCounters;
}

/// Where a port's time went.
struct PortTimes {
  Time busy{0};     ///< sending packets
  Time stalled{0};  ///< with packets queued and none allowed to go
  Time held{0};     ///< with packets queued, behind RTL on the link that had no room for them
  Time holding{0};  ///< with a packet that it received still in the chip

  // Sums over the data packets that it sent.
  std::uint64_t data_packets = 0;
  Time in_chip{0};   ///< from the first byte's arrival at the chip to its departure
  Time entering{0};  ///< from the first byte's arrival to the last byte's
  Time leaving{0};
};

}  // namespace weft

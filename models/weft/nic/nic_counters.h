#pragma once

#include "weft/core/counter.h"

namespace weft {

struct NicCounters {
  std::uint64_t data_packets = 0;
  std::uint64_t retransmissions = 0;
  std::uint64_t acknowledgements = 0;
  std::uint64_t delivered_bytes = 0;
  std::uint64_t write_requests = 0;
  std::uint64_t out_of_order = 0;
  std::uint64_t out_of_sequence = 0;
  std::uint64_t duplicates = 0;
  std::uint64_t out_of_buffer = 0;
  std::uint64_t invalid = 0;
  std::uint64_t damaged_drops = 0;
  std::uint64_t sequence_naks = 0;
  std::uint64_t not_ready_naks = 0;
  std::uint64_t timeouts = 0;
  std::uint64_t retries_exceeded = 0;
  std::uint64_t reorder_watermark = 0;
  std::uint64_t tail_probes = 0;
  std::uint64_t marked_packets = 0;
  std::uint64_t notifications_sent = 0;
  std::uint64_t notifications_handled = 0;
  std::uint64_t probes = 0;
  std::uint64_t probe_replies = 0;
  std::uint64_t planes_masked = 0;
  std::uint64_t trimmed = 0;
  std::uint64_t trim_naks = 0;
  std::uint64_t credits = 0;
  std::uint64_t credit_requests = 0;
  std::uint64_t closes = 0;
  std::uint64_t close_answers = 0;
  std::uint64_t unsent = 0;

  std::uint64_t packets_made() const {
    return data_packets + retransmissions + acknowledgements + notifications_sent + probes +
           probe_replies + credits + credit_requests + closes + close_answers - unsent;
  }

  /// Packets that arrived whole and were not used.
  std::uint64_t discards() const;
};

inline constexpr Counter<NicCounters> kNicCounters[] = {
    {&NicCounters::data_packets,
     {"tx_data_packets", "packets", "Sent for the first time"},
     &Totals::data_packets},
    {&NicCounters::retransmissions,
     {"tx_retransmits", "packets", "Sent again"},
     &Totals::retransmits},
    {&NicCounters::acknowledgements, {"tx_acks", "packets", "ACKs and NAKs sent"}},
    {&NicCounters::delivered_bytes,
     {"rx_delivered", "bytes", "Payload written to memory"},
     &Totals::delivered_bytes},
    {&NicCounters::write_requests, {"rx_write_requests", "messages", "RDMA writes received"}},
    {&NicCounters::out_of_order,
     {"rx_out_of_order", "packets", "Arrived ahead of an earlier one"},
     &Totals::out_of_order},
    {&NicCounters::out_of_sequence,
     {"out_of_sequence", "packets", "Discarded as early: in-order mode, or no room to hold them"},
     &Totals::discards},
    {&NicCounters::duplicates,
     {"duplicate_request", "packets", "Discarded as received before"},
     &Totals::discards},
    {&NicCounters::out_of_buffer,
     {"out_of_buffer", "packets", "Discarded for want of a receive request"},
     &Totals::discards},
    {&NicCounters::invalid,
     {"rx_invalid", "packets", "Discarded as too long, or for a missing or failed queue pair"},
     &Totals::discards},
    {&NicCounters::damaged_drops,
     {"rx_icrc_encapsulated", "packets", "Dropped for a bad CRC"},
     &Totals::drops},
    {&NicCounters::sequence_naks, {"packet_seq_err", "packets", "Sequence NAKs received"}},
    {&NicCounters::not_ready_naks,
     {"rnr_nak_retry_err", "packets", "Receiver-not-ready NAKs received"}},
    {&NicCounters::timeouts,
     {"local_ack_timeout_err", "events", "ACK timeouts"},
     &Totals::timeouts},
    {&NicCounters::retries_exceeded,
     {"req_transport_retries_exceeded", "events", "Queue pairs that ran out of retries"}},
    {&NicCounters::reorder_watermark,
     {"reorder_watermark", "bytes", "The most that the reorder buffer held"}},
    {&NicCounters::tail_probes,
     {"roce_adp_retrans", "packets", "Resent to draw an answer before a timeout"}},
    {&NicCounters::marked_packets,
     {"np_ecn_marked_roce_packets", "packets", "Data received with a congestion mark"}},
    {&NicCounters::notifications_sent, {"np_cnp_sent", "packets", "CNPs sent"}},
    {&NicCounters::notifications_handled, {"rp_cnp_handled", "packets", "CNPs received"}},
    {&NicCounters::probes, {"tx_probes", "packets", "Round-trip probes sent"}},
    {&NicCounters::probe_replies, {"tx_probe_replies", "packets", "Probes answered"}},
    {&NicCounters::planes_masked,
     {"planes_masked", "events", "Times that a connection gave a plane up"}},
    {&NicCounters::trimmed, {"rx_trimmed", "packets", "Arrived as a header alone"}},
    {&NicCounters::trim_naks, {"rx_trim_nacks", "packets", "NACKs received for trimmed packets"}},
    {&NicCounters::credits, {"tx_credits", "packets", "RCCC credits sent"}},
    {&NicCounters::credit_requests,
     {"tx_credit_requests", "packets", "RCCC requests sent apart from data"}},
    {&NicCounters::closes, {"tx_pdc_closes", "packets", "Sent to free a delivery context"}},
    {&NicCounters::close_answers, {"tx_pdc_close_acks", "packets", "Sent in answer to those"}},
    {&NicCounters::unsent,
     {"tx_unreadable", "packets", "Counted as sent, but their payload could not be read"}},
};

inline std::uint64_t NicCounters::discards() const {
  return add_to_totals({}, *this, kNicCounters).discards;
}

}  // namespace weft

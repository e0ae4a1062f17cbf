#pragma once

#include "weft/core/fifo.h"
#include "weft/nic/wqe/work_request.h"
#include "weft/transport/endpoint.h"

namespace weft {

/// A queue pair's send WQEs, cut into packets. A WQE stays until all of it is
/// acknowledged, because resending reads host memory again.
class SendQueue {
 public:
  SendQueue(std::uint32_t mtu, std::uint64_t first_sequence)
      : mtu_(mtu), posted_end_(first_sequence), fetched_end_(first_sequence) {}

  std::uint32_t size() const { return wqes_.size(); }
  std::uint64_t posted_end() const { return posted_end_; }

  /// While it is empty.
  void start_at(std::uint64_t sequence) { posted_end_ = fetched_end_ = sequence; }

  /// Returns the sequence number after the request's last packet.
  std::uint64_t post(const SendRequest& request);

  /// The NIC has read the WQEs up to that number, and may send them.
  void on_fetched(std::uint64_t end) { fetched_end_ = end; }
  bool has_packet(std::uint64_t sequence) const { return sequence < fetched_end_; }

  /// Fills in a packet's message fields, and returns where its payload is.
  Locator describe(std::uint64_t sequence, Packet& packet);

  /// What may be sent from `sequence` on.
  EndpointHost::Backlog backlog_from(std::uint64_t sequence) const;

  /// The message that describe() last used, and its first sequence number.
  const SendRequest& message() const { return wqes_[cursor_].request; }
  std::uint64_t message_start() const { return wqes_[cursor_].first; }

  /// The PSNs that its packet at `sequence` takes.
  std::uint32_t psns_at(std::uint64_t sequence) const {
    return message().reserves_psns ? static_cast<std::uint32_t>(wqes_[cursor_].end - sequence) : 1;
  }

  /// Removes the oldest request, if all its packets are before `sequence`.
  std::optional<SendRequest> retire_before(std::uint64_t sequence);

  /// The oldest request's id, and its bytes before `sequence`. The queue is not empty.
  std::pair<std::uint64_t, std::uint64_t> oldest_before(std::uint64_t sequence) const {
    const Wqe& oldest = wqes_.front();
    return {oldest.request.id, (sequence - oldest.first) * mtu_};
  }

 private:
  struct Wqe {
    SendRequest request;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::uint32_t receive_index = 0;
    std::uint32_t stream_offset = 0;
  };

  Fifo<Wqe> wqes_;
  std::uint32_t mtu_;
  std::uint32_t cursor_ = 0;  // where the last packet came from
  std::uint32_t receives_consumed_ = 0;
  std::uint32_t stream_posted_ = 0;
  std::uint64_t posted_end_;
  std::uint64_t fetched_end_;
};

}  // namespace weft

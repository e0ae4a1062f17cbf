#pragma once

#include <optional>

#include "weft/core/fifo.h"
#include "weft/transport/sequence.h"

namespace weft {

/// The responses that one end of a queue pair awaits or holds, oldest first. On the wire a response
/// has its request's PSNs. Inside the NIC the responses' packets are counted alone, without gaps.
class ResponseMap {
 public:
  struct Response {
    std::uint64_t psn = 0;    ///< of its request and its first packet
    std::uint64_t first = 0;  ///< in the count of responses' packets
    std::uint32_t packets = 0;
    std::uint32_t wqe = 0;  ///< at the requester

    std::uint64_t end() const { return first + packets; }
  };

  /// One packet of a response.
  struct Place {
    Response response;
    std::uint32_t index = 0;

    std::uint64_t psn() const { return response.psn + index; }
    std::uint64_t sequence() const { return response.first + index; }
  };

  std::uint32_t size() const { return responses_.size(); }
  const Response& oldest() const { return responses_.front(); }
  std::uint64_t end() const { return end_; }

  /// Those that have a packet at or after `sequence`.
  std::uint32_t count_from(std::uint64_t sequence) const {
    std::uint32_t count = size();
    while (count > 0 && responses_[size() - count].end() <= sequence) --count;
    return count;
  }

  void push(std::uint64_t psn, std::uint32_t packets, std::uint32_t wqe = 0) {
    responses_.push({psn, std::exchange(end_, end_ + packets), packets, wqe});
  }
  Response pop() { return responses_.pop(); }

  std::optional<Place> by_psn(std::uint32_t psn) const {
    return find([psn](const Response& response) { return wire_psn(psn - response.psn); });
  }
  std::optional<Place> by_sequence(std::uint64_t sequence) const {
    return find([sequence](const Response& response) { return sequence - response.first; });
  }

 private:
  // The newest first, because PSNs wrap.
  template <class IndexIn>
  std::optional<Place> find(IndexIn index_in) const {
    for (std::uint32_t place = size(); place-- > 0;) {
      const Response& response = responses_[place];
      if (const std::uint64_t index = index_in(response); index < response.packets)
        return Place{response, static_cast<std::uint32_t>(index)};
    }
    return std::nullopt;
  }

  Fifo<Response> responses_;
  std::uint64_t end_ = 0;
};

}  // namespace weft

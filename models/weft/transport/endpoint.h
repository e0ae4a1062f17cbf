#pragma once

#include <utility>
#include <vector>

#include "weft/transport/connection.h"
#include "weft/transport/reliable_sender.h"

namespace weft {

/// A queue pair, as its transport sees it.
class EndpointHost {
 public:
  /// The connection's way through one plane.
  struct Plane {
    std::uint16_t port;  ///< of the NIC
    Rate rate;
    std::uint32_t packet_bytes;  ///< of a full packet, without the gap
    double byte_window;          ///< congestion control's cwnd
  };

  /// What has been posted and never sent. The payload is exact while it is under 4 GiB.
  struct Backlog {
    std::uint64_t packets;
    std::uint32_t payload_bytes;
  };

  virtual unsigned planes() const = 0;
  virtual Plane plane(unsigned index) const = 0;
  virtual Backlog backlog() const = 0;

  /// Whether it has a packet to send, and room in its window.
  virtual bool can_send() const = 0;

  /// Sends a packet without payload, such as a Credit or a CreditRequest, past the scheduler.
  virtual void send_control(PacketPtr packet, unsigned lane, unsigned plane) const = 0;

  Connection connection;
  ReliableSender sender;

 protected:
  EndpointHost(const Connection& ends, RetryContext& retry, std::uint32_t first_psn,
               ReliableSender::Listener listener)
      : connection(ends), sender(retry, first_psn, std::move(listener)) {}
  ~EndpointHost() = default;
};

/// The CSIG tags that named one place.
struct TagTally {
  std::uint32_t locator = 0;
  std::uint64_t tags = 0;
  double sum = 0;  ///< of their values
};

/// A transport's state at one end of a connection. By itself it is a reliable connection (RC),
/// which acknowledges when it is asked to, and echoes marks.
class Endpoint {
 public:
  explicit Endpoint(EndpointHost& host) : host_(host) {}
  virtual ~Endpoint() = default;

  /// Whether a packet may go, now that congestion control allows it. If not, the NIC asks again
  /// after the next ACK or control packet, or when sender.wake() is called.
  virtual bool may_send(unsigned /*plane*/) { return true; }

  /// Whether it has the context and the key that it needs in order to send. If not, it calls
  /// sender.wake() once it may have.
  virtual bool is_ready() { return true; }

  /// Adds its headers to a data packet, before the packet's size is worked out.
  virtual void prepare(Packet& /*packet*/) {}

  /// The packet has its size and its PSN, and is about to leave.
  virtual void on_send(Packet& /*packet*/, unsigned /*plane*/) {}
  virtual void on_ack_event(const AckEvent& /*event*/) {}

  /// Takes a Credit or a CreditRequest, a Close or its answer.
  virtual void on_control(const Packet& /*packet*/, unsigned /*plane*/) {}

  /// Sees each data packet as it arrives, before its PSN is checked.
  virtual void on_data(const Packet& packet, unsigned /*plane*/) {
    if (packet.ecn == Ecn::Marked && host_.connection.echoes_marks && marks_ < 0xff) ++marks_;
  }

  /// Asked once for each packet that is accepted. `opens_gap` if it leaves a new gap in the PSNs.
  virtual bool wants_ack(const Packet& packet, bool /*opens_gap*/) { return packet.ack_request; }

  /// An early packet will be in the next selective ACK.
  virtual void on_early(const Packet& /*packet*/) {}
  virtual void on_placed(const Packet& /*packet*/) {}

  /// Adds its fields to an ACK or a NAK. `cause` is the packet that drew it, if one did.
  virtual void fill_ack(Packet& ack, const Packet* cause) {
    ack.marks = std::exchange(marks_, 0);
    if (cause == nullptr || !host_.connection.answers_each_packet) return;
    ack.has_answered = true;
    ack.answered = {cause->psn, 0};
    ack.marks = cause->ecn == Ecn::Marked ? 1 : 0;
  }

  virtual std::vector<TagTally> tags() const { return {}; }

 protected:
  EndpointHost& host_;

 private:
  std::uint8_t marks_ = 0;  // since the last ACK
};

}  // namespace weft

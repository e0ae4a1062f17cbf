#pragma once

#include "weft/core/fifo.h"
#include "weft/transport/transport.h"

namespace weft {

/// Both ends of Ultra Ethernet's receiver-credit congestion control (RCCC). A receiver gives its
/// link out in turn to the senders that ask, and with time to spare tops up those that do not.
class Rccc {
 public:
  /// One plane of one connection. Credit is counted in units of 256 bytes, and wraps.
  struct Account {
    EndpointHost* host;
    unsigned plane;
    std::uint32_t full_bytes;  ///< of a full packet, with its gap
    std::uint64_t window;      ///< in bytes, which is also what a sender starts with

    // Sending.
    std::uint64_t spent = 0;  ///< bytes
    std::uint64_t received = 0;
    std::uint64_t asked = 0;
    Time deadline = kNever;
    std::uint32_t silences = 0;

    // Receiving.
    std::uint32_t wanted = 0;
    std::uint32_t given = 0;
    std::uint64_t arrived = 0;  ///< bytes
    bool is_waiting = false;
    bool is_idle = false;

    bool has_credit() const { return spent < window + received * wire::kCreditUnit; }
  };

  explicit Rccc(const TransportContext& context);

  Account open(EndpointHost& host, unsigned plane) const;

  /// Whether the sender has credit. If not, it asks for more.
  bool allows(Account& account);

  /// Pays for a packet that has been stamped, and writes into it what the sender wants.
  void pay(Account& account, Packet& packet) const;
  static void on_credit(Account& account, const Packet& packet);

  /// Takes note of a request, or of data, trimmed or not.
  void on_demand(Account& account, const Packet& packet);

 private:
  struct Port {
    Fifo<Account*> waiting;
    Fifo<Account*> idle;
    Time free_at{0};
    bool is_due = false;
  };

  std::uint64_t target_of(const Account& account) const;
  void request(Account& account, bool again) const;
  void on_deadline(Account& account);
  void on_turn(std::uint16_t port);
  void send(const Account& account, Opcode opcode, std::uint64_t credit, bool again = false) const;

  TransportConfig config_;
  std::vector<Port> ports_;
  EventQueue<std::uint16_t> turns_;
  EventQueue<Account*> deadlines_;
};

}  // namespace weft

#pragma once

#include <map>

#include "weft/host/scale_up.h"
#include "weft/link/link_port.h"

namespace weft {

/// One GPU's end of a scale-up fabric, with a link to each of its switches.
///
/// Writes are cut into stores, and reads into loads. Those that wait for one peer are packed into a
/// frame for whichever link is free. Links retry and have credits, so no frame is lost, and the
/// receiver puts those of different links back in order. Every frame acknowledges those from its
/// peer.
class ScaleUpEndpoint final : public sc_core::sc_module, private PortOwner {
 public:
  /// `address` is the GPU's place in its server. Without a memory, no data moves.
  ScaleUpEndpoint(const sc_core::sc_module_name& name, Domain& domain, const ScaleUpConfig& config,
                  Address address, const std::vector<PortConfig>& links, Memory* memory,
                  DriverClient& client);

  std::size_t port_count() const { return ports_.size(); }
  LinkPort& port(std::size_t index) const { return *ports_[index]; }

  /// It uses the write's token, addresses, sizes and tag. A read fetches those bytes instead.
  void start(Address peer, const Driver::Write& write, bool is_read);

  std::uint64_t delivered_bytes() const { return delivered_bytes_; }

 private:
  enum class Kind : std::uint8_t { Store, Load, Response };
  struct Transfer : Driver::Write {
    Kind kind = Kind::Store;
    bool is_last = true;  // a read has a response for each of its pieces
  };
  /// The part of a transfer in one frame. A frame's payload is its pieces, each before its data.
  struct Piece {
    std::uint64_t address = 0;
    std::uint32_t bytes = 0;
    std::optional<std::uint32_t> tag;
    Kind kind = Kind::Store;
    bool is_last = false;
    std::uint32_t request_bytes = 0;
  };
  struct Peer {
    Address address = 0;
    Fifo<Transfer> transfers;                                  // what is left of each
    Fifo<std::uint64_t> reads;                                 // the tokens of those under way
    Fifo<std::pair<std::uint64_t, std::uint64_t>> unanswered;  // writes, by their last frames
    std::uint64_t sent = 0;
    std::uint64_t placed = 0;
    std::map<std::uint64_t, Payload> early;
    bool is_owed_answer = false;
    bool has_turn = false;
  };

  void on_arrival(LinkPort& port) override;
  void on_departure(LinkPort& port, const Departure& departure) override;

  Peer& peer_at(Address address);
  void offer_turn(Peer& peer);
  void send();
  void pack(Peer& peer, Packet& frame);
  void place(Peer& peer, const Payload& frame);

  ScaleUpConfig config_;
  Address address_;
  Memory* memory_;
  DriverClient& client_;
  std::vector<std::unique_ptr<LinkPort>> ports_;
  Fifo<LinkPort*> idle_;
  std::map<Address, Peer> peers_;
  Fifo<Peer*> turns_;
  Timer turn_;
  std::vector<std::uint8_t> contents_;  // of the frame that is being packed
  std::vector<std::uint8_t> data_;      // of the piece that is being placed
  std::uint64_t delivered_bytes_ = 0;
};

}  // namespace weft

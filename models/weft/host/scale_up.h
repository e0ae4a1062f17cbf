#pragma once

#include <map>

#include "weft/core/domain.h"
#include "weft/core/event_queue.h"
#include "weft/core/fifo.h"
#include "weft/host/driver.h"
#include "weft/host/host_config.h"
#include "weft/host/memory.h"

namespace weft {

/// Takes no time. Throws std::out_of_range if there is no such memory.
void access_as_gpu(Memory& memory, tlm::tlm_command command, std::uint64_t address,
                   std::span<std::uint8_t> data);

/// One GPU's links to the others of its server, through a switch that never blocks, or as a mesh.
/// Each direction carries one burst at a time. A sender serves its peers in turn, each within a
/// window, so GPUs that write to the same one share its links.
class ScaleUpPort {
 public:
  /// `number` differs among a server's ports. Without a memory, no data moves.
  ScaleUpPort(Domain& domain, const ScaleUpConfig& config, std::uint32_t number, Memory* memory,
              DriverClient& client);

  /// It uses the write's token, addresses, sizes and tag.
  void start(ScaleUpPort& peer, const Driver::Write& write);

  std::uint64_t delivered_bytes() const { return delivered_bytes_; }

 private:
  struct Burst {
    ScaleUpPort* sender = nullptr;
    std::uint64_t address = 0;
    std::uint32_t bytes = 0;
    std::optional<std::uint32_t> tag;
    std::optional<std::uint64_t> ends;  // the write with this token
    std::vector<std::uint8_t> data;
    std::uint32_t request_bytes = 0;
  };
  struct Receipt {
    std::uint32_t receiver = 0;
    std::uint32_t bytes = 0;
    std::optional<std::uint64_t> ends;
  };
  struct Peer {
    ScaleUpPort* port = nullptr;
    Fifo<Driver::Write> writes;  // what is left of each
    std::uint64_t in_flight = 0;
    bool has_turn = false;  // or in a mesh, its link is busy
  };

  Time time_for(std::uint32_t bytes) const;
  void offer_turn(Peer& peer);
  void send();
  void on_first_byte(Burst burst);
  void on_last_byte(Burst burst);
  void on_receipt(const Receipt& receipt);
  void access(tlm::tlm_command command, Burst& burst) const;

  ScaleUpConfig config_;
  std::uint32_t number_;
  Memory* memory_;
  DriverClient& client_;
  std::uint32_t burst_bytes_;
  std::uint64_t window_;
  std::map<std::uint32_t, Peer> peers_;
  Fifo<Peer*> turns_;
  Time sends_at_{0};
  Time receives_at_{0};
  Timer turn_;
  EventQueue<Burst> arriving_;
  EventQueue<Burst> landing_;
  EventQueue<Receipt> receipts_;
  EventQueue<Peer*> freed_links_;
  std::uint64_t delivered_bytes_ = 0;
};

}  // namespace weft

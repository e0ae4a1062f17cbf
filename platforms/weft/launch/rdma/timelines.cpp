#include "weft/launch/rdma/timelines.h"

#include "weft/nic/context/queue_pair.h"

namespace weft::launch {
namespace {

using results::Stage;

/// Packets that nothing acknowledges may be lost, and then stay.
constexpr std::size_t kMaxOnTheWire = 1U << 20;

// A receiver numbers unacknowledged packets anew.
std::uint32_t place_of(const Packet& packet) {
  return is_unanswered(packet.framing) ? packet.stream_offset : packet.psn;
}

}  // namespace

Timelines::Timelines(const plan::Scenario& scenario, std::uint32_t ranks)
    : post_time_(scenario.settings.host.post_time),
      pcie_latency_(scenario.settings.host.has_pcie() ? scenario.settings.host.pcie.latency : 0_ps),
      accounts_(ranks) {}

void Timelines::report(std::vector<results::Program>& programs) {
  on_the_wire_.clear();
  for (Card& card : cards_) {
    card.pairs_.clear();
    card.cqes_.clear();
  }
  for (std::size_t rank = 0; rank < programs.size(); ++rank) accounts_[rank].report(programs[rank]);
}

Timelines::RequestPtr Timelines::Card::send_of(std::uint32_t handle, std::uint32_t index) const {
  const auto pair = pairs_.find(handle);
  if (pair == pairs_.end() || index - pair->second.first >= pair->second.sends.size())
    return nullptr;
  return pair->second.sends[index - pair->second.first];
}

void Timelines::Card::on_post(const weft_doorbell& bell, Time now) {
  const auto found = pairs_.find(bell.handle);
  if (found == pairs_.end()) return;
  Pair& pair = found->second;
  if (bell.count - pair.first > WEFT_MOST_REQUESTS) return;  // the NIC fails the queue pair
  account_.on_doorbell(now);
  const bool is_alone = pair.sends.empty();
  while (pair.sends.size() < bell.count - pair.first) {
    const auto request =
        pair.sends.emplace_back(std::make_shared<Request>(account_, now - all_.post_time_));
    request->is_alone = is_alone && pair.sends.size() == 1;
    request->mark(Stage::Post, now);
  }
}

void Timelines::Card::on_doorbell(std::uint32_t handle, std::uint32_t count) {
  const auto pair = pairs_.find(handle);
  for (; pair != pairs_.end() && pair->second.rung != count; ++pair->second.rung) {
    if (const RequestPtr request = send_of(handle, pair->second.rung))
      request->mark(Stage::Doorbell, domain_.now());
  }
}

void Timelines::Card::on_wqe(std::uint32_t handle, std::uint32_t index, const Wqe& wqe,
                             bool was_pushed) {
  const RequestPtr request = send_of(handle, index);
  if (!request) return;
  request->opcode = wqe.head.opcode;
  request->flags = wqe.head.flags;
  request->size = wqe.bytes;
  request->was_pushed = was_pushed;
  request->mark(Stage::WqeFetch, domain_.now());
}

void Timelines::Card::on_read(std::uint32_t handle, std::uint32_t index, const QueuePair& pair,
                              const Packet& packet, bool has_ended) {
  const RequestPtr request = send_of(handle, index);
  if (!request || packet.resent) return;
  if (packet.starts_message())
    request->mark(has_ended ? Stage::PayloadFetch : Stage::Scheduling, domain_.now());
  if (!has_ended || !packet.ends_message() || wants_response(packet.opcode)) return;
  if (packet.framing == Framing::Aggregation) {
    request->is_reduced = true;
    pairs_[handle].receives[index] = request;
    return;
  }
  if (all_.on_the_wire_.size() == kMaxOnTheWire) all_.on_the_wire_.clear();
  const Address plane = packet.source - pair.connection.local;
  all_.on_the_wire_[{pair.connection.local, packet.destination - plane, packet.queue_pair,
                     place_of(packet)}] = request;
}

void Timelines::Card::on_write(std::uint32_t handle, const QueuePair& pair, const Packet& packet,
                               bool has_ended) {
  const auto own = pairs_.find(handle);
  if (own == pairs_.end()) return;
  RequestPtr request;
  if (is_response(packet.opcode)) {
    request = send_of(handle, packet.remote_key);
  } else if (packet.framing == Framing::Aggregation) {
    const auto found = own->second.receives.find(packet.receive_index);
    if (found != own->second.receives.end()) request = found->second;
  } else {
    const auto found =
        all_.on_the_wire_.find({packet.source - pair.plane_of(packet), pair.connection.local,
                                packet.queue_pair, place_of(packet)});
    if (found == all_.on_the_wire_.end()) return;
    request = found->second;
    if (has_ended) all_.on_the_wire_.erase(found);
    if (ReceiveQueue::consumes_wqe(packet)) own->second.receives[packet.receive_index] = request;
  }
  // A posted write ends as it leaves the NIC.
  if (request)
    request->mark(has_ended ? Stage::Placement : Stage::Wire,
                  domain_.now() + (has_ended ? all_.pcie_latency_ : 0_ps));
}

// A message that takes a receive request is known to have arrived by the receiver's CQE, and any
// other by its own.
void Timelines::Card::on_end(const Ending& ending) {
  const auto found = pairs_.find(ending.handle);
  if (found == pairs_.end()) return;
  Pair& pair = found->second;
  const bool is_good = ending.cqe.status == WEFT_STATUS_OK;
  if (!is_good && ending.cqe.status != WEFT_STATUS_FLUSHED) account_.on_error();
  RequestPtr request;
  if (ending.cqe.opcode >= WEFT_OPCODE_RECEIVED) {
    if (auto receive = pair.receives.extract(ending.index)) request = std::move(receive.mapped());
  } else if (!pair.sends.empty()) {
    request = std::move(pair.sends.front());
    pair.sends.pop_front();
    ++pair.first;
    if (is_good) account_.on_success(*request, domain_.now());
    if (request->is_received() || !ending.entry) return;
    request->mark(Stage::Ack, domain_.now());
  }
  if (request && is_good && ending.entry) cqes_[ending.cq][*ending.entry] = std::move(request);
}

void Timelines::Card::on_cqe(std::uint32_t cq, std::uint32_t entry) {
  const auto queue = cqes_.find(cq);
  if (queue == cqes_.end()) return;
  const auto found = queue->second.find(entry);
  if (found != queue->second.end())
    found->second->mark(Stage::Cqe, domain_.now() + all_.pcie_latency_);
}

void Timelines::Card::on_taken(std::uint32_t cq, std::uint32_t count) {
  auto& entries = cqes_[cq];
  for (; !entries.empty() && entries.begin()->first < count; entries.erase(entries.begin()))
    entries.begin()->second->mark(Stage::Poll, domain_.kernel().now());
}

}  // namespace weft::launch

#include "weft/transport/uet/rccc.h"

namespace weft {
namespace {

constexpr std::uint32_t kUnit = wire::kCreditUnit;

std::int32_t excess(std::uint64_t count, std::uint64_t other) {
  return static_cast<std::int32_t>(count - other);
}

}  // namespace

Rccc::Rccc(const TransportContext& context)
    : config_(context.config),
      ports_(context.ports),
      turns_(context.calendar, Phase::Timeout, [this](std::uint16_t port) { on_turn(port); }),
      deadlines_(context.calendar, Phase::Timeout,
                 [this](Account* account) { on_deadline(*account); }) {}

Rccc::Account Rccc::open(EndpointHost& host, unsigned plane) const {
  const EndpointHost::Plane way = host.plane(plane);
  const auto in_flight = static_cast<double>(way.rate.bytes_in(host.connection.round_trip));
  const auto window = static_cast<std::uint64_t>(config_.congestion.rccc.window * in_flight);
  return {&host, plane, way.packet_bytes + wire::kEthernetGap,
          std::max<std::uint64_t>(window, way.packet_bytes)};
}

std::uint64_t Rccc::target_of(const Account& account) const {
  const EndpointHost& host = *account.host;
  const std::uint64_t full = account.full_bytes;
  const auto [packets, payload] = host.backlog();
  const std::uint64_t unsent =
      packets * config_.mtu >= 4_GiB ? account.window : payload + packets * (full - config_.mtu);
  const auto window = static_cast<std::uint64_t>(
      std::min(host.plane(account.plane).byte_window + static_cast<double>(full),
               static_cast<double>(account.window)));
  const std::uint64_t wanted =
      account.spent + std::min(unsent + host.sender.board()->lost() * full, window);
  return ceil_div(wanted - std::min(wanted, account.window), kUnit);
}

bool Rccc::allows(Account& account) {
  if (account.has_credit()) return true;
  if (account.received >= account.asked) request(account, false);
  if (account.deadline == kNever) {
    const RtoSchedule rto{config_.retry.timeout, RtoSchedule::Kind::Exponential};
    deadlines_.add(account.deadline = deadlines_.now() + rto.after(account.silences), &account);
  }
  return false;
}

void Rccc::pay(Account& account, Packet& packet) const {
  account.spent += packet.wire_bytes + wire::kEthernetGap;
  account.asked = std::max(account.asked, target_of(account));
  packet.credit = static_cast<std::uint32_t>(account.asked);
}

void Rccc::request(Account& account, bool again) const {
  account.asked = std::max({account.asked, target_of(account), account.received + 1});
  send(account, Opcode::CreditRequest, account.asked, again);
}

// A request or the last credit may have been lost.
void Rccc::on_deadline(Account& account) {
  account.deadline = kNever;
  if (account.has_credit() || !account.host->can_send()) return;
  if (account.silences++ > config_.retry.retries)
    return account.host->sender.fail(Failure::RetriesExceeded);
  if (account.silences > 1) request(account, true);
  allows(account);
}

void Rccc::on_credit(Account& account, const Packet& packet) {
  account.received += std::max(excess(packet.credit, account.received), 0);
  account.silences = 0;
}

void Rccc::on_demand(Account& account, const Packet& packet) {
  if (excess(packet.credit, account.wanted) > 0) account.wanted = packet.credit;
  if (carries_data(packet.opcode)) {
    account.arrived +=
        account.full_bytes - config_.mtu + packet.payload_bytes + packet.withheld_bytes;
  } else if (packet.resent) {
    send(account, Opcode::Credit, account.given);
  }
  const std::uint16_t index = account.host->plane(account.plane).port;
  Port& port = ports_[index];
  if (excess(account.wanted, account.given) > 0 && !std::exchange(account.is_waiting, true))
    port.waiting.push(&account);
  if (!std::exchange(account.is_idle, true)) port.idle.push(&account);
  if (!std::exchange(port.is_due, true)) turns_.add(std::max(port.free_at, turns_.now()), index);
}

void Rccc::on_turn(std::uint16_t index) {
  const RcccConfig& config = config_.congestion.rccc;
  Port& port = ports_[index];
  while (!port.waiting.empty() || !port.idle.empty()) {
    const bool was_asked = !port.waiting.empty();
    Fifo<Account*>& queue = was_asked ? port.waiting : port.idle;
    Account& account = *queue.pop();
    // Giving back what has arrived restores the credit that the sender started with.
    const std::int32_t owed =
        excess(was_asked ? account.wanted : account.arrived / kUnit, account.given);
    const auto quantum =
        static_cast<std::int32_t>(ceil_div(config.quantum * account.full_bytes, kUnit));
    if (owed > quantum) {
      queue.push(&account);
    } else {
      (was_asked ? account.is_waiting : account.is_idle) = false;
    }
    if (owed < (was_asked ? 1 : quantum)) continue;
    account.given += std::min(owed, quantum);
    send(account, Opcode::Credit, account.given);
    const Rate rate = account.host->plane(account.plane).rate;
    const Time on_wire = rate.time_for(std::uint64_t{kUnit} * std::min(owed, quantum));
    port.free_at = turns_.now() + Time(static_cast<std::int64_t>(to_ps(on_wire) / config.rate));
    return turns_.add(port.free_at, index);
  }
  port.is_due = false;
}

void Rccc::send(const Account& account, Opcode opcode, std::uint64_t credit, bool again) const {
  PacketPtr packet = make_packet();
  packet->opcode = opcode;
  packet->resent = again;
  packet->credit = static_cast<std::uint32_t>(credit);
  account.host->send_control(std::move(packet), config_.control_lane, account.plane);
}

}  // namespace weft

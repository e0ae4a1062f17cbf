#include "weft/report/capture.h"

#include <fmt/format.h>
#include <pcap/pcap.h>

#include <cstring>

#include "weft/core/text.h"
#include "weft/plan/network/wire_bytes.h"

namespace weft::report {
namespace {

using topology::End;
using topology::NodeKind;

constexpr int kLongestFrame = 65535;
constexpr std::uint64_t kFileHeaderBytes = 24;
constexpr std::uint64_t kRecordHeaderBytes = 16;

Bytes in_erf(const Bytes& frame, bool outgoing, Time time) {
  constexpr unsigned kInfiniBand = 21, kVaryingLength = 4, kHeaderBytes = 16;
  Bytes record;
  ByteWriter out(record);
  out.little<8>(static_cast<std::uint64_t>((Uint128(time.count()) << 32) / kPicosPerSecond));
  out.big<1>(kInfiniBand).big<1>(kVaryingLength | (outgoing ? 0 : 1));
  out.big<2>(kHeaderBytes + frame.size()).zeros(2).big<2>(frame.size()).append(frame);
  return record;
}

std::optional<End> find_chip(const topology::Graph& graph, std::string_view name) {
  for (std::uint32_t index = 0; index < graph.hosts.size(); ++index) {
    if (equal_ignoring_case(name, graph.hosts[index].name) || name == std::to_string(index))
      return End{NodeKind::Host, index};
  }
  for (std::uint32_t index = 0; index < graph.switches.size(); ++index) {
    if (equal_ignoring_case(name, graph.switches[index].name)) return End{NodeKind::Switch, index};
  }
  return std::nullopt;
}

}  // namespace

Capture::Capture(const std::string& path, const plan::Scenario& scenario, const End& port,
                 std::uint64_t max_bytes)
    : path_(path),
      protocol_(scenario.protocol()),
      latency_(scenario.latency_of(scenario.graph.cable_at(port))),
      hops_{plan::mac_addresses(scenario.graph, scenario.graph.peer(port)),
            plan::mac_addresses(scenario.graph, port)},
      room_(max_bytes - std::min(max_bytes, kFileHeaderBytes)),
      file_(nullptr, pcap_dump_close) {
  plan::require_wire_bytes(scenario, scenario.graph.cable_at(port));
  const std::unique_ptr<pcap_t, void (*)(pcap_t*)> format(
      pcap_open_dead_with_tstamp_precision(
          wire::format(protocol_).has_mac_addresses ? DLT_EN10MB : DLT_ERF, kLongestFrame,
          PCAP_TSTAMP_PRECISION_NANO),
      pcap_close);
  // To libpcap, "-" would be the standard output, which has the results.
  if (format) file_.reset(pcap_dump_open(format.get(), path == "-" ? "./-" : path.c_str()));
  if (!file_) fail();
}

void Capture::add(bool outgoing, const Frame& frame, LinkPhase phase, Time first_byte, Time now) {
  write_before(now);
  const bool is_damaged = frame.packet ? frame.packet->damaged : frame.pause.damaged;
  if (cut_off_ || phase == LinkPhase::Credits || phase == LinkPhase::Signal ||
      (is_damaged && !outgoing))
    return;
  const Time time = outgoing ? first_byte - latency_ : first_byte;
  const MacAddresses& hop = hops_[outgoing ? 1 : 0];
  keep(frame.packet ? encode(protocol_, *frame.packet, hop) : encode(frame.pause, hop), outgoing,
       time);
}

void Capture::add_bytes(std::span<const std::uint8_t> frame, Time time) {
  write_before(time);
  if (!cut_off_) keep({frame.begin(), frame.end()}, true, time);
}

void Capture::keep(Bytes bytes, bool outgoing, Time time) {
  unwritten_.emplace(std::pair(time, outgoing), wire::format(protocol_).has_mac_addresses
                                                    ? std::move(bytes)
                                                    : in_erf(bytes, outgoing, time));
}

void Capture::write_before(Time time) {
  while (!cut_off_ && !unwritten_.empty() && unwritten_.begin()->first.first < time) {
    const auto record = unwritten_.extract(unwritten_.begin());
    const Bytes& bytes = record.mapped();
    if (kRecordHeaderBytes + bytes.size() > room_) {
      cut_off_ = record.key().first;
      return;
    }
    room_ -= kRecordHeaderBytes + bytes.size();
    const std::int64_t nanoseconds = record.key().first / 1_ns;
    const auto length = static_cast<bpf_u_int32>(bytes.size());
    const pcap_pkthdr header{
        {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000}, length, length};
    pcap_dump(reinterpret_cast<u_char*>(file_.get()), &header, bytes.data());
  }
}

void Capture::close() {
  write_before(kNever);
  if (pcap_dump_flush(file_.get()) != 0 || std::ferror(pcap_dump_file(file_.get())) != 0) fail();
  file_.reset();
}

void Capture::fail() const {
  throw ConfigError(fmt::format("cannot write {}: {}", printable(path_), std::strerror(errno)));
}

End find_port(const topology::Graph& graph, std::string_view text) {
  const std::size_t mark =
      find_chip(graph, trim(text)) ? std::string_view::npos : text.find_last_of(":,");
  const std::string_view name = trim(text.substr(0, mark));
  const std::optional<End> chip = find_chip(graph, name);
  if (!chip) {
    throw ConfigError(
        fmt::format("no chip is named {}; give one such as {}, CHIP:PORT, or CHIP,CHIP",
                    quote(name), graph.node(graph.cables.back().b).name));
  }
  const std::string_view rest = mark == std::string_view::npos ? "" : trim(text.substr(mark + 1));
  const std::optional<End> peer = find_chip(graph, rest);
  for (End end = *chip; end.port < graph.node(end).ports.size(); ++end.port) {
    if (mark == std::string_view::npos) return end;
    const End& far = graph.peer(end);
    if (text[mark] == ':' ? rest == std::to_string(graph.node(end).ports[end.port].label)
                          : peer && far.kind == peer->kind && far.node == peer->node) {
      return end;
    }
  }
  throw ConfigError(fmt::format("{} names no cable of {}", quote(text), graph.node(*chip).name));
}

}  // namespace weft::report

#pragma once

#include <map>
#include <memory>

#include "weft/link/flow_control/pause_encoding.h"
#include "weft/plan/scenario.h"

struct pcap_dumper;

namespace weft::report {

/// Writes the frames that one port sends and receives as a pcap file, with nanosecond times.
/// Credit updates are left out, as ibdump leaves them. Everything here throws ConfigError.
class Capture {
 public:
  /// Stops before the file would pass `max_bytes`.
  Capture(const std::string& path, const plan::Scenario& scenario, const topology::End& port,
          std::uint64_t max_bytes);

  /// `first_byte` is the time at the frame's receiver. No later call is for a time before `now`.
  void add(bool outgoing, const Frame& frame, LinkPhase phase, Time first_byte, Time now);

  /// In place of add(): a frame as it is, whatever is wrong with it. Calls are in order of time.
  void add_bytes(std::span<const std::uint8_t> frame, Time time);
  void close();

  /// The time of the first frame that did not fit.
  std::optional<Time> cut_off() const { return cut_off_; }

 private:
  void keep(Bytes bytes, bool outgoing, Time time);
  void write_before(Time time);
  [[noreturn]] void fail() const;

  std::string path_;
  Protocol protocol_;
  Time latency_;
  std::array<MacAddresses, 2> hops_;  // incoming, and outgoing
  std::uint64_t room_;
  std::optional<Time> cut_off_;
  std::multimap<std::pair<Time, bool>, Bytes> unwritten_;
  std::unique_ptr<pcap_dumper, void (*)(pcap_dumper*)> file_;
};

/// The port that "3", "leaf0", "leaf0:9" or "leaf0,spine1" names: a host by its number, a chip's
/// first port, a port by its label, or the first chip's end of a cable.
topology::End find_port(const topology::Graph& graph, std::string_view text);

}  // namespace weft::report

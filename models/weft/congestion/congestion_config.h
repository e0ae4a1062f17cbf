#pragma once

#include <string>

#include "weft/core/parameters.h"
#include "weft/core/registry.h"

namespace weft {

struct DcqcnConfig {
  enum class Form : std::uint8_t { Nic, Paper };

  Form form = Form::Nic;
  double gain = 1.0 / 256;
  Time alpha_period = 55_us;
  Time cut_period = 4_us;
  Time rate_period = 55_us;
  std::uint64_t byte_period = 10'000'000;
  std::uint32_t fast_steps = 5;
  Rate additive_step{40'000'000};
  Rate hyper_step{200'000'000};
  Rate least_rate{1'000'000};

  void declare(Parameters& parameters);
};

struct FecnConfig {
  std::uint32_t increase = 1;
  std::uint32_t limit = 127;
  double step = 1.0 / 16;
  Time timer = 10_us;

  void declare(Parameters& parameters);
};

struct TelemetryConfig {
  Time target = 13_us;
  double gain = 0.5;
  double largest_increase = 1.06;
  double step = 1.0 / 128;
  bool distance_aware = true;
  Time local_round_trip = 10_us;
  std::uint32_t lost_probes = 3;

  void declare(Parameters& parameters);
};

struct TcpConfig {
  std::uint32_t initial_window = 10;
  double dctcp_gain = 1.0 / 16;

  void declare(Parameters& parameters);
};

struct NsccConfig {
  enum class Delay : std::uint8_t { RoundTrip, Tag };

  Time round_trip = 6_us;  ///< config_rtt
  Time target = 4500_ns;
  double window = 1.5;  ///< in bandwidth-delay products
  double gamma = 0.8;
  std::uint32_t gate = 3;
  Delay delay = Delay::RoundTrip;
  bool expects_trims = true;
  bool adapts_to_last_hop = false;  ///< beside RCCC

  void declare(Parameters& parameters);
};

struct RcccConfig {
  std::uint32_t quantum = 4;  ///< in packets
  double rate = 1;
  double window = 1.5;

  void declare(Parameters& parameters);
};

struct CongestionConfig {
  static constexpr Range<Time> kPeriod{100_ns, 1000_ms};  // of any timer

  std::string scheme = "none";
  Time notification_gap = 4_us;
  DcqcnConfig dcqcn;
  FecnConfig fecn;
  TelemetryConfig telemetry;
  TcpConfig tcp;
  NsccConfig nscc;
  RcccConfig rccc;
  OwnSettings own;

  void declare(Parameters& parameters);
};

}  // namespace weft

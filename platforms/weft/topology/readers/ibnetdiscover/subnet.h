#pragma once

#include <map>
#include <unordered_map>

#include "weft/topology/readers/readers.h"

namespace weft::topology {

enum class DeviceKind : std::uint8_t { Switch, Adapter, Router };

/// What one line of ibnetdiscover output says of a port.
struct ListedPort {
  std::uint32_t peer = 0;
  std::uint16_t peer_port = 0;
  std::optional<Rate> rate;
  std::size_t line = 0;
};

struct Device {
  std::string id;
  std::string description;
  DeviceKind kind = DeviceKind::Adapter;
  std::size_t line = 0;  ///< where it is defined, or 0 if only its peers mention it
  std::map<std::uint16_t, ListedPort> ports;

  /// A switch's SHARP engine, which shows as an adapter.
  bool is_aggregation_node() const;
  std::string label() const;  ///< for messages
};

/// An InfiniBand subnet as either layout of ibnetdiscover lists it.
struct Subnet {
  std::vector<Device> devices;
  std::vector<std::uint32_t> defined;  ///< in the file's order
  std::unordered_map<std::string, std::uint32_t> device_of_key;
  std::size_t listed_ports = 0;
  std::vector<std::string> warnings;

  /// Finds or adds a device. Keys ignore case.
  std::uint32_t mention(std::string_view key, std::string_view id, const LineReader& line);
  void define(std::uint32_t device, const LineReader& line);
  void add_port(std::uint32_t device, std::uint16_t port, const ListedPort& listed,
                const LineReader& line);
};

std::optional<DeviceKind> device_kind(std::string_view word);
std::uint16_t port_number(const LineReader& line, std::string_view word);

/// The data rate of a speed such as "4xNDR"; nothing for "4x???".
std::optional<Rate> link_rate(const LineReader& line, std::string_view speed);

/// With each run of blanks made one space.
std::string tidy_description(std::string_view text);

/// Skips what gets captured along with the output: the tool's own warnings and, before the first
/// node, a title or a shell prompt.
class NoiseFilter {
 public:
  explicit NoiseFilter(Subnet& subnet) : subnet_(subnet) {}

  /// Takes a line that is not part of the layout, and fails unless it is noise.
  void skip(const LineReader& line, std::string_view expected);

 private:
  Subnet& subnet_;
  bool saw_tool_warning_ = false;
  bool saw_preamble_ = false;
};

/// Checks that both ends of every cable agree, and gives both of them its rate.
void reconcile(Subnet& subnet, const TextFile& file);

/// Reconciles the subnet first.
Reading to_reading(Subnet& subnet, const TextFile& file);

}  // namespace weft::topology

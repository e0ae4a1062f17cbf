#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/ibnetdiscover/subnet.h"

namespace weft::topology {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

/// Takes a node or port line apart from left to right.
class Fields {
 public:
  explicit Fields(const LineReader& line) : line_(line), rest_(line.line()) {}

  std::string_view word() { return take(std::min(rest_.find_first_of(" \t\""), rest_.size())); }

  std::string_view enclosed(char open, char close, std::string_view what) {
    const std::size_t last = rest_.starts_with(open) ? rest_.find(close, 1) : kAbsent;
    if (last == kAbsent) {
      line_.fail(rest_.empty() || rest_[0] == open
                     ? fmt::format("the line stops short of {}; is the file cut off?", what)
                     : fmt::format("expected {}, but found {}", what, quote(rest_)));
    }
    return trim(take(last + 1).substr(1, last - 1));
  }

  /// "[3]", and any "[ext 3]" or "(guid)" after it.
  std::uint16_t port(std::string_view what) {
    const std::uint16_t number = port_number(line_, enclosed('[', ']', what));
    if (rest_.starts_with('[')) enclosed('[', ']', "the end of the external port number");
    if (rest_.starts_with('(')) enclosed('(', ')', "the end of the port's GUID");
    return number;
  }

  /// The quoted text after the '#'. It may hold quotes itself.
  std::string description() {
    const std::size_t first = rest_.find('"');
    if (first == kAbsent) return {};
    const std::size_t second = rest_.find('"', first + 1);
    if (second == kAbsent) return {};
    const std::size_t last = rest_.rfind('"', rest_.find('#', second));
    return tidy_description(take(last + 1).substr(first + 1, last - first - 1));
  }

  /// The first word like "4xNDR" that is left.
  std::optional<std::string_view> speed() {
    while (!rest_.empty()) {
      std::string_view next = take(std::min(rest_.find_first_of(" \t"), rest_.size()));
      if (next.starts_with('#')) next.remove_prefix(1);
      const std::size_t digits = next.find_first_not_of("0123456789");
      if (digits == 0 || digits == kAbsent || next[0] == '0') continue;
      if (next[digits] == 'x' || next[digits] == 'X') return next;
    }
    return std::nullopt;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return taken;
  }

  const LineReader& line_;
  std::string_view rest_;
};

bool is_attribute(std::string_view line) {
  const std::size_t equals = line.find('=');
  return equals != kAbsent && trim(line.substr(0, equals)).find_first_of(" \t") == kAbsent;
}

class RecordReader {
 public:
  explicit RecordReader(const TextFile& file) : file_(file), lines_(file) {}

  Reading read() {
    NoiseFilter noise(subnet_);
    bool awaits_node = false;
    while (lines_.next_entry()) {
      const std::string_view first = lines_.words()[0];
      if (is_any_of(first, {"chassis", "non-chassis", "hostname:"})) continue;  // a heading
      if (first.starts_with('[') && !subnet_.defined.empty()) {
        read_port();
      } else if (const auto kind = device_kind(first)) {
        read_node(*kind);
        awaits_node = false;
      } else if (is_attribute(lines_.line())) {
        awaits_node = true;
      } else {
        noise.skip(lines_, "a node, a port or a key=value line");
      }
    }
    if (awaits_node) lines_.fail("the file ends in a record that has no node line; is it cut off?");
    require_whole_last_line();
    return to_reading(subnet_, file_);
  }

 private:
  void read_node(DeviceKind kind) {
    Fields fields(lines_);
    fields.word();
    const std::string_view ports = fields.word();
    const std::string_view id = fields.enclosed('"', '"', "the node's id in quotes");
    port_count_ = port_number(lines_, ports);
    const std::uint32_t index = subnet_.mention(id, id, lines_);
    Device& device = subnet_.devices[index];
    if (device.line != 0) lines_.fail("{} was already defined on line {}", quote(id), device.line);
    device.kind = kind;
    if (std::string text = fields.description(); !text.empty())
      device.description = std::move(text);
    subnet_.define(index, lines_);
  }

  void read_port() {
    Fields fields(lines_);
    const std::uint16_t port = fields.port("the port in brackets");
    if (port > port_count_)
      lines_.fail("port {} is out of range: the node has {}", port, port_count_);
    const std::string_view peer_id = fields.enclosed('"', '"', "the peer's id in quotes");
    latest_ = {.peer = subnet_.mention(peer_id, peer_id, lines_),
               .peer_port = fields.port("the peer's port in brackets"),
               .line = lines_.number()};
    std::string text = fields.description();
    Device& peer = subnet_.devices[latest_.peer];
    if (peer.description.empty()) peer.description = std::move(text);
    if (const auto speed = fields.speed()) {
      latest_.rate = link_rate(lines_, *speed);
      last_line_with_speed_ = lines_.number();
    }
    subnet_.add_port(subnet_.defined.back(), port, latest_, lines_);
  }

  /// Speeds are optional, so a line that was cut short shows only if the other end has a speed.
  void require_whole_last_line() const {
    if (latest_.line != lines_.number() || latest_.line == last_line_with_speed_) return;
    const auto& far_ports = subnet_.devices[latest_.peer].ports;
    const auto far = far_ports.find(latest_.peer_port);
    if (far != far_ports.end() && far->second.rate)
      lines_.fail("the line stops short of the link's speed; is the file cut off?");
  }

  const TextFile& file_;
  LineReader lines_;
  Subnet subnet_;
  std::uint16_t port_count_ = 0;
  ListedPort latest_;
  std::size_t last_line_with_speed_ = 0;
};

}  // namespace

Reading read_ibnetdiscover_records(const TextFile& file) { return RecordReader(file).read(); }

}  // namespace weft::topology

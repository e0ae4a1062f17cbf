#include <fmt/format.h>

#include "weft/core/text.h"
#include "weft/input/words.h"
#include "weft/topology/readers/formats.h"
#include "weft/topology/readers/ibnetdiscover/subnet.h"

// A line of `ibnetdiscover --ports` is
//   TYPE LID PORT GUID WIDTH GENERATION - TYPE LID PORT GUID ( 'description' - 'description' )
// or, for a port with no cable,
//   TYPE LID PORT GUID WIDTH GENERATION 'description'
namespace weft::topology {
namespace {

constexpr std::size_t kNoField = std::string_view::npos;
constexpr std::size_t kWidthWord = 4;
constexpr std::size_t kDashWord = 6;
constexpr std::size_t kPeerWord = 7;
constexpr std::size_t kDescriptionsWord = 11;

struct DevicePort {
  std::uint32_t device = 0;
  std::uint16_t port = 0;
};

std::uint64_t parse_guid(const LineReader& line, std::string_view word) {
  const std::string_view digits = word.substr(equal_ignoring_case(word.substr(0, 2), "0x") ? 2 : 0);
  const auto guid = to_integer<std::uint64_t>(digits, 16);
  if (!guid) line.fail("{} is not a GUID", quote(word));
  return *guid;
}

/// Reads TYPE LID PORT GUID.
DevicePort read_end(Subnet& subnet, const LineReader& line, std::span<const std::string_view> words,
                    const std::string& description) {
  const auto kind = device_kind(words[0]);
  if (!kind) line.fail("{} is not SW, CA or RT", quote(words[0]));
  const std::uint16_t port = port_number(line, words[2]);
  const std::uint64_t guid = parse_guid(line, words[3]);
  // The layout gives no node GUIDs, but the ports of one adapter have consecutive ones.
  const std::string key = *kind == DeviceKind::Switch
                              ? fmt::format("{:x}", guid)
                              : fmt::format("{:x} {}", guid - port, description);
  const std::uint32_t index = subnet.mention(key, fmt::format("0x{:016x}", guid), line);
  subnet.devices[index].kind = *kind;
  subnet.devices[index].description = description;
  return {index, port};
}

/// The text from the first quote to the last one that comes before any comment.
std::optional<std::string> quoted_part(std::string_view text, char closer) {
  const std::size_t first = text.find('\'');
  for (std::size_t last = first; last != kNoField;) {
    last = text.find('\'', last + 1);
    if (last == kNoField) break;
    std::string_view rest = trim(text.substr(last + 1));
    if (closer != '\0' && !rest.starts_with(closer)) continue;
    if (closer != '\0') rest = trim(rest.substr(1));
    if (rest.empty() || rest[0] == '#')
      return std::string(text.substr(first + 1, last - first - 1));
  }
  return std::nullopt;
}

void read_line(Subnet& subnet, const LineReader& line) {
  const std::vector<std::string_view> words = line.words();
  const bool has_cable = words.size() > kDashWord && words[kDashWord] == "-";
  const auto quoted = quoted_part(line.line(), has_cable ? ')' : '\0');
  const std::string text = tidy_description(quoted.value_or(""));
  constexpr std::string_view kBetween = "' - '";
  const std::size_t between = has_cable ? text.find(kBetween) : text.size();
  if (!quoted || between == kNoField ||
      words.size() <= (has_cable ? kDescriptionsWord : kWidthWord)) {
    line.fail("the line does not end with its descriptions in quotes; is the file cut off?");
  }
  const DevicePort own = read_end(subnet, line, words, tidy_description(text.substr(0, between)));
  if (subnet.devices[own.device].line == 0) subnet.define(own.device, line);
  if (!has_cable) return;
  const DevicePort peer = read_end(subnet, line, std::span(words).subspan(kPeerWord),
                                   tidy_description(text.substr(between + kBetween.size())));
  const auto rate = link_rate(line, fmt::format("{}{}", words[kWidthWord], words[kWidthWord + 1]));
  subnet.add_port(own.device, own.port, {peer.device, peer.port, rate, line.number()}, line);
}

/// An excerpt may lack a switch's own lines. Each line describes both ends of its cable, so the
/// cables to that switch are still known.
void adopt_unlisted_switches(Subnet& subnet, const TextFile& file) {
  const std::vector<std::uint32_t> listed = subnet.defined;
  std::vector<bool> adopted(subnet.devices.size());
  for (const std::uint32_t index : listed) {
    for (const auto& [port, listed] : subnet.devices[index].ports) {
      Device& peer = subnet.devices[listed.peer];
      if (peer.line == 0 && peer.kind == DeviceKind::Switch) {
        adopted[listed.peer] = true;
        peer.line = listed.line;
        subnet.defined.push_back(listed.peer);
        subnet.warnings.push_back(message_at(file.at(listed.line),
                                             "switch {} has no lines of its own, so it has only "
                                             "the cables that others list; is the file cut off?",
                                             peer.label()));
      }
      if (!adopted[listed.peer]) continue;
      peer.ports.emplace(listed.peer_port, ListedPort{index, port, listed.rate, listed.line});
    }
  }
}

}  // namespace

Reading read_ibnetdiscover_ports(const TextFile& file) {
  Subnet subnet;
  NoiseFilter noise(subnet);
  LineReader lines(file);
  while (lines.next_entry()) {
    if (device_kind(lines.words()[0])) {
      read_line(subnet, lines);
    } else {
      noise.skip(lines, "a port that starts with SW, CA or RT");
    }
  }
  adopt_unlisted_switches(subnet, file);
  return to_reading(subnet, file);
}

}  // namespace weft::topology

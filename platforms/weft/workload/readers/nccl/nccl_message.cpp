#include <algorithm>
#include <numeric>

#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/nccl/nccl_row.h"

namespace weft::readers {
namespace {

/// Splits a word such as "-1node3", where a message began with its host's name.
std::pair<std::string, std::string> field_and_host(
    const std::string& word, const std::set<std::string, std::less<>>& hosts) {
  constexpr std::size_t kWidestField = 16;
  for (std::size_t length = 0; length < std::min(word.size(), kWidestField); ++length) {
    if (hosts.contains(word.substr(length))) return {word.substr(0, length), word.substr(length)};
  }
  for (std::size_t length = std::min(word.size(), kWidestField); length > 0; --length) {
    if (is_field(word.substr(0, length))) return {word.substr(0, length), ""};
  }
  return {};
}

/// NCCL_DEBUG_TIMESTAMP_LEVELS puts "[2026-01-02 03:04:05]" before the host's name.
void drop_timestamp(Words& words) {
  if (words.size() < 2 || !words.back().ends_with(']')) return;
  const std::size_t bracket = words[words.size() - 2].find('[');
  if (bracket == std::string::npos) return;
  words.pop_back();
  words.back().erase(bracket);
  if (words.back().empty()) words.pop_back();
}

}  // namespace

// "host:pid:thread [device] NCCL INFO text"; a warning has its place in the source before "NCCL".
std::optional<NcclMessage> take_message(Words& words,
                                        const std::set<std::string, std::less<>>& hosts) {
  for (std::size_t index = 0; index + 1 < words.size(); ++index) {
    const std::string& level = words[index + 1];
    if (words[index] != "nccl" || (level != "info" && level != "warn" && level != "trace"))
      continue;
    Words text(words.begin() + static_cast<std::ptrdiff_t>(index + 2), words.end());
    while (index > 0 && std::ranges::count(words[index], ':') < 2) --index;
    const auto [field, host] =
        field_and_host(words[index].substr(0, words[index].find(':')), hosts);
    words.resize(index);
    field.empty() ? drop_timestamp(words) : words.push_back(field);
    return NcclMessage{host, std::move(text)};
  }
  return std::nullopt;
}

void note_domains(const NcclMessage& message, NcclRoster& roster) {
  const Words& text = message.text;
  const auto value_of = [&](std::string_view name) {
    const auto found = std::ranges::find(text, name);
    return text.end() - found > 1 ? found[1] : "";
  };
  if (text.empty()) return;
  if (text[0] == "nccl_mnnvl_enable" && value_of("to").starts_with('0')) roster.has_mnnvl = false;

  // "comm 0x1 rank 0 nRanks 8 nNodes 1 localRanks 8 localRank 0 MNNVL 1"
  if (text[0] == "comm" && !value_of("mnnvl").empty()) {
    roster.has_mnnvl = value_of("mnnvl") != "0";
    roster.nodes = static_cast<std::uint32_t>(
        std::clamp<double>(to_number(value_of("nnodes")).value_or(0), 0, kMaxRanks));
  }

  // "MNNVL busId 0x1 fabric UUID a.b cliqueId 0x2 state 3". A GPU outside any fabric has zeros.
  const std::string uuid = value_of("uuid");
  if (text[0] == "mnnvl" && !uuid.empty() && uuid != "0.0")
    roster.cliques[message.host] = uuid + " " + value_of("cliqueid");
}

void note_settings(const NcclMessage& message, NcclSettings& settings) {
  const Words& text = message.text;
  if (text == Words{"using", "network", "socket"}) settings.uses_sockets = true;

  // "NCCL_ALGO set by environment to ring". A full stop follows a number.
  if (text.size() < 6 || !text[0].starts_with("nccl_") || text[1] != "set" || text[4] != "to")
    return;
  std::string value = std::accumulate(text.begin() + 5, text.end(), std::string());
  if (value.ends_with('.')) value.pop_back();
  settings.environment[text[0]] = std::move(value);
}

}  // namespace weft::readers

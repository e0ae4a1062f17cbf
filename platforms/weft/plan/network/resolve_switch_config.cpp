#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "weft/core/text.h"
#include "weft/input/yaml_tree.h"
#include "weft/plan/network/network.h"
#include "weft/scenario/sonic/port_settings.h"

namespace weft::plan {
namespace {

using scenario::kSwitchConfigKey;
using sonic::ConfigDb;
using sonic::PortSettings;

class SwitchConfigReader {
 public:
  explicit SwitchConfigReader(Resolver& resolver)
      : resolver_(resolver), scenario_(resolver.scenario) {
    for (std::string& path : resolver.settings.switch_files) load(path);
    std::vector<std::string> names = db_.ports();
    if (names.size() > ConfigDb::kMaxPorts)
      resolver.fail(kSwitchConfigKey, fmt::format("it has more than the limit of {} ports",
                                                  readable_count(ConfigDb::kMaxPorts)));
    if (names.empty() && lookup_.empty() && db_.table("buffer_pool").empty())
      resolver.fail(kSwitchConfigKey, "it sets up no port and no buffer");
    if (names.empty()) names.emplace_back();
    for (const std::string& name : names)
      ports_.emplace_back(db_, name, resolver.settings.ethernet.priority);
  }

  // A switch's nth port is the files' nth. A cable follows its end at the lower switch.
  void set_up_cables() {
    const bool keeps_rate = resolver_.given("link.rate");
    const bool keeps_latency = resolver_.given("link.latency") || resolver_.given("link.length");
    for (topology::Cable& cable : scenario_.graph.cables) {
      const topology::End end =
          std::ranges::min({cable.a, cable.b}, {}, [](const topology::End& each) {
            return std::pair(each.kind == topology::NodeKind::Host, each.node);
          });
      const std::size_t index = end.port % ports_.size();
      const PortSettings& port = ports_[index];
      scenario::CableLength length = resolver_.settings.cable;
      length.millimetres = port.millimetres().value_or(length.millimetres);
      if (port.speed() && !keeps_rate) {
        cable.rate = cable.rate.value_or(port.speed().value());
        resolver_.omit("link.rate");
      }
      if (port.millimetres() && !keeps_latency) {
        cable.latency = cable.latency.value_or(length.latency());
        resolver_.omit("link.latency");
        resolver_.omit("link.length");
      }
      add_headroom(index, scenario_.rate_of(cable), length.millimetres);
    }
    if (missing_.empty()) return;
    resolver_.warn(
        kSwitchConfigKey,
        fmt::format(
            "no lossless profile is given for {}, so those ports get the headroom that they need",
            fmt::join(missing_, ", ")));
  }

  /// Each key takes the value that most cables' ports have.
  void adopt_keys() {
    std::map<std::string_view, std::map<std::string, std::pair<std::size_t, Location>>> votes;
    std::set<std::string> left_out;
    for (const auto& [use, cables] : uses_) {
      left_out.merge(ports_[use.first].left_out());
      for (const auto& [key, field] :
           ports_[use.first].keys(use.second, resolver_.settings.switches.buffer))
        votes[key].try_emplace(field.text, 0, field.where).first->second.first += cables;
    }
    for (const auto& [key, values] : votes) {
      const auto& [text, vote] = *std::ranges::max_element(
          values, {}, [](const auto& value) { return value.second.first; });
      if (resolver_.adopt(key, text, vote.second) && values.size() > 1)
        resolver_.warn(
            kSwitchConfigKey,
            fmt::format("its ports differ in {}, and all get the commonest, {}", key, text));
    }
    if (!left_out.empty())
      resolver_.warn(kSwitchConfigKey,
                     fmt::format("Weft leaves out {}", fmt::join(left_out, "; ")));
  }

  void note_tables() const {
    constexpr std::size_t kMaxNamed = 100;
    std::vector<std::string> read, ignored;
    for (const auto& [name, table] : db_.tables())
      (std::ranges::count(sonic::kReadTables, name) > 0 ? read : ignored)
          .push_back(printable(boost::to_upper_copy(name)));
    if (!lookup_.empty()) read.emplace_back("the lookup of lossless profiles");
    if (ignored.size() > kMaxNamed) {
      ignored.resize(kMaxNamed);
      ignored.emplace_back("other tables");
    }
    scenario_.notes.push_back(fmt::format("{} gave {}", kSwitchConfigKey, fmt::join(read, ", ")));
    ignored.emplace_back(
        "egress pools, xon, the thresholds of lossy priority groups and of lossless queues, and "
        "yellow and red WRED");
    scenario_.notes.push_back(
        fmt::format("ignored in {}: {}", kSwitchConfigKey, fmt::join(ignored, ", ")));
  }

 private:
  void load(std::string& path) {
    const std::filesystem::path found = resolver_.locate(kSwitchConfigKey, path);
    const TextFile file =
        TextFile::load(found, resolver_.document.where(kSwitchConfigKey), kLargestYaml);
    scenario_.included_files.push_back(found);
    const std::string& text = file.text();
    for (LineReader lines(file, kLargestYaml); lines.next();) {
      if (lines.line().starts_with("{%") || lines.line().starts_with("{#"))
        lines.fail(
            "this is a Jinja template; give what sonic-cfggen renders from it, or a switch's "
            "config_db.json");
    }
    const std::size_t first = text.find_first_not_of(" \t\n");
    first != std::string::npos&& text[first] == '{' ? db_.add(file) : lookup_.add(file);
  }

  void add_headroom(std::size_t port, Rate rate, std::uint64_t millimetres) {
    const ConfigDb::Entry* profile = ports_[port].lossless_profile();
    if (profile == nullptr) profile = lookup_.find(rate, millimetres);
    scenario_.configured_headroom.push_back(
        profile != nullptr ? std::optional<std::uint64_t>(profile->required("xoff"))
                           : std::nullopt);
    if (profile == nullptr)
      missing_.insert(format_rate(rate) +
                      (millimetres > 0 ? " over " + format_millimetres(millimetres) : ""));
    ++uses_[{port, profile != nullptr || lookup_.empty() ? profile
                                                         : &lookup_.nearest(rate, millimetres)}];
  }

  Resolver& resolver_;
  Scenario& scenario_;
  ConfigDb db_;
  sonic::ProfileLookup lookup_;
  std::vector<PortSettings> ports_;
  std::map<std::pair<std::size_t, const ConfigDb::Entry*>, std::size_t>
      uses_;  // cables, by port and profile
  std::set<std::string> missing_;
};

}  // namespace

void resolve_switch_config(Resolver& resolver) {
  if (resolver.scenario.graph.switches.empty())
    resolver.set_aside(kSwitchConfigKey, "the topology has no switch");
  if (resolver.settings.switch_files.empty() || !resolver.is_in_effect(kSwitchConfigKey))
    return resolver.omit(kSwitchConfigKey);
  SwitchConfigReader reader(resolver);
  reader.set_up_cables();
  reader.adopt_keys();
  reader.note_tables();
}

}  // namespace weft::plan

#include <fmt/format.h>

#include "weft/scenario/registries.h"

/// The keys that a program's own policies and RTL add. Each has a section under its name.
namespace weft::scenario {
namespace {

template <class Declare>
void declare_section(Parameters& parameters, const std::string& name, Declare declare) {
  const std::string prefix = name + ".";
  const std::size_t known = parameters.all().size();
  for (const Parameter& other : parameters.all()) {
    if (other.key == name || other.key.starts_with(prefix))
      throw ConfigError(quote(name) + " cannot have keys, because a section has that name already");
  }
  declare();
  for (std::size_t index = known; index < parameters.all().size(); ++index) {
    const std::string& key = parameters.all()[index].key;
    if (!key.starts_with(prefix) || key.find('.', prefix.size()) != std::string::npos)
      throw ConfigError(fmt::format("the key {} must be {}NAME", quote(key), prefix));
  }
}

void declare_straps(Parameters& parameters, const std::string& design, std::vector<Strap>& straps) {
  if (straps.empty()) return;
  declare_section(parameters, design, [&] {
    for (Strap& strap : straps) {
      parameters.count(design + "." + strap.name, strap.value,
                       {0, ~std::uint64_t{0} >> (64 - strap.bits)},
                       fmt::format("Held on the input {}_i of that RTL", strap.name));
    }
  });
}

}  // namespace

void declare_own_keys(Parameters& parameters, Settings& settings) {
  for_each_policy_kind(settings, [&](const auto& kind) {
    for (const auto& entry : kind.registry.entries()) {
      if (!entry.declare) continue;
      declare_section(parameters, entry.name,
                      [&] { entry.declare(kind.own[entry.name], parameters); });
    }
  });
  for (const RtlDesign& design : rtl_designs()) {
    if (design.straps->empty()) continue;
    declare_straps(parameters, design.name,
                   settings.engines.straps.try_emplace(design.name, *design.straps).first->second);
  }
  for (const LinkDesign& design : link_designs()) {
    declare_straps(parameters, design.name,
                   settings.rtl_link.straps.try_emplace(design.name, design.straps).first->second);
  }
}

}  // namespace weft::scenario

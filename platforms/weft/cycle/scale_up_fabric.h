#pragma once

#include "weft/host/scale_up_endpoint.h"
#include "weft/plan/scenario.h"
#include "weft/switch/switch.h"

/// The links and switches of server.fabric. Link n of each GPU goes to its server's switch n.
namespace weft::cycle {

enum class ScaleUpEnd : std::uint8_t { Gpu, Switch };

PortConfig scale_up_port(const plan::Scenario& scenario, std::uint32_t host, std::uint32_t link,
                         ScaleUpEnd end);

/// `hosts` are those of one server, in order.
std::unique_ptr<Switch> make_scale_up_switch(const plan::Scenario& scenario,
                                             const std::vector<std::uint32_t>& hosts,
                                             std::uint32_t link);

}  // namespace weft::cycle

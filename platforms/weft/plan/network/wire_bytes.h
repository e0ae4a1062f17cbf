#pragma once

#include "weft/packet/encoding.h"
#include "weft/plan/scenario.h"

/// What it takes to turn the packets on a cable into bytes.
namespace weft::plan {

MacAddresses mac_addresses(const topology::Graph& graph, const topology::End& sender);

/// Throws ConfigError if the cable's packets have no such form.
void require_wire_bytes(const Scenario& scenario, const topology::Cable& cable);

}  // namespace weft::plan

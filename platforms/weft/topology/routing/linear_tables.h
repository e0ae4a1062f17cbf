#pragma once

#include "weft/topology/routing/routes.h"

namespace weft::topology {

/// Fills each switch's linear forwarding table (LFT), with one port for each address.
///
/// A switch balances only the addresses whose packets do pass through it. It assigns them in order,
/// each to the port of its group that has the fewest. On a regular tree that is destination-mod-k
/// routing.
///
/// A switch deals out, in address order, only the addresses whose packets do come through it, each
/// to its least loaded port. On a regular tree that is destination-mod-k routing.
void fill_linear_tables(const Graph& graph, Routes& routes);

}  // namespace weft::topology

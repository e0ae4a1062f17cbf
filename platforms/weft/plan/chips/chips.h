#pragma once

#include "weft/plan/scenario.h"

/// Each chip's configuration, from the network and the workload.
namespace weft::plan {

/// Makes switch.latency the sum of the stages' cycles, whichever of them are given.
void plan_stages(scenario::Keys& keys, SwitchConfig& config);

/// What fixes the time of a packet's way: hosts, lanes, flow control, routes and buffers.
void plan_datapath(scenario::Keys& keys, Scenario& scenario);

// Its steps.
void plan_hosts(scenario::Keys& keys, Scenario& scenario);
void plan_flow_control(scenario::Keys& keys, Scenario& scenario);
void plan_routes(scenario::Keys& keys, Scenario& scenario);
void check_tables(scenario::Keys& keys, const Scenario& scenario);
void plan_switch_inside(scenario::Keys& keys, Scenario& scenario);
void size_shared_buffers(scenario::Keys& keys, Scenario& scenario);
void size_credits(scenario::Keys& keys, Scenario& scenario);

/// The depths and times by which switches trim, balance, tag and schedule.
void size_queues(scenario::Keys& keys, Scenario& scenario, const Scale& scale);

/// All else that follows from the facts: windows, timers, marks and the policies' own keys.
void size_chips(scenario::Keys& keys, Scenario& scenario, const FabricFacts& facts);

// Its steps, each with the one configuration that it writes.
void size_timers(scenario::Keys& keys, const Scenario& scenario, const FabricFacts& facts,
                 NicConfig& nic);
void size_retries(scenario::Keys& keys, const Scenario& scenario, const Scale& scale,
                  RetryConfig& retry);
void plan_tracker(scenario::Keys& keys, Scenario& scenario);
void size_marking(scenario::Keys& keys, const Scenario& scenario, const Scale& scale,
                  MarkingConfig& marking);

/// The least that a switch port holds when it pauses: with every port of its switch as full. The
/// largest value if no switch pauses.
std::uint64_t min_pause_threshold(const Scenario& scenario);

}  // namespace weft::plan

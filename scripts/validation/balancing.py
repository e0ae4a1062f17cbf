"""What NVIDIA and Meta report of load balancing and congestion, on fabrics of the same kind."""

import statistics

from validation.rows import Trend
from validation.runs import Results, flows, permutation, run, run_all, window, window_rates

SPECTRUM = ["link.rate=400G", "nic.chip=bluefield-3"]
META = ["fabric=roce-pfc", "nic.chip=connectx-7", "spine.chip=deep-buffer"]
SEEDS = range(1, 4)


def durations(results: Results, first: int = 0) -> list[float]:
    return [(flow["finish_ns"] - flow["start_ns"]) / 1e3 for flow in results["flows"][first:]]


def percentile(values: list[float], percent: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def share_of_link(fabric: str) -> float:
    return statistics.mean(window_rates(run(
        [f"fabric={fabric}", *SPECTRUM, "topology={kind: fat-tree, hosts: 128, tiers: 3, radix: 8}",
         "workload={kind: permutation, size: 64MiB}", window(0.6, 1.2)]))) / 400


def spraying_against_hashing() -> list[Trend]:
    sprayed, hashed = share_of_link("spectrum-x"), share_of_link("roce")
    return [Trend(f"{sprayed:.0%} against {hashed:.0%}", sprayed > 1.2 * hashed)]


def leaves_and_spines(fabric: str, failed: bool) -> list[str]:
    """Eight leaves of ten hosts under ten spines. A different uplink of each may have failed."""
    switches = [f"{{name: leaf{leaf}, hosts: 10}}" for leaf in range(8)]
    switches += [f"{{name: spine{spine}}}" for spine in range(10)]
    cables = [f"{{between: [leaf{leaf}, spine{spine}]}}" for leaf in range(8)
              for spine in range(10) if not (failed and leaf == spine)]
    return [f"fabric={fabric}", *SPECTRUM, f"topology.switches=[{', '.join(switches)}]",
            f"topology.cables=[{', '.join(cables)}]"]


def line_rate_and_failures() -> list[Trend]:
    load = flows((permutation(range(80), 1), "32MiB"))
    whole, damaged = (statistics.mean(durations(run([*leaves_and_spines("spectrum-x", failed),
                                                     load]))) for failed in (False, True))
    share = 8 * (32 << 20) / whole / 400e3
    return [Trend(f"{share:.1%} as payload", share > 0.9),
            Trend(f"Flows take {damaged / whole - 1:.1%} longer", 1 < damaged / whole < 1.2)]


def loaded_round_trip() -> float:
    probes = [(permutation(range(80), seed), f"8, start: {50 * seed}us") for seed in range(2, 7)]
    load = flows((permutation(range(80), 1), "32MiB"), *probes)
    return percentile(durations(run([*leaves_and_spines("spectrum-x", False), load]), 80), 99)


def ring_across_leaves(hosts: int, radix: int, size: str) -> list[str]:
    """An all-reduce whose every step leaves its leaf, so that the uplinks matter."""
    per_leaf = radix // 2
    order = [host for first in range(per_leaf) for host in range(first, hosts, per_leaf)]
    return [*META, f"topology={{kind: fat-tree, hosts: {hosts}, tiers: 2, radix: {radix}}}",
            f"workload={{kind: allreduce, size: {size}, hosts: {order}, library: none}}"]


def mean_time(settings: list[str]) -> float:
    runs = run_all([*settings, f"sim.seed={seed}"] for seed in SEEDS)
    return statistics.mean(float(results["finish_ns"]) for results in runs)


def more_queue_pairs() -> list[Trend]:
    ring = [*ring_across_leaves(32, 16, "32MiB"), "link.rate=400G"]
    gain = mean_time([*ring, "nic.queue_pairs=1", "switch.hash_queue_pair=false"]) / mean_time(ring)
    return [Trend(f"{gain - 1:.0%} faster", gain > 1)]


def traffic_engineering() -> list[Trend]:
    ring = [*ring_across_leaves(128, 32, "32MiB"), "link.rate=400G"]
    gain = mean_time(ring) / mean_time([*ring, "switch.routing=engineered"])
    return [Trend(f"{gain - 1:.0%} faster", gain > 1)]


def flowlet_gap() -> list[Trend]:
    gaps = ("1us", "16us", "256us")
    ring = [*ring_across_leaves(32, 16, "64MiB"), "link.rate=200G", "switch.routing=flowlet",
            "nic.queue_pairs=1", "nic.placement=direct"]
    counts = [results["totals"]["out_of_order"]
              for results in run_all([*ring, f"dlb.idle_time={gap}"] for gap in gaps)]
    return [Trend(", ".join(f"{count:,} at {gap}" for count, gap in zip(counts, gaps)),
                  counts[0] > 0 and counts[-1] == 0)]


def clear_to_send() -> list[Trend]:
    incast = [*META, "link.rate=400G", "topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 16}",
              "workload={kind: incast, senders: 16, size: 32MiB}"]
    unpaced, paced = (results["totals"]["pauses"] for results in run_all(
        [[*incast, "nic.clear_to_send=false"], incast]))
    return [Trend(f"{unpaced:,} pauses without clear-to-send, and {paced:,} with it",
                  unpaced > 0 and paced == 0)]


def tight_thresholds() -> list[Trend]:
    ring = [*ring_across_leaves(32, 16, "64MiB"), "link.rate=200G", "nic.congestion=dcqcn"]
    tight, loose = (mean_time([*ring, f"switch={{ecn_min: {least}, ecn_max: {most}}}"])
                    for least, most in (("300KB", "600KB"), ("5MB", "5MB")))
    return [Trend(f"{tight / loose - 1:.1%} slower", tight > loose)]


def priority_for_control() -> list[Trend]:
    def delay(priority: int) -> float:
        probes = [(permutation(range(32), seed), f"8, start: {50 * seed}us, lane: {priority}")
                  for seed in range(2, 7)]
        return percentile(durations(run(
            [*META, "link.rate=400G", "topology={kind: fat-tree, hosts: 32, tiers: 2, radix: 16}",
             "link.strict_priorities=5,6",
             flows((permutation(range(32), 1), "32MiB"), *probes)]), 32), 90)

    shared, first = delay(3), delay(5)
    return [Trend(f"From {shared:.0f} to {first:.0f} us", first < shared)]

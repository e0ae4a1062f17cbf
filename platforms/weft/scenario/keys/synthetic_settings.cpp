#include "weft/scenario/keys/synthetic_settings.h"

#include "weft/scenario/declarations.h"
#include "weft/scenario/keys/collective_settings.h"
#include "weft/workload/workload.h"

namespace weft::scenario {

void SyntheticSettings::declare(Parameters& parameters) {
  static constexpr std::string_view kArrivals[] = {"bernoulli", "on-off"};
  parameters.choice("workload.pattern", pattern, kPatternNames,
                    "Where synthetic traffic goes; uniform includes a host's own port");
  declare_hosts(parameters, "workload.hot_spots", hot_spots, "The hosts that are hot spots")
      .derived("the first host");
  parameters.number("workload.hot_share", hot_share, {0, 1},
                    "The share of packets that go to a hot spot; the rest are uniform");
  declare_list(parameters, kSizesKey, "size, weight",
               "A mix of payloads in place of workload.size; a weight counts packets");
  parameters.choice("workload.arrivals", is_bursty, kArrivals,
                    "Packets arrive at a source independently, or in bursts at the link rate");
  parameters.number("workload.burst", burst, {1, 1e5},
                    "The mean packets in a burst; bursts and the gaps between them are geometric");
  parameters.flag("workload.burst_keeps_destination", burst_keeps_destination,
                  "All packets of a burst go to one host");
  parameters
      .time("workload.slot", slot, {1_ps, 1000_ms},
            "Packets arrive at multiples of it; a flit's time gives BookSim's arrivals, and 1ps "
            "Poisson's")
      .derived("the mean time of a packet on the wire");
  parameters
      .count("workload.entropies", entropies, {1, 16384},
             "Source ports that the packets between two hosts take at random, for switches to hash")
      .derived("as many as the fabric's NICs spray over, or have connections for a transfer");
  parameters
      .time("workload.warm_up", warm_up, {0_ps, workload::kLatestStart},
            "The start of synthetic traffic, which is not measured")
      .derived("a quarter of the run");
  parameters.number("workload.tolerance", tolerance, {1e-4, 1},
                    "Synthetic traffic runs until the 95% confidence interval of the mean wait is "
                    "within this share of it, or if saturated, that of the throughput a quarter of "
                    "this");
  parameters
      .count("workload.max_packets", max_packets, {1000, 1'000'000'000'000},
             "The run ends, within its tolerance or not, once so many packets have been offered")
      .derived("20 million, or 5 million with several switches");
}

}  // namespace weft::scenario

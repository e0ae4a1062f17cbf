#pragma once

#include <string>
#include <vector>

#include "weft/core/units.h"

namespace weft::results {

/// What pictures and traces are drawn from. Its size has a bound, however long the run.
struct Recording {
  /// A value for each step from time 0. The last step ends at `end`, and so may be shorter.
  using Series = std::vector<float>;

  /// One direction of a cable, over the whole run.
  struct Load {
    float busy = 0;     ///< the share of the time that the wire was in use
    float stalled = 0;  ///< the share that packets waited for credits or a pause's end
    std::uint64_t deepest_queue = 0;
  };

  struct Port {
    std::string name;  ///< such as "leaf0 port 3 to host2"
    Series busy;       ///< shares of each step
    Series stalled;
    Series queue_bytes;  ///< the deepest in each step; 0 at a NIC
  };

  struct FlowRate {
    std::uint32_t flow = 0;
    Series bytes;  ///< acknowledged in each step
  };

  /// An operation of a host. A host's spans may overlap.
  struct Span {
    enum class Kind : std::uint8_t { Send, Compute, Collective };

    std::uint32_t host = 0;
    Kind kind = Kind::Send;
    std::uint32_t subject = 0;  ///< a send's destination, or an index of Results::collectives
    std::uint64_t bytes = 0;
    Time start{0};
    Time finish{0};
  };

  /// A step of one packet's way through a switch.
  struct Stage {
    std::uint32_t chip = 0;
    std::uint32_t packet = 0;  ///< among those followed at that switch
    std::string name;
    std::uint16_t ingress = 0;
    std::uint16_t egress = 0;
    std::uint32_t bytes = 0;
    Time start{0};
    Time finish{0};
  };

  Time step{0};
  Time end{0};

  // Of the whole fabric: what happened in each step, and its deepest queue.
  Series delivered_bytes, pauses, ecn_marks, drops, trims, retransmits, deepest_queue_bytes;

  std::vector<Load> loads;  ///< two for each cable of the graph: from a, then from b
  std::vector<Port> ports;  ///< up to 64: the busiest, the most stalled and the deepest, in turn
  std::vector<FlowRate> flows;  ///< up to 32, evenly spread over Results::flows
  std::vector<Span> spans;      ///< only for a trace: each host's first, by host and start
  std::uint64_t spans_left_out = 0;
  std::vector<Stage> stages;  ///< only for a trace: by switch, and then in order
};

}  // namespace weft::results

#include "weft/reference/guarded.h"
#include "weft/transport/psn_tracker.h"

using namespace weft;
using namespace weft::reference;

struct weft_ref_tracker : PsnTracker {
  using PsnTracker::PsnTracker;
};

namespace {

static_assert(WEFT_REF_BEYOND_WINDOW == int(PsnVerdict::BeyondWindow));

std::uint32_t within(std::uint32_t value, std::uint32_t min, std::uint32_t max, const char* name) {
  if (value < min || value > max)
    throw ConfigError(fmt::format("{} is {}, and must be from {} to {}", name, value, min, max));
  return value;
}

}  // namespace

int weft_ref_tracker_new(uint32_t first_psn, weft_ref_tracker** tracker) {
  return guarded([&] {
    auto*& made = *not_null(tracker, "tracker");
    made = new weft_ref_tracker(within(first_psn, 0, kPsnModulus - 1, "first_psn"));
  });
}

void weft_ref_tracker_free(weft_ref_tracker* tracker) { delete tracker; }

int weft_ref_track(weft_ref_tracker* tracker, const weft_ref_packet* packet,
                   weft_ref_answer* answer) {
  return guarded([&] {
    not_null(packet, "packet");
    not_null(answer, "answer");
    const TrackedPacket checked{.psn = within(packet->psn, 0, kPsnModulus - 1, "psn"),
                                .psns = within(packet->psns, 1, kPsnModulus / 4, "psns"),
                                .window = within(packet->window, 0, kPsnModulus / 2, "window"),
                                .accept = packet->accept != 0,
                                .ack_request = packet->ack_request != 0,
                                .completes = packet->completes != 0};
    const TrackerAnswer given = not_null(tracker, "tracker")->track(checked);
    *answer = {std::uint32_t(given.verdict), given.expected, given.advance, given.completions,
               given.acknowledge};
  });
}

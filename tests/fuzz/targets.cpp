#include "fuzz/targets.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "readers/soundness.h"
#include "weft/scenario/document.h"
#include "weft/topology/readers/readers.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/formats.h"
#include "weft/workload/readers/nccl/nccl_sweep.h"

namespace weft::fuzz {
namespace {

const readers::Options& options() {
  static const readers::Options eight_hosts{.hosts = 8};
  return eight_hosts;
}

void read_any(const std::string& bytes) {
  test::require_sound(readers::read_workload_bytes("input.0.et", bytes, options()),
                      options().hosts);
}

/// Both through the choice of format, and past it.
template <readers::TextReader kReader>
void read_text(const std::string& bytes) {
  try {
    read_any(bytes);
  } catch (const InputError&) {
    test::require_sound(kReader(TextFile("input", bytes), options()), options().hosts);
  }
}

/// As each of three kinds, which between them have every bus factor; one must suit.
void read_nccl(const std::string& bytes) {
  const TextFile file("input", bytes);
  int refusals = 0;
  for (const auto* kind : {workload::kAllReduce, workload::kAllGather, workload::kBroadcast}) {
    try {
      const readers::NcclSweep sweep = readers::read_nccl_sweep(file, {kind});
      bool is_sound =
          sweep.ranks > 1 && !sweep.points.empty() &&
          (sweep.placement.domains.empty() || sweep.placement.domains.size() == sweep.ranks);
      std::uint64_t last = 0;
      for (const auto& [size, time, bandwidth] : sweep.points) {
        is_sound &= std::exchange(last, size) < size && time > 0 && std::isfinite(bandwidth);
      }
      if (!is_sound) throw std::logic_error("the sweep is not sound");
    } catch (const InputError&) {
      if (++refusals == 3) throw;
    }
  }
}

constexpr Target kTargets[] = {
    {"chakra", read_any},
    {"groups", [](const std::string& bytes) { readers::read_groups(TextFile("input", bytes)); }},
    {"simai", read_text<readers::read_simai>},
    {"goal", read_text<readers::read_goal>},
    {"flows", read_text<readers::read_flow_file>},
    {"distribution", read_text<readers::read_distribution>},
    {"matrix", read_text<readers::read_matrix>},
    {"msccl", read_text<readers::read_msccl>},
    {"nccl", read_nccl},
    {"topology",
     [](const std::string& bytes) { topology::read_topology(TextFile("input", bytes)); }},
    {"scenario", [](const std::string& bytes) {
       const scenario::Document document(TextFile("input", bytes));
       for (const auto& [key, entry] : document.entries()) document.where(key);
     }}};

const Target& chosen_target() {
  const char* const name = std::getenv("WEFT_FUZZ_TARGET");
  for (const Target& target : kTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  throw std::invalid_argument("set WEFT_FUZZ_TARGET to the name of a folder in tests/fixtures");
}

}  // namespace

std::span<const Target> targets() { return kTargets; }

bool accepts(const Target& target, const std::string& bytes) {
  try {
    target.read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace weft::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const weft::fuzz::Target& target = weft::fuzz::chosen_target();
  weft::fuzz::accepts(target, std::string(data, data + size));
  return 0;
}

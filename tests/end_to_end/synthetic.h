#pragma once

#include "end_to_end/program.h"

namespace weft::test {

/// Uniform traffic of 4 KiB payloads through one switch of 16 ports, unless the settings differ.
inline Results run_synthetic(const Words& settings, int status = 0) {
  return run(Words{"topology={kind: star, hosts: 16}", "workload.kind=synthetic"} + settings,
             status);
}

inline bool is_saturated(const Results& results) {
  return results.json.at_pointer("/synthetic/saturated").as_bool();
}

}  // namespace weft::test

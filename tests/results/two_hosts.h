#pragma once

#include "weft/plan/scenario.h"

namespace weft::results {

inline plan::Scenario two_hosts(const std::string& flows = "{src: 0, dst: 1, size: 1000}") {
  return plan::resolve(scenario::Document(TextFile(
      "s.yaml",
      "weft: 1\ntopology: {kind: star, hosts: 2}\nlink: {rate: 400G}\nworkload: {flows: [" + flows +
          "]}")));
}

}  // namespace weft::results

#pragma once

#include "weft/input/yaml_tree.h"

namespace weft {

/// As parse_yaml(), with the same limits. It allows comments and trailing commas.
YamlNode parse_json(const TextFile& file);

}  // namespace weft

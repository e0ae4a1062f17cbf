#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "end_to_end/program.h"

namespace weft::test {

// A layer has 2 x 256 x (256 + 64) + 3 x 256 x 512 parameters, and an embedding 1,024 x 256.
inline constexpr double kAttention = 163'840;
inline constexpr double kExpert = 393'216;
inline constexpr double kEmbedding = 262'144;
inline constexpr double kParameters = 4 * (kAttention + kExpert) + 2 * kEmbedding;
inline constexpr double kTokens = 128;
inline constexpr double kLayerFlops = 2 * (kAttention + kExpert + kTokens * 256);
inline constexpr double kStepNs =
    3 * kTokens * (4 * kLayerFlops + 2 * kEmbedding) / 1e3;  // at 1 TFLOP/s
inline constexpr double kActivations = kTokens * 256 * 2;

inline const Words kModel = {
    "workload={layers: 4, hidden: 256, feed_forward: 512, heads: 8, kv_heads: 2, vocabulary: 1024, "
    "tflops: 1}"};

}  // namespace weft::test

#include "weft/workload/models/kernels.h"

#include <algorithm>
#include <cmath>

#include "weft/core/parameters.h"
#include "weft/workload/jobs/job.h"

namespace weft::workload {
namespace {

struct TileWidth {
  double columns;
  double slowdown;  // a narrower tile loads more operands for each product
};
constexpr TileWidth kTileWidths[] = {{256, 1}, {128, 1.08}, {64, 1.25}};

/// Filling a tile's pipeline and storing its results take as long as this many bytes of its depth.
constexpr double kTileRamp = 256;

}  // namespace

void GpuRates::declare(Parameters& parameters) {
  constexpr Range<double> kTflops{0.001, 1e9};
  parameters.size("gpu.memory", memory, {1, 1024 * 1024_GiB}, "Its HBM");
  parameters.rate("gpu.memory_rate", memory_rate, "The peak of its HBM, of which kernels get 80%");
  parameters.count("gpu.sms", sms, {1, 1U << 16}, "Its streaming multiprocessors");
  parameters.number("gpu.gemm_tflops", gemm_tflops, kTflops, "Its best GEMM of BF16, timed alone");
  parameters.number("gpu.fp8_tflops", fp8_tflops, kTflops, "The same in FP8");
  parameters.number("gpu.attention_tflops", attention_tflops, kTflops,
                    "Its fused attention, timed alone");
  parameters.number("gpu.sustained_clock", sustained_clock, {0.01, 1},
                    "The share of those three rates that its power limit allows in a long job");
  parameters.time("gpu.kernel_gap", kernel_gap, {0_ps, 10_ms},
                  "What starting and draining add to each kernel of a model");
  parameters.time(
      "cpu.sync_time", sync_time, {0_ps, 1000_ms},
      "In training, the GPU's wait for the CPU to learn how a layer's tokens were routed");
  parameters.time("cpu.launch_time", launch_time, {0_ps, 1000_ms},
                  "Its wait after that for each expert's GEMMs to be launched");
}

Cost Kernels::roofline(double flops, double rate, double bytes) const {
  if (flat) return {std::max(flops / flat->flops, bytes / flat->bytes_a_second)};
  const double memory = bytes / gpu.bytes_a_second();
  return {
      to_seconds(gpu.kernel_gap) + std::max(flops / (rate * 1e12 * gpu.sustained_clock), memory),
      memory};
}

// The SMs compute whole waves of whole tiles, and the library picks the best width.
Cost Kernels::gemm(const Gemm& shape) const {
  const auto& [rows, columns, depth, element, count, result] = shape;
  const double bytes = count * ((rows + columns) * depth * element + rows * columns * result);
  if (flat) return roofline(2 * count * rows * columns * depth, 0, bytes);
  const double height = std::clamp(std::exp2(std::ceil(std::log2(rows))), 16.0, 128.0);
  double padded = HUGE_VAL;
  for (const auto& [width, slowdown] : kTileWidths) {
    const double waves =
        std::ceil(std::ceil(rows / height) * std::ceil(columns / width) * count / gpu.sms);
    padded = std::min(padded, waves * gpu.sms * height * width * slowdown);
  }
  // Tensor cores take FP32 as TF32, at half the rate.
  const double rate = element == 1 ? gpu.fp8_tflops : gpu.gemm_tflops * 2 / element;
  return roofline(2 * padded * (depth + kTileRamp / element), rate, bytes);
}

Cost Kernels::attention(double flops, double bytes) const {
  return roofline(flops, gpu.attention_tflops, bytes);
}

Cost Kernels::stream(double bytes) const { return flat ? Cost{} : roofline(0, 1, bytes); }

Cost Kernels::expert_launches(double experts) const {
  return {flat ? 0 : to_seconds(gpu.sync_time) + experts * to_seconds(gpu.launch_time)};
}

}  // namespace weft::workload

#pragma once

#include <optional>

#include "weft/core/units.h"

namespace weft {
class Parameters;
}

namespace weft::workload {

/// What a GPU computes with. Its preset has the values.
struct GpuRates {
  /// Of the peak, what a kernel that only reads and writes memory gets.
  static constexpr double kMemoryShare = 0.8;

  std::uint64_t memory = 0;
  Rate memory_rate{1};
  std::uint32_t sms = 1;
  double gemm_tflops = 1;
  double fp8_tflops = 1;
  double attention_tflops = 1;
  double sustained_clock = 1;
  Time kernel_gap{0};
  Time sync_time{0};
  Time launch_time{0};

  double bytes_a_second() const {
    return kMemoryShare * static_cast<double>(memory_rate.bits_per_second) / 8;
  }

  void declare(Parameters& parameters);
};

/// The time of some kernels, in seconds.
struct Cost {
  double time = 0;
  double memory = 0;  ///< of that, for which HBM is busy

  Cost& operator+=(const Cost& more) { return *this = *this + more; }
  Cost operator+(const Cost& more) const { return {time + more.time, memory + more.memory}; }
  Cost operator*(double times) const { return {time * times, memory * times}; }
};

/// `count` products of a matrix of rows x depth with one of depth x columns, in one kernel.
struct Gemm {
  double rows = 0;
  double columns = 0;
  double depth = 0;
  double element = 2;  ///< the bytes of an operand
  double count = 1;
  double result = 2;  ///< the bytes of memory traffic for each result
};

/// Times kernels by their operations, their bytes and their shape.
struct Kernels {
  /// Rates that a user gives in place of the chip's. Only GEMMs and attention then take time.
  struct Flat {
    double flops = 0;
    double bytes_a_second = 0;
  };

  Cost gemm(const Gemm& shape) const;
  Cost attention(double flops, double bytes = 0) const;

  /// A kernel that is bound by memory, such as a norm.
  Cost stream(double bytes) const;

  /// The GPU idles while the CPU reads how many tokens each expert has, and launches their GEMMs.
  Cost expert_launches(double experts) const;

  GpuRates gpu;
  std::optional<Flat> flat;

 private:
  Cost roofline(double flops, double rate, double bytes) const;
};

}  // namespace weft::workload

#pragma once

#include <cstdint>

/// Runs a loop that the compiler has vectorised for the processor at hand. One source serves every
/// unit, and does no arithmetic that a compiler may fuse or reorder, so all give the same bits.
namespace weft {

enum class VectorUnit : std::uint8_t { Baseline, Avx2, Avx512 };

inline VectorUnit best_vector_unit() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    return VectorUnit::Avx512;
  if (__builtin_cpu_supports("avx2")) return VectorUnit::Avx2;
#endif
  return VectorUnit::Baseline;
}

/// The unit in use: the best one, unless a test has chosen another.
inline VectorUnit& vector_unit() {
  static VectorUnit unit = best_vector_unit();
  return unit;
}

#if defined(__x86_64__)
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(const Loop& loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl"), gnu::flatten]] void with_avx512(
    const Loop& loop) {
  loop();
}
#endif

template <class Loop>
void vectorised(const Loop& loop) {
#if defined(__x86_64__)
  if (vector_unit() == VectorUnit::Avx512) return with_avx512(loop);
  if (vector_unit() == VectorUnit::Avx2) return with_avx2(loop);
#endif
  loop();
}

}  // namespace weft

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace weft {

/// The values are the codes on the RTL's ports and in the aggregation header.
enum class DataType : std::uint8_t {
  Fp64,
  Fp32,
  Fp16,
  Bf16,
  Fp8E4M3,
  Fp8E5M2,
  Int8,
  Int16,
  Int32,
  Int64,
  Uint8,
  Uint16,
  Uint32,
  Uint64
};
/// Those after Xor are the hosts' alone, and have no code.
enum class ReduceOp : std::uint8_t { Sum, Min, Max, And, Or, Xor, Prod, Avg, MulSum };

inline constexpr std::array<std::string_view, 14> kDataTypeNames = {
    "fp64",  "fp32",  "fp16",  "bf16",  "fp8e4m3", "fp8e5m2", "int8",
    "int16", "int32", "int64", "uint8", "uint16",  "uint32",  "uint64"};
inline constexpr std::array<std::string_view, 9> kHostOpNames = {
    "sum", "min", "max", "and", "or", "xor", "prod", "avg", "mulsum"};
/// The operations of a reduction engine.
inline constexpr auto kReduceOpNames = std::span(kHostOpNames).first<6>();

constexpr std::string_view name_of(DataType type) { return kDataTypeNames[std::size_t(type)]; }
constexpr std::string_view name_of(ReduceOp op) { return kHostOpNames[std::size_t(op)]; }
constexpr bool is_float(DataType type) { return type <= DataType::Fp8E5M2; }

constexpr std::uint32_t size_of(DataType type) {
  constexpr std::array<std::uint8_t, 14> kBytes = {8, 4, 2, 2, 1, 1, 1, 2, 4, 8, 1, 2, 4, 8};
  return kBytes[std::size_t(type)];
}

/// What to compute, on little-endian elements.
struct Reduction {
  DataType type = DataType::Fp32;
  ReduceOp op = ReduceOp::Sum;

  /// The bitwise operations are for integers only.
  constexpr bool is_defined() const {
    return !is_float(type) || op <= ReduceOp::Max || op > ReduceOp::Xor;
  }

  /// What combines two operands. Avg and mulsum are sums, which each host scales before or after.
  constexpr Reduction combining() const { return {type, op >= ReduceOp::Avg ? ReduceOp::Sum : op}; }

  bool operator==(const Reduction&) const = default;
};

/// What a host asks of an aggregation tree. Every rank sends each segment and gets an answer to it,
/// if only a header, so that all edges of a tree keep the same sequence numbers.
struct AggregationRequest {
  static constexpr std::uint32_t kEveryRank = ~0U;

  /// Combine nothing, and give every rank the data of the one that sent some, if any did.
  static constexpr std::uint32_t kRelay = kEveryRank - 1;

  /// Set by a switch: an engine lost the data, so the collective fails at every rank.
  static constexpr std::uint32_t kLost = kEveryRank - 2;

  Reduction reduction;
  std::uint32_t result_rank = kEveryRank;
  bool withholds_data = false;
};

}  // namespace weft

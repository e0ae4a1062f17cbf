
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "weft/reduce/arithmetic.h"
#include "weft/reduce/formats.h"

namespace weft {
namespace {

std::uint64_t element_of(DataType type, double value) {
  const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  switch (type) {
    case DataType::Fp64:
      return std::bit_cast<std::uint64_t>(value);
    case DataType::Fp32:
      return single;
    case DataType::Fp16:
      return formats::Fp16::narrow(single);
    case DataType::Bf16:
      return formats::Bf16::narrow(single);
    case DataType::Fp8E4M3:
      return formats::Fp8E4M3::narrow(single);
    case DataType::Fp8E5M2:
      return formats::Fp8E5M2::narrow(single);
    default:
      return static_cast<std::uint64_t>(value);
  }
}

void multiply(DataType type, double factor, std::span<std::uint8_t> bytes) {
  const std::uint64_t element = element_of(type, factor);
  std::array<std::uint8_t, 4096> factors{};
  for (std::size_t at = 0; at < std::min(factors.size(), bytes.size()); at += size_of(type))
    std::memcpy(&factors[at], &element, size_of(type));
  for (std::size_t done = 0; done < bytes.size(); done += factors.size()) {
    const auto piece = bytes.subspan(done, std::min(factors.size(), bytes.size() - done));
    const std::span<const std::uint8_t> operands[] = {piece,
                                                      std::span(factors).first(piece.size())};
    reduce({type, ReduceOp::Prod}, operands, piece);
  }
}

}  // namespace

void scale_input(Reduction reduction, std::uint32_t rank, std::uint32_t ranks,
                 std::span<std::uint8_t> input) {
  if (reduction.op == ReduceOp::Avg && is_float(reduction.type))
    multiply(reduction.type, 1.0 / ranks, input);
  if (reduction.op == ReduceOp::MulSum && rank % 2 == 1) multiply(reduction.type, 2, input);
}

void scale_result(Reduction reduction, std::uint32_t ranks, std::span<std::uint8_t> sum) {
  if (reduction.op != ReduceOp::Avg || is_float(reduction.type)) return;
  const std::size_t size = size_of(reduction.type);
  const bool is_signed = reduction.type <= DataType::Int64;
  for (std::size_t at = 0; at < sum.size(); at += size) {
    const bool is_negative = is_signed && sum[at + size - 1] >= 0x80;
    std::uint64_t value = is_negative ? ~std::uint64_t{0} : 0;
    std::memcpy(&value, &sum[at], size);
    value = is_negative ? -(-value / ranks) : value / ranks;
    std::memcpy(&sum[at], &value, size);
  }
}

}  // namespace weft

#include <fmt/format.h>

#include <utility>

#include "weft/cli/common.h"
#include "weft/cli/reduce/corner_cases.h"
#include "weft/reduce/arithmetic.h"

namespace weft::cli {
namespace {

std::uint64_t number_from(std::string_view option, const std::string& text,
                          Range<std::uint64_t> range) {
  std::uint64_t value = 0;
  read_option(Parameters().count(option, value, range, {}), text);
  return value;
}

}  // namespace

int vectors(const ArithmeticOptions& arithmetic, const VectorOptions& options) {
  const Reduction reduction = reduction_of(arithmetic);
  const DataType type = reduction.type;
  std::vector<std::uint64_t> operands(
      number_from("--operands", options.operands, {1, kMaxChildren}));
  const std::uint64_t count = number_from("--count", options.count, {1, 1'000'000'000});
  const std::uint64_t seed = number_from("--seed", options.seed, {0, UINT64_MAX});

  std::string text = fmt::format(
      "// weft vectors --type {} --op {} --operands {} --count {} --seed {}\n"
      "// Each line has the operands, in child order, and then their result. Read it into\n"
      "// logic [{}:0] words[{}];\n",
      name_of(type), name_of(reduction.op), operands.size(), count, seed, 8 * size_of(type) - 1,
      count * (operands.size() + 1));
  std::vector<std::span<const std::uint8_t>> elements;
  elements.reserve(operands.size());
  for (const std::uint64_t& operand : operands) {
    elements.emplace_back(reinterpret_cast<const std::uint8_t*>(&operand), size_of(type));
  }
  CornerCases cases(type, Seed{seed} / "vectors");
  for (std::uint64_t line = 0; line < count; ++line) {
    cases.fill(operands);
    std::uint64_t result = 0;
    reduce(reduction, elements, {reinterpret_cast<std::uint8_t*>(&result), size_of(type)});
    const std::uint32_t digits = 2 * size_of(type);
    text += fmt::format("{:0{}x} {:0{}x}\n", fmt::join(operands, " "), digits, result, digits);
    if (text.size() > 64_KiB) print(std::exchange(text, {}));
  }
  print(text);
  return kSuccess;
}

}  // namespace weft::cli

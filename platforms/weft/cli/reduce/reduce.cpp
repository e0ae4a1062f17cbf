#include <fmt/format.h>

#include <cstring>
#include <map>

#include "weft/cli/common.h"
#include "weft/cli/reduce/operand_reader.h"
#include "weft/cosim/batch_reducer.h"
#include "weft/cosim/designs.h"
#include "weft/reduce/arithmetic.h"

namespace weft::cli {
namespace {

/// Null for the model.
std::unique_ptr<BatchReducer> rtl_named(const std::string& text) {
  std::vector<std::string> names{"model", "rtl"};
  for (const RtlDesign& design : rtl_designs()) names.push_back(design.name);
  std::string name;
  read_option(Parameters().name("--engine", name, names, {}), text);
  if (name == "model") return nullptr;
  return std::make_unique<BatchReducer>(name == "rtl" ? default_rtl_design()
                                                      : *find_rtl_design(name));
}

/// Lines with equally many operands become the lanes of one reduction.
std::vector<std::uint64_t> results_of(const OperandReader::Batch& batch, Reduction reduction,
                                      BatchReducer* rtl) {
  std::map<std::size_t, std::vector<std::size_t>> lines_by_count;
  for (std::size_t line = 0; line < batch.lines.size(); ++line)
    lines_by_count[batch.lines[line].count].push_back(line);
  const std::size_t size = size_of(reduction.type);
  std::vector<std::uint64_t> results(batch.lines.size());
  for (const auto& [count, lines] : lines_by_count) {
    std::vector<std::uint8_t> result(lines.size() * size);
    std::vector<std::uint8_t> storage(count * result.size());
    std::vector<std::span<const std::uint8_t>> operands;
    for (std::size_t child = 0; child < count; ++child) {
      std::uint8_t* const lanes = storage.data() + child * result.size();
      for (std::size_t lane = 0; lane < lines.size(); ++lane) {
        std::memcpy(lanes + lane * size, &batch.operands[batch.lines[lines[lane]].first + child],
                    size);
      }
      operands.emplace_back(lanes, result.size());
    }
    if (rtl != nullptr) {
      rtl->reduce(reduction, operands, result);
    } else {
      reduce(reduction, operands, result);
    }
    for (std::size_t lane = 0; lane < lines.size(); ++lane)
      std::memcpy(&results[lines[lane]], result.data() + lane * size, size);
  }
  return results;
}

}  // namespace

int reduce_lines(const ArithmeticOptions& arithmetic, const std::string& engine) {
  const Reduction reduction = reduction_of(arithmetic);
  const std::unique_ptr<BatchReducer> rtl = rtl_named(engine);
  OperandReader reader(reduction.type, rtl ? rtl->max_operands() : SIZE_MAX);
  for (OperandReader::Batch batch; reader.read(batch);) {
    std::string text;
    for (const std::uint64_t result : results_of(batch, reduction, rtl.get()))
      fmt::format_to(std::back_inserter(text), "{:0{}x}\n", result, 2 * size_of(reduction.type));
    print(text);
  }
  return kSuccess;
}

}  // namespace weft::cli

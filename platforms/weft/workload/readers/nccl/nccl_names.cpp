#include "weft/workload/readers/nccl/nccl_names.h"

#include <utility>

#include "weft/core/text.h"

namespace weft::readers {

std::string_view nccl_name(DataType type) {
  constexpr std::string_view kFloats[] = {"double",   "float",  "half",
                                          "bfloat16", "f8e4m3", "f8e5m2"};
  return is_float(type) ? kFloats[static_cast<std::size_t>(type)] : name_of(type);
}

std::optional<DataType> nccl_type_named(std::string_view word) {
  constexpr std::pair<std::string_view, DataType> kOthers[] = {{"fp8_e4m3", DataType::Fp8E4M3},
                                                               {"fp8_e5m2", DataType::Fp8E5M2},
                                                               {"char", DataType::Int8},
                                                               {"int", DataType::Int32}};
  for (const auto& [name, type] : kOthers) {
    if (word == name) return type;
  }
  for (std::size_t index = 0; index < kDataTypeNames.size(); ++index) {
    const auto type = static_cast<DataType>(index);
    if (word == name_of(type) || word == nccl_name(type)) return type;
  }
  return std::nullopt;
}

std::string collective_of_program(std::string_view program) {
  std::string name = lower_case(program.substr(program.find_last_of("/\\") + 1));
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-'; });
  return name.substr(0, name.find("perf"));
}

}  // namespace weft::readers

#include <algorithm>
#include <cstring>
#include <memory>

#include "Vhalves.h"
#include "Vnarrow.h"
#include "Vothers.h"
#include "arithmetic/datapath.h"

namespace weft::sweep {
namespace {

struct Pipelines {
  VerilatedContext context;
  Vhalves halves{&context, "halves"};
  Vothers others{&context, "others"};
  Vnarrow narrow{&context, "narrow"};
};

/// Clocks beats through a pipeline. `drive` is given the offset and the length of each.
template <class Rtl, class Port, class Drive>
void stream(Rtl& rtl, std::size_t edges, const Port& port, Output result, Drive drive) {
  const std::size_t lag = (edges - 1) * sizeof port;
  const auto length_at = [&](std::size_t at) { return std::min(sizeof port, result.size() - at); };
  for (std::size_t offset = 0; offset < result.size() + lag; offset += sizeof port) {
    if (offset < result.size()) drive(offset, length_at(offset));
    for (const bool level : {false, true}) {
      rtl.clk_i = level;
      rtl.eval();
    }
    if (offset >= lag) std::memcpy(&result[offset - lag], port.data(), length_at(offset - lag));
  }
}

template <class Rtl>
void combine(Rtl& rtl, Reduction reduction, Input first, Input second, Output result) {
  rtl.data_type_i = CData(reduction.type);
  rtl.op_i = CData(reduction.op);
  stream(rtl, 6, rtl.result_o, result, [&](std::size_t offset, std::size_t bytes) {
    std::memcpy(rtl.first_i.data(), &first[offset], bytes);
    std::memcpy(rtl.second_i.data(), &second[offset], bytes);
  });
}

void narrow(Vnarrow& rtl, DataType type, std::span<const std::uint32_t> accumulators,
            Output result) {
  const std::size_t size = size_of(type);
  const std::size_t in_a_word = 8 / size;
  rtl.data_type_i = CData(type);
  rtl.bytes_i = sizeof rtl.data_o;
  rtl.load_i = 3;
  stream(rtl, 2, rtl.data_o, result, [&](std::size_t offset, std::size_t bytes) {
    for (std::size_t word = 0; 8 * word < bytes; ++word) {
      std::copy_n(&accumulators[offset / size + word * in_a_word],
                  std::min(in_a_word, bytes / size - word * in_a_word), &rtl.partial_i[8 * word]);
    }
  });
}

}  // namespace

Datapath rtl_datapath() {
  const auto rtl = std::make_shared<Pipelines>();
  const auto combine_by_type = [rtl](Reduction reduction, auto... vectors) {
    if (is_float(reduction.type) && size_of(reduction.type) == 2)
      return combine(rtl->halves, reduction, vectors...);
    combine(rtl->others, reduction, vectors...);
  };
  return {"rtl", combine_by_type, [rtl](auto... arguments) { narrow(rtl->narrow, arguments...); }};
}

}  // namespace weft::sweep

#include <algorithm>
#include <cfenv>
#include <utility>
#include <vector>

#include "weft/reduce/arithmetic.h"
#include "weft/reduce/exception_flags.h"
#include "weft/reference/guarded.h"

using namespace weft;
using namespace weft::reference;

namespace {

static_assert(WEFT_REF_UINT64 + 1 == kDataTypeNames.size());
static_assert(WEFT_REF_XOR + 1 == kReduceOpNames.size());
static_assert(WEFT_REF_INVALID == kInvalid && WEFT_REF_OVERFLOW == kOverflow &&
              WEFT_REF_INEXACT == kInexact);

using Bytes = std::span<const std::uint8_t>;

thread_local std::vector<std::uint64_t> pushed_words;

/// The simulator may round another way, flush subnormals or trap, and reduce() uses the processor.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_;
};

template <class Code>
Code decode(int code, std::span<const std::string_view> names, const char* what) {
  if (code < 0 || std::cmp_greater_equal(code, names.size())) {
    throw ConfigError(fmt::format("{} is not {}: the codes are 0 ({}) to {} ({})", code, what,
                                  names.front(), names.size() - 1, names.back()));
  }
  return static_cast<Code>(code);
}

DataType type_of(int code) { return decode<DataType>(code, kDataTypeNames, "a type"); }

void reduce_bytes(int type, int op, std::span<const Bytes> operands, std::span<std::uint8_t> result,
                  int* flags) {
  const Reduction reduction{type_of(type), decode<ReduceOp>(op, kReduceOpNames, "an operation")};
  const DefaultFloatingPoint environment;
  // reduce() checks the operands, so it comes first, and must not overwrite one.
  std::vector<std::uint8_t> reduced(result.size());
  reduce(reduction, operands, reduced);
  if (flags != nullptr) *flags = exception_flags(reduction, operands);
  std::ranges::copy(reduced, result.begin());
}

void reduce_words(int type, int op, std::span<const std::uint64_t> words, std::size_t bytes,
                  std::uint64_t* result, int* flags) {
  not_null(result, "result");
  std::uint64_t reduced = 0;
  if (bytes > sizeof reduced) throw ConfigError("a word has at most 8 bytes");
  std::vector<Bytes> operands;
  operands.reserve(words.size());
  for (const std::uint64_t& word : words) {
    if (bytes < sizeof word && word >> (8 * bytes) != 0) {
      throw ConfigError(fmt::format("operand {} is {:#x}, which has more than {} bits",
                                    operands.size(), word, 8 * bytes));
    }
    operands.emplace_back(reinterpret_cast<const std::uint8_t*>(&word), bytes);
  }
  reduce_bytes(type, op, operands, {reinterpret_cast<std::uint8_t*>(&reduced), bytes}, flags);
  *result = reduced;
}

}  // namespace

int weft_ref_size_of(int type, int* bytes) {
  return guarded([&] { *not_null(bytes, "bytes") = int(size_of(type_of(type))); });
}

int weft_ref_reduce(int type, int op, const void* const* operands, size_t count, size_t bytes,
                    void* result, int* flags) {
  return guarded([&] {
    std::vector<Bytes> spans;
    spans.reserve(count);
    for (const void* operand : std::span(not_null(operands, "operands"), count))
      spans.emplace_back(static_cast<const std::uint8_t*>(not_null(operand, "an operand")), bytes);
    reduce_bytes(type, op, spans, {static_cast<std::uint8_t*>(not_null(result, "result")), bytes},
                 flags);
  });
}

int weft_ref_reduce_element(int type, int op, const uint64_t* operands, size_t count,
                            uint64_t* result, int* flags) {
  return guarded([&] {
    reduce_words(type, op, {not_null(operands, "operands"), count}, size_of(type_of(type)), result,
                 flags);
  });
}

int weft_ref_push(uint64_t word) {
  return guarded([&] { pushed_words.push_back(word); });
}

int weft_ref_pop(int type, int op, int bytes, uint64_t* result, int* flags) {
  return guarded(
      [&] { reduce_words(type, op, std::exchange(pushed_words, {}), bytes, result, flags); });
}

#include "weft/cli/common.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace weft::cli {

Reduction reduction_of(const ArithmeticOptions& options) {
  Reduction reduction;
  Parameters parameters;
  read_option(parameters.choice("--type", reduction.type, kDataTypeNames, {}), options.type);
  read_option(parameters.choice("--op", reduction.op, kReduceOpNames, {}), options.op);
  if (!reduction.is_defined()) {
    throw InputError({"--op"}, fmt::format("{} is for integers, not {}", name_of(reduction.op),
                                           name_of(reduction.type)));
  }
  return reduction;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

void print_problems(const std::vector<std::string>& problems) {
  constexpr std::size_t kMaxShown = 12;
  if (problems.empty()) return;
  fmt::print(stderr, "error: the run did not complete correctly\n");
  for (std::size_t index = 0; index < std::min(problems.size(), kMaxShown); ++index)
    fmt::print(stderr, "  {}\n", problems[index]);
  if (problems.size() > kMaxShown)
    fmt::print(stderr, "  (--json lists more, under \"problems\")\n");
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw InputError({"standard output"}, std::strerror(errno));
}

}  // namespace weft::cli

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "weft/core/quantity.h"
#include "weft/report/text/summary.h"

namespace weft::report {
namespace {

constexpr std::size_t kMaxRanksShown = 8;

std::string totals_line(const results::Program& program) {
  std::string line =
      program.exit_status ? fmt::format("exit status {}", *program.exit_status) : "ended by Weft";
  if (const results::Requests& requests = program.requests; requests.count > 0) {
    line += fmt::format(
        "; {} of {} in all; {} and {:.3f} million a second while sending",
        count_of(requests.count, "request"), readable_size(requests.bytes),
        readable_goodput(8 * static_cast<double>(requests.bytes) / to_ns(requests.sending)),
        1e3 * static_cast<double>(requests.count) / to_ns(requests.sending));
  }
  return program.errors > 0 ? line + "; " + count_of(program.errors, "error") : line;
}

std::string stages_line(const results::Messages& messages) {
  std::vector<std::string> parts;
  for (std::size_t stage = 0; stage < messages.stages.size(); ++stage) {
    if (messages.stages[stage] >= 1_ns)
      parts.push_back(fmt::format("{} {}", results::kStageTitles[stage],
                                  readable_time(messages.stages[stage])));
  }
  return fmt::format("each {} of {} took {}: {}", messages.operation, readable_size(messages.size),
                     readable_time(std::reduce(messages.stages.begin(), messages.stages.end())),
                     fmt::join(parts, ", "));
}

}  // namespace

void add_programs(Table& table, const std::vector<results::Program>& programs) {
  std::set<std::string> advised;
  std::size_t left_out = 0;
  for (std::size_t rank = 0; rank < programs.size(); ++rank) {
    const results::Program& program = programs[rank];
    const bool is_shown = programs.size() <= kMaxRanksShown || rank < 2;
    if (!is_shown && program.exit_status.value_or(0) == 0 && program.errors == 0) {
      ++left_out;
      continue;
    }
    table.add({fmt::format("Rank {}", rank), totals_line(program)});
    if (program.requests.between_posts)
      table.add({"", fmt::format("a median of {} from one send to the next",
                                 readable_time(*program.requests.between_posts))});
    if (program.messages.empty()) continue;
    table.add({"", stages_line(program.messages.front())});
    for (const std::string& advice : program.messages.front().advice) {
      if (advised.insert(advice).second) table.add({"", advice});
    }
  }
  if (left_out > 0)
    table.add(
        {"", fmt::format("and {}, which --json and --out give", count_of(left_out, "more rank"))});
}

}  // namespace weft::report

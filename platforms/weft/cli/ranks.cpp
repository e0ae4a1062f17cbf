#include "weft/cli/ranks.h"

#include <filesystem>

#include "weft/core/error.h"
#include "weft/core/quantity.h"
#include "weft/input/input_error.h"

namespace weft::cli {
namespace {

constexpr std::uint64_t kMaxRanks = 1024;

std::uint64_t read_count(const std::string& option, std::string_view text) {
  try {
    return parse_count(text);
  } catch (const ConfigError& error) {
    throw InputError({option}, error.what());
  }
}

launch::Rank shell_rank(const std::string& command) {
  return {{"/bin/sh", "-c", command}, command};
}

std::vector<std::uint32_t> read_group(const std::string& text, std::size_t ranks) {
  const std::string option = "--sharp-group";
  std::set<std::uint32_t> members;
  for (const std::string_view part : split(text, ',')) {
    const std::size_t dash = part.find('-');
    const std::uint64_t first = read_count(option, part.substr(0, dash));
    const std::uint64_t last =
        dash == std::string_view::npos ? first : read_count(option, part.substr(dash + 1));
    if (first > last || last >= ranks)
      throw InputError({option}, "{} is not among the ranks 0 to {}", quote(part), ranks - 1);
    for (std::uint64_t rank = first; rank <= last; ++rank)
      members.insert(static_cast<std::uint32_t>(rank));
  }
  if (members.empty()) throw InputError({option}, "names no rank");
  return {members.begin(), members.end()};
}

}  // namespace

std::string rank_option(const LaunchOptions& options) {
  return !options.mpi_ranks.empty() ? "--mpi" : !options.copies.empty() ? "--ranks" : "--rank";
}

launch::LaunchOptions read_ranks(const LaunchOptions& options) {
  using Start = launch::LaunchOptions::Start;
  const std::string option = rank_option(options);
  launch::LaunchOptions result{.timeout = std::chrono::seconds(options.stall_timeout_s)};
  const bool is_listed = option == "--rank";
  if (is_listed ? options.commands.empty() || !options.program.empty() : options.program.empty())
    throw InputError(
        {"usage"},
        "give --rank CMD for each host, or else --ranks N or --mpi N, and then -- and a program");
  const std::uint64_t count =
      is_listed ? options.commands.size() : read_count(option, options.mpi_ranks + options.copies);
  if (count == 0 || count > kMaxRanks)
    throw InputError({option}, "from 1 to {} ranks can run", readable_count(kMaxRanks));
  for (const std::string& command : options.commands) result.ranks.push_back(shell_rank(command));
  if (is_listed) return result;

  std::error_code error;
  const bool is_for_shell =
      options.program.size() == 1 && !std::filesystem::exists(options.program[0], error);
  result.ranks.resize(count, is_for_shell
                                 ? shell_rank(options.program[0])
                                 : launch::Rank{options.program, shell_command(options.program)});
  result.start = option == "--mpi" ? Start::Mpirun : Start::Together;
  return result;
}

std::vector<std::vector<std::uint32_t>> read_groups(const LaunchOptions& options,
                                                    std::size_t ranks) {
  std::vector<std::vector<std::uint32_t>> groups;
  if (options.uses_sharp) groups.push_back(read_group("0-" + std::to_string(ranks - 1), ranks));
  for (const std::string& text : options.sharp_groups) {
    std::vector<std::uint32_t> group = read_group(text, ranks);
    if (std::ranges::find(groups, group) == groups.end()) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace weft::cli

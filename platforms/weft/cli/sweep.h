#pragma once

#include "weft/cli/commands.h"
#include "weft/sweep/sweep.h"

// What `weft search` shares with `weft sweep`.
namespace weft::cli {

/// The value of --jobs, or else `jobs`.
std::uint64_t jobs_of(const SweepOptions& options, std::uint64_t jobs);

/// Prints the text. With a folder, first writes the command's other files and the sweep's tables.
void print_and_write(const std::string& text, const results::Sweep& sweep,
                     const sweep::SweepFolder* folder, const std::function<void()>& write_others);

}  // namespace weft::cli

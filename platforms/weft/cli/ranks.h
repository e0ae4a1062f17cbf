#pragma once

#include "weft/cli/commands.h"
#include "weft/launch/launcher.h"

/// What `weft launch` is asked to run. These throw InputError.
namespace weft::cli {

/// The option that gives the ranks.
std::string rank_option(const LaunchOptions& options);

launch::LaunchOptions read_ranks(const LaunchOptions& options);
std::vector<std::vector<std::uint32_t>> read_groups(const LaunchOptions& options,
                                                    std::size_t ranks);

}  // namespace weft::cli

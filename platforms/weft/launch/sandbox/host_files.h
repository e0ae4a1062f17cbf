#pragma once

#include "weft/cycle/platform.h"
#include "weft/launch/sandbox/namespaces.h"

namespace weft::launch {

inline constexpr const char* kVerbsLibrary = WEFT_FOLDER "/libweft_verbs.so";

std::string guest_name(std::uint32_t host);

/// What a host's programs read of their machine: its NICs, its processor's clock, and the names of
/// the first `hosts` hosts.
HostFiles files_of(cycle::Platform& platform, std::uint32_t host, std::uint32_t hosts);

}  // namespace weft::launch

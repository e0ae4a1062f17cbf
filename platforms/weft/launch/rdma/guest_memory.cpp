#include "weft/launch/rdma/guest_memory.h"

#include <sstream>

namespace weft::launch {
namespace {

/// What Linux finds out by pinning the pages.
bool may_access(const Process& process, std::uint64_t start, std::uint64_t end, bool writes) {
  std::istringstream maps(read_proc_file(process.id, "maps"));
  for (std::string line; start < end && std::getline(maps, line);) {
    char* rest = nullptr;
    const std::uint64_t from = std::strtoull(line.c_str(), &rest, 16),
                        to = std::strtoull(rest + 1, &rest, 16);
    if (from <= start && start < to && rest[1] == 'r' && (!writes || rest[2] == 'w')) start = to;
  }
  return start >= end;
}

}  // namespace

GuestMemory::~GuestMemory() {
  while (!ranges_.empty()) unmap(ranges_.begin()->first);
}

std::uint64_t GuestMemory::map(const Process& process, std::uint64_t address, std::uint64_t bytes,
                               weft_mapping how) {
  constexpr std::uint64_t kLastAddress = std::uint64_t{1} << 63;
  const bool is_checked = how == WEFT_MAP_READ || how == WEFT_MAP_WRITE;
  if (bytes == 0 || address + bytes < address ||
      (is_checked && !may_access(process, address, address + bytes, how == WEFT_MAP_WRITE)))
    throw CallError{EFAULT};
  if (bytes >= kLastAddress - next_) throw CallError{ENOMEM};
  bus_.map(next_, bytes,
           &ranges_.try_emplace(next_, *this, process, address, bytes, how).first->second);
  return std::exchange(next_, next_ + bytes + 1);
}

void GuestMemory::unmap(std::uint64_t bus_address) {
  if (!ranges_.contains(bus_address)) return;
  bus_.unmap(bus_address);
  ranges_.erase(bus_address);
}

bool GuestMemory::may_write(const Process& process, std::uint64_t address) const {
  return std::ranges::any_of(ranges_, [&](const auto& entry) {
    const Range& range = entry.second;
    return &range.process == &process && range.how == WEFT_MAP_WRITE &&
           address - range.address < range.size;
  });
}

bool GuestMemory::Range::read(std::uint64_t offset, std::span<std::uint8_t> bytes) {
  ++owner.accesses_;
  return process.try_read(address + offset, std::as_writable_bytes(bytes));
}

bool GuestMemory::Range::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  ++owner.accesses_;
  const bool is_written = process.try_write(address + offset, std::as_bytes(bytes));
  owner.on_write_(how == WEFT_MAP_RINGS);
  return is_written;
}

}  // namespace weft::launch

#pragma once

#include <map>

#include "weft/host/memory.h"
#include "weft/launch/os/process.h"

namespace weft::launch {

/// The ranges of their memory that a host's processes have given its NICs, and nothing else of it.
/// No bus address is used twice, so late DMA reaches nothing.
class GuestMemory {
 public:
  /// `on_write` is told whether the write was to a ring.
  GuestMemory(Memory& bus, std::function<void(bool)> on_write)
      : bus_(bus), on_write_(std::move(on_write)) {}
  GuestMemory(const GuestMemory&) = delete;
  GuestMemory& operator=(const GuestMemory&) = delete;
  ~GuestMemory();

  /// Returns the bus address. Throws CallError if the process may not use the memory so.
  std::uint64_t map(const Process& process, std::uint64_t address, std::uint64_t bytes,
                    weft_mapping how);
  void unmap(std::uint64_t bus_address);

  bool may_write(const Process& process, std::uint64_t address) const;
  std::uint64_t accesses() const { return accesses_; }

 private:
  struct Range final : Region {
    Range(GuestMemory& memory, const Process& of, std::uint64_t start, std::uint64_t length,
          weft_mapping use)
        : owner(memory), process(of), address(start), size(length), how(use) {}
    bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) override;
    bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;

    GuestMemory& owner;
    const Process& process;
    std::uint64_t address;
    std::uint64_t size;
    weft_mapping how;
  };

  static constexpr std::uint64_t kFirstAddress = std::uint64_t{1} << 62;  // above a workload's data

  Memory& bus_;
  std::function<void(bool)> on_write_;
  std::map<std::uint64_t, Range> ranges_;  // by bus address
  std::uint64_t next_ = kFirstAddress;
  std::uint64_t accesses_ = 0;
};

}  // namespace weft::launch

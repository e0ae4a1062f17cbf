#pragma once

#include <map>

#include "weft/host/memory.h"
#include "weft/runtime/run_state.h"
#include "weft/workload/seeded_data.h"

namespace weft::runtime {

/// The memory of flows. Reads make seeded bytes and writes are compared with them, so a flow of any
/// size is checked without being stored.
class FlowMemory final : public Region {
 public:
  explicit FlowMemory(Seed seed) : data_(seed) {}

  bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    data_.fill(offset, bytes);
    return true;
  }
  bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;

  std::uint64_t wrong_bytes() const { return wrong_bytes_; }

 private:
  workload::SeededData data_;
  std::uint64_t wrong_bytes_ = 0;
};

/// The collectives' buffers of a server's other hosts, for a NIC that they share.
class ServerMemory final : public Region {
 public:
  explicit ServerMemory(const RunState& run) : run_(run) {}

  bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) override;
  bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;

 private:
  std::span<std::uint8_t> at(std::uint64_t offset, std::size_t bytes) const;

  const RunState& run_;
};

/// The bytes that a host's workload touches. With payload off there are none, and all this does is
/// map the addresses.
class HostData {
 public:
  HostData(const RunState& run, std::uint32_t host, Memory& memory);

  void load(const workload::Load& load);
  void copy(const workload::Copy& copy);
  void combine(const workload::Combine& combine);

  void read_input(std::uint64_t address, std::uint64_t offset, std::span<std::uint8_t> bytes) {
    vector_at(address).second.read_input(offset, bytes);
  }

  /// Call this when the rank has finished its part in a call, and nothing uses its sum any more.
  void end_call(const workload::Collective& job);

  Memory& memory() { return memory_; }

  /// Within one collective's memory. Empty for a call that carries no data.
  std::span<std::uint8_t> bytes(workload::Extent extent);
  std::uint64_t wrong_flow_bytes() const { return flows_.wrong_bytes(); }

 private:
  struct Vector {
    Buffer buffer;
    workload::SeededData input;
    const workload::Collective& job;
    std::uint32_t rank = 0;
    bool has_result = false;

    void read_input(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  };
  using Vectors = std::map<std::uint64_t, Vector>;  // by address

  Vectors::value_type& vector_at(std::uint64_t address) {
    return *std::prev(vectors_.upper_bound(address));
  }

  Memory& memory_;
  FlowMemory flows_;
  ServerMemory server_;
  Vectors vectors_;
};

}  // namespace weft::runtime

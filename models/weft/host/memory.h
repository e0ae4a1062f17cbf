#pragma once

#include <boost/container/flat_map.hpp>
#include <deque>
#include <optional>
#include <span>
#include <tlm>
#include <vector>

#include "weft/core/immediate_target.h"

namespace weft {

/// What stands behind a range of addresses. Offsets count from the start of the range. An access
/// that returns false gets an error response.
class Region {
 public:
  virtual ~Region() = default;
  virtual bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) = 0;
  virtual bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) = 0;

  /// For DMI: all its bytes, if it is a plain array.
  virtual std::span<std::uint8_t> direct() { return {}; }
};

/// Ordinary bytes, zero at first.
class Buffer final : public Region {
 public:
  explicit Buffer(std::size_t size);

  std::span<std::uint8_t> bytes() { return bytes_; }
  std::span<std::uint8_t> direct() override { return bytes_; }
  bool read(std::uint64_t offset, std::span<std::uint8_t> bytes) override;
  bool write(std::uint64_t offset, std::span<const std::uint8_t> bytes) override;

 private:
  std::vector<std::uint8_t> bytes_;
};

/// A host's memory. It answers after a fixed latency and, if given a rate, serialises accesses.
class Memory final : public sc_core::sc_module, public ImmediateTarget {
 public:
  Memory(const sc_core::sc_module_name& name, std::size_t initiators, Time latency,
         std::optional<Rate> rate = {});

  tlm::tlm_target_socket<>& socket(std::size_t index) { return sockets_.at(index); }

  /// With a null region, accesses succeed and move no data. Any other address is an error.
  void map(std::uint64_t base, std::uint64_t size, Region* region);

  void unmap(std::uint64_t base);

  Time busy() const { return busy_; }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  unsigned int transport_dbg(tlm::tlm_generic_payload& payload) override;
  bool get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) override;

 private:
  struct Mapping {
    std::uint64_t size;
    Region* region;
  };

  const std::pair<std::uint64_t, Mapping>* find(std::uint64_t address) const;
  bool access(tlm::tlm_generic_payload& payload);

  sc_core::sc_time latency_;
  std::optional<Rate> rate_;
  KernelClock kernel_;
  Time free_at_{0};
  Time busy_{0};
  boost::container::flat_map<std::uint64_t, Mapping> mappings_;  // by base address
  std::deque<tlm::tlm_target_socket<>> sockets_;
};

}  // namespace weft

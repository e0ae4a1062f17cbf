#include "weft/host/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "weft/core/error.h"

namespace weft {

// It asks for huge pages, because faults on small ones would dominate the run time.
Buffer::Buffer(std::size_t size) {
  constexpr std::size_t kHugePage = 2_MiB;
  bytes_.reserve(size);
  void* start = bytes_.data();
  std::size_t room = size;
  if (std::align(kHugePage, kHugePage, start, room) != nullptr)
    madvise(start, room / kHugePage * kHugePage, MADV_HUGEPAGE);
  bytes_.resize(size);
}

bool Buffer::read(std::uint64_t offset, std::span<std::uint8_t> bytes) {
  std::copy_n(bytes_.data() + offset, bytes.size(), bytes.data());
  return true;
}

bool Buffer::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  std::copy_n(bytes.data(), bytes.size(), bytes_.data() + offset);
  return true;
}

Memory::Memory(const sc_core::sc_module_name& name, std::size_t initiators, Time latency,
               std::optional<Rate> rate)
    : sc_module(name), latency_(static_cast<double>(latency.count()), sc_core::SC_PS), rate_(rate) {
  for (std::size_t index = 0; index < initiators; ++index) {
    const std::string socket_name = "socket" + std::to_string(index);
    sockets_.emplace_back(socket_name.c_str()).bind(*this);
  }
}

void Memory::map(std::uint64_t base, std::uint64_t size, Region* region) {
  if (size == 0) return;
  const auto above = mappings_.lower_bound(base);
  const bool hits_above = above != mappings_.end() && above->first - base < size;
  const bool hits_below =
      above != mappings_.begin() && base - std::prev(above)->first < std::prev(above)->second.size;
  if (hits_above || hits_below) throw ConfigError("two regions of memory overlap");
  mappings_.emplace_hint(above, base, Mapping{size, region});
}

void Memory::unmap(std::uint64_t base) {
  const auto found = mappings_.find(base);
  if (found == mappings_.end()) return;
  if (found->second.region != nullptr && !found->second.region->direct().empty()) {
    for (auto& socket : sockets_) {
      if (socket.size() > 0) socket->invalidate_direct_mem_ptr(base, base + found->second.size - 1);
    }
  }
  mappings_.erase(found);
}

const std::pair<std::uint64_t, Memory::Mapping>* Memory::find(std::uint64_t address) const {
  const auto above = mappings_.upper_bound(address);
  if (above == mappings_.begin()) return nullptr;
  const auto& below = *std::prev(above);
  return address - below.first < below.second.size ? &below : nullptr;
}

bool Memory::access(tlm::tlm_generic_payload& payload) {
  const std::span<std::uint8_t> bytes(payload.get_data_ptr(), payload.get_data_length());
  const auto* const found = find(payload.get_address());
  if (found == nullptr) return false;
  const auto& [base, mapping] = *found;
  const std::uint64_t offset = payload.get_address() - base;
  if (bytes.size() > mapping.size - offset) return false;
  if (mapping.region == nullptr || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return true;
  return payload.is_read() ? mapping.region->read(offset, bytes)
                           : mapping.region->write(offset, bytes);
}

void Memory::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (rate_) {
    const Time takes = rate_->time_for(payload.get_data_length());
    busy_ += takes;
    free_at_ = std::max(free_at_, kernel_.instant(delay)) + takes;
    delay = kernel_.delay_until(free_at_);
  }
  delay += latency_;
  if (is_plain_or_refuse(payload))
    payload.set_response_status(access(payload) ? tlm::TLM_OK_RESPONSE
                                                : tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

unsigned int Memory::transport_dbg(tlm::tlm_generic_payload& payload) {
  return access(payload) ? payload.get_data_length() : 0;
}

bool Memory::get_direct_mem_ptr(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& dmi) {
  const auto* const found = find(payload.get_address());
  dmi.init();
  dmi.set_start_address(found != nullptr ? found->first : payload.get_address());
  dmi.set_end_address(found != nullptr ? found->first + found->second.size - 1
                                       : payload.get_address());
  Region* const region = found != nullptr ? found->second.region : nullptr;
  // A pointer would bypass the rate.
  if (rate_ || region == nullptr || region->direct().size() < found->second.size) return false;
  dmi.set_dmi_ptr(region->direct().data());
  dmi.allow_read_write();
  dmi.set_read_latency(latency_);
  dmi.set_write_latency(latency_);
  return true;
}

}  // namespace weft

#include "weft/runtime/host_data.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "weft/packet/payload.h"
#include "weft/reduce/arithmetic.h"
#include "weft/runtime/runner.h"
#include "weft/workload/collectives/methods.h"

namespace weft::runtime {
namespace {

using Block = std::array<std::uint8_t, Payload::kLargest>;

}  // namespace

bool FlowMemory::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  Block block;
  for (std::size_t done = 0; done < bytes.size(); done += block.size()) {
    const auto piece = bytes.subspan(done, std::min(block.size(), bytes.size() - done));
    data_.fill(offset + done, std::span(block).first(piece.size()));
    if (std::equal(piece.begin(), piece.end(), block.begin())) continue;
    for (std::size_t index = 0; index < piece.size(); ++index) {
      if (piece[index] != block[index]) ++wrong_bytes_;
    }
  }
  return true;
}

std::span<std::uint8_t> ServerMemory::at(std::uint64_t offset, std::size_t bytes) const {
  constexpr std::uint64_t kWindow = std::uint64_t{1} << workload::kServerWindowBits;
  return run_.runners[offset / kWindow]->data()->bytes({offset % kWindow, bytes});
}

bool ServerMemory::read(std::uint64_t offset, std::span<std::uint8_t> bytes) {
  std::ranges::copy(at(offset, bytes.size()), bytes.begin());
  return true;
}

bool ServerMemory::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  std::ranges::copy(bytes, at(offset, bytes.size()).begin());
  return true;
}

HostData::HostData(const RunState& run, std::uint32_t host, Memory& memory)
    : memory_(memory), flows_(run.scenario.seed() / "flows"), server_(run) {
  using workload::kFlowsBase;
  using workload::kRepeatsBase;
  const workload::Workload& work = run.scenario.workload;
  const bool payload = run.scenario.settings.nic.carries_payload;
  for (const workload::Membership& member : run.memberships[host]) {
    const workload::Collective& job = work.collectives[member.group];
    const std::uint64_t size = method_of(job).footprint(job);
    Region* region = nullptr;
    if (payload && size > 0) {
      Vector vector{Buffer(size),
                    workload::rank_input(run.inputs_of(member.group), member.rank, job.reduction),
                    job, member.rank};
      region = &vectors_.emplace(job.address, std::move(vector)).first->second.buffer;
    }
    memory.map(job.address, size, region);
  }
  if (!work.collectives.empty()) memory.map(kRepeatsBase, kFlowsBase - kRepeatsBase, nullptr);
  memory.map(kFlowsBase, work.jobs.empty() ? run.flow_index.offsets.back() : kFlowsBase,
             payload ? &flows_ : nullptr);
  if (payload && !run.scenario.lacks_nic.empty())
    memory.map(workload::kServerBase, workload::kServerBase, &server_);
}

std::span<std::uint8_t> HostData::bytes(workload::Extent extent) {
  if (vectors_.empty() || extent.bytes == 0 || extent.address >= workload::kRepeatsBase) return {};
  auto& [base, vector] = vector_at(extent.address);
  return vector.buffer.bytes().subspan(extent.address - base, extent.bytes);
}

void HostData::Vector::read_input(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  input.fill(offset, bytes);
  scale_input(job.reduction, rank, job.ranks(), bytes);
}

void HostData::end_call(const workload::Collective& job) {
  if (vectors_.empty() || job.bytes == 0 || !job.kind->reduces) return;
  Vector& vector = vector_at(job.address).second;
  if (std::exchange(vector.has_result, true)) return;  // only the first call carries data
  const workload::Extent result = method_of(job).result(job, vector.rank);
  scale_result(job.reduction, job.ranks(), bytes({job.address + result.address, result.bytes}));
}

void HostData::load(const workload::Load& load) {
  const std::span<std::uint8_t> target = bytes(load.extent);
  if (!target.empty()) vector_at(load.extent.address).second.read_input(load.offset, target);
}

void HostData::copy(const workload::Copy& copy) {
  const std::span<std::uint8_t> target = bytes(copy.extent);
  if (!target.empty())
    std::memmove(target.data(), bytes({copy.from, target.size()}).data(), target.size());
}

void HostData::combine(const workload::Combine& combine) {
  const std::span<std::uint8_t> target = bytes(combine.extent);
  alignas(64) Block block;
  for (std::size_t done = 0; done < target.size(); done += block.size()) {
    const std::span<std::uint8_t> piece =
        target.subspan(done, std::min(block.size(), target.size() - done));
    const std::span<std::uint8_t> operand = combine.operand
                                                ? bytes({*combine.operand + done, piece.size()})
                                                : std::span(block).first(piece.size());
    const auto& [base, vector] = vector_at(combine.extent.address);
    if (!combine.operand) vector.read_input(combine.extent.address - base + done, operand);
    const std::span<const std::uint8_t> operands[] = {piece, operand};
    reduce(combine.reduction, operands, piece);
  }
}

}  // namespace weft::runtime

#include "weft/workload/libraries/nccl/data_path.h"

#include <array>
#include <cstring>

#include "weft/reduce/arithmetic.h"

namespace weft::libraries::nccl {
namespace {

using Bytes = std::span<std::uint8_t>;

/// Calls copy(offset in the data, offset in the lines, bytes) for each run of data.
template <class Copy>
void for_each_line(Format format, std::size_t bytes, Copy copy) {
  const std::size_t run = format.line == format.data ? bytes : format.data;
  for (std::size_t done = 0; done < bytes; done += run)
    copy(done, done / format.data * format.line, std::min(run, bytes - done));
}

void pack(Format format, Bytes data, Bytes lines, std::uint64_t message) {
  if (format.line > format.data) std::ranges::fill(lines, static_cast<std::uint8_t>(message + 1));
  for_each_line(format, data.size(), [&](std::size_t from, std::size_t to, std::size_t bytes) {
    std::memcpy(&lines[to], &data[from], bytes);
  });
}

void unpack(Format format, Bytes lines, Bytes data) {
  for_each_line(format, data.size(), [&](std::size_t to, std::size_t from, std::size_t bytes) {
    std::memcpy(&data[to], &lines[from], bytes);
  });
}

}  // namespace

void DataPath::load(const Move& move, Extent extent, std::uint64_t input_offset) {
  if (move.source == Move::Source::Input) {
    call_.memory->read_input(call_.address, input_offset, value_);
  } else if (move.source == Move::Source::Output) {
    std::ranges::copy(memory(call_.rank, extent.address, extent.bytes), value_.begin());
  } else if (move.source == Move::Source::NvSwitch) {
    std::vector<std::span<const std::uint8_t>> operands;
    for (const std::uint32_t rank : schedule_.comm->members(schedule_.comm->node_of(call_.rank)))
      operands.emplace_back(memory(rank, extent.address, extent.bytes));
    reduce(call_.coll.reduction, operands, value_);
  }
}

void DataPath::store(const Move& move, Extent extent) const {
  if (move.sink == Move::Sink::None) return;
  const std::span<const std::uint32_t> ranks =
      move.sink == Move::Sink::Output
          ? std::span(&call_.rank, 1)
          : schedule_.comm->members(schedule_.comm->node_of(call_.rank));
  for (const std::uint32_t rank : ranks)
    std::ranges::copy(value_, memory(rank, extent.address, extent.bytes).begin());
}

void DataPath::run(const WarpGroup& group, const Step& step, Extent piece, Messages received,
                   Messages sent) {
  const Format format = format_of(group.protocol);
  std::array<std::uint64_t, 32> taken{};  // of each message, by the moves so far
  std::array<std::uint64_t, 32> given{};
  for (const Move& move : step.moves) {
    const Extent extent = step.moves.size() > 1
                              ? move.extent
                              : Extent{move.extent.address + piece.address, piece.bytes};
    if (extent.bytes == 0) continue;
    const auto lines = [&](const Connection& connection, std::uint64_t buffer,
                           std::uint64_t message, std::uint64_t& used) {
      const std::uint64_t offset =
          format.wire_bytes(piece.address + std::exchange(used, used + extent.bytes));
      return memory(call_.rank, buffer + connection.slot(message) * connection.slot_bytes + offset,
                    format.wire_bytes(extent.bytes));
    };
    value_.resize(extent.bytes);
    load(move, extent, move.input_offset.value_or(move.extent.address) + piece.address);
    bool has_value = move.source != Move::Source::None;
    for (std::size_t index = 0; index < group.receives.size(); ++index) {
      if ((move.from >> index & 1) == 0) continue;
      const Connection& connection = schedule_.connections[group.receives[index]];
      operand_.resize(extent.bytes);
      unpack(format, lines(connection, connection.landing, received[index], taken[index]),
             has_value ? operand_ : value_);
      const std::span<const std::uint8_t> operands[] = {value_, operand_};
      if (std::exchange(has_value, true)) reduce(call_.coll.reduction, operands, value_);
    }
    store(move, extent);
    for (std::size_t index = 0; index < group.sends.size(); ++index) {
      if ((move.to >> index & 1) == 0) continue;
      const Connection& connection = schedule_.connections[group.sends[index]];
      pack(format, value_, lines(connection, connection.source, sent[index], given[index]),
           sent[index]);
    }
  }
}

}  // namespace weft::libraries::nccl

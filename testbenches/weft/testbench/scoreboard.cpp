#include "weft/testbench/scoreboard.h"

#include <fmt/format.h>

#include <algorithm>

#include "weft/reduce/arithmetic.h"
#include "weft/reduce/exception_flags.h"
#include "weft/testbench/elements.h"
#include "weft/testbench/header_fields.h"

namespace weft::testbench {
namespace {

/// The bytes of each that are in use, in a transaction that is not an error.
std::vector<std::span<const std::uint8_t>> operands_of(const Transaction& transaction) {
  std::vector<std::span<const std::uint8_t>> operands;
  operands.reserve(transaction.operands.size());
  for (const PortBeat& beat : transaction.operands)
    operands.emplace_back(beat.data.data(), kBytesField.of(beat.header));
  return operands;
}

void check_status(const Transaction& transaction, bool error) {
  const PortBeat& result = transaction.result;
  std::uint8_t expected =
      error ? 0 : exception_flags(reduction_in(result.header), operands_of(transaction));
  for (const PortBeat& beat : transaction.operands) expected |= beat.bit_errors.status();
  if (result.status != expected) {
    throw CheckFailure(
        fmt::format("status: it is {:05b} in the result {:08x}, and should be {:05b}",
                    result.status, result.header, expected));
  }
  if (error && std::ranges::count(result.data, 0) != std::ssize(result.data))
    throw CheckFailure(
        fmt::format("padding: the result {:08x} is an error, with data", result.header));
}

void check_data(const Transaction& transaction) {
  const Bytes& actual = transaction.result.data;
  const Reduction reduction = reduction_in(transaction.result.header);
  const std::uint32_t bytes = kBytesField.of(transaction.result.header);
  Bytes expected(actual.size());
  reduce(reduction, operands_of(transaction), {expected.data(), bytes});

  const auto offset = std::size_t(
      std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin());
  if (offset == actual.size()) return;
  if (offset >= bytes) {
    throw CheckFailure(fmt::format("padding: byte {} of a result of {} bytes is {:02x}, not zero",
                                   offset, bytes, actual[offset]));
  }
  const std::size_t lane = offset / size_of(reduction.type);
  const auto hex = [&](const Bytes& data) {
    return fmt::format("{:0{}x}", element_at(data, reduction.type, lane),
                       2 * size_of(reduction.type));
  };
  std::string listed;
  for (const PortBeat& beat : transaction.operands) listed += hex(beat.data) + ' ';
  throw CheckFailure(fmt::format("data: in lane {}, the {} {} of {}is {}, but the design gave {}",
                                 lane, name_of(reduction.type), name_of(reduction.op), listed,
                                 hex(expected), hex(actual)));
}

}  // namespace

std::optional<Transaction> Scoreboard::observe(const Ports& ports, std::uint64_t cycle) {
  if (ports.out.result && !result_owed()) {
    throw CheckFailure("unexpected result: result_valid_o is high before every child has sent");
  }
  for (std::uint32_t child = 0; child < ports.children(); ++child) {
    if (ports.operand_moves(child)) waiting_[child].push_back({*ports.in.operands[child], cycle});
  }
  if (!ports.result_moves()) return std::nullopt;
  Transaction transaction = retire(*ports.out.result);
  check(transaction);
  return transaction;
}

Transaction Scoreboard::retire(const PortBeat& result) {
  Transaction transaction{.result = result};
  for (auto& queue : waiting_) {
    transaction.operands.push_back(std::move(queue.front().beat));
    transaction.arrivals.push_back(queue.front().cycle);
    queue.pop_front();
  }
  return transaction;
}

void Scoreboard::check(const Transaction& transaction) const {
  // A field on which the children differ may come from any of them.
  std::uint32_t expected = transaction.operands.front().header;
  std::uint32_t disputed = 0;
  bool is_lost = false;
  bool has_header = false;
  for (const PortBeat& beat : transaction.operands) {
    disputed |= beat.header ^ expected;
    is_lost |= beat.bit_errors.count == 2;
    has_header |= beat.bit_errors.count < 2 || beat.bit_errors.word < shape_.width / 8;
  }
  if (!has_header) disputed = ~0U;
  const bool error = is_lost || disputed != 0 || fault_in(expected, shape_.width) ||
                     !shape_.has_type(reduction_in(expected).type);
  expected = kErrorField.with(expected, error ? 1 : 0);

  const std::uint32_t actual = transaction.result.header;
  for (const HeaderField& field : kHeaderFields) {
    if (field.of(disputed & ~kErrorField.mask()) != 0 || field.of(actual ^ expected) == 0) continue;
    throw CheckFailure(fmt::format("header: {} is {} in the result {:08x}, and should be {}",
                                   field.name, field.of(actual), actual, field.of(expected)));
  }
  if (!error) check_data(transaction);
  if (shape_.ports.status) check_status(transaction, error);
}

void Scoreboard::reset() {
  for (auto& queue : waiting_) queue.clear();
}

bool Scoreboard::result_owed() const {
  return std::none_of(waiting_.begin(), waiting_.end(), [](auto& queue) { return queue.empty(); });
}

bool Scoreboard::empty() const {
  return std::all_of(waiting_.begin(), waiting_.end(), [](auto& queue) { return queue.empty(); });
}

void Scoreboard::expect_no_leftovers() const {
  for (std::uint32_t child = 0; child < waiting_.size(); ++child) {
    if (waiting(child) == 0) continue;
    throw CheckFailure(
        fmt::format("leftovers: {} beats of child {} have no result", waiting(child), child));
  }
}

}  // namespace weft::testbench

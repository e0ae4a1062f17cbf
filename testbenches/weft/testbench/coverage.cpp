#include "weft/testbench/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "weft/testbench/header_fields.h"
#include "weft/testbench/value_coverage.h"

namespace weft::testbench {
namespace {

constexpr std::uint32_t kLongRun = 8;
constexpr std::uint32_t kMaxChildrenPermuted = 4;

using Order = std::vector<std::uint32_t>;

Order child_order(std::size_t children) {
  Order order(children);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::string bin_of(const Order& order) { return fmt::format("order {}", fmt::join(order, " ")); }
std::string bin_of(Reduction reduction) {
  return fmt::format("{} {}", name_of(reduction.type), name_of(reduction.op));
}
std::string child_bin(std::uint32_t child, std::string_view event) {
  return fmt::format("child {} {}", child, event);
}
std::string length_bin(DataType type, std::uint32_t bytes, std::uint32_t width) {
  const char* length = bytes == width ? "full" : bytes == size_of(type) ? "one element" : "partial";
  return fmt::format("{} {}", name_of(type), length);
}
std::string error_bin(const BitErrors& errors, bool in_header) {
  if (in_header) return errors.count == 1 ? "one in the header" : "two in the header";
  return errors.count == 1 ? fmt::format("bit {} of a word", errors.bits[0]) : "two in a word";
}
std::string differing_bin(const HeaderField& field) {
  return fmt::format("{} differs", field.name);
}

}  // namespace

Coverage::Coverage(const Shape& shape) : shape_(shape), values_(value_groups(shape)) {
  const bool several = shape.children > 1;
  for (std::size_t code = 0; code < kDataTypeNames.size(); ++code) {
    const auto type = DataType(code);
    if (!shape.has_type(type)) continue;
    for (std::size_t op = 0; op < kReduceOpNames.size(); ++op) {
      const Reduction reduction{type, ReduceOp(op)};
      reductions_.add(bin_of(reduction), reduction.is_defined());
    }
    for (std::uint32_t bytes = size_of(type); bytes <= shape.width; bytes += size_of(type)) {
      lengths_.add(length_bin(type, bytes, shape.width));
    }
  }

  for (const std::string_view fault : kHeaderFaultNames) headers_.add(fault);
  for (const HeaderField& field : kHeaderFields) headers_.add(differing_bin(field), several);
  headers_.add("ends a segment");
  headers_.add("continues a segment");

  for (std::uint32_t bit = 0; shape.ports.flip && bit < BitErrors::kWordBits; ++bit)
    errors_.add(error_bin({.count = 1, .bits = {std::uint8_t(bit)}}, false));
  for (const std::string& bin : {error_bin({1}, true), error_bin({2}, true), error_bin({2}, false)})
    errors_.add(bin, shape.ports.flip);

  Order order = child_order(shape.children);
  arrivals_.add("all at once");
  arrivals_.add(bin_of(order), several);
  arrivals_.add(bin_of(Order(order.rbegin(), order.rend())), several);
  while (shape.children <= kMaxChildrenPermuted &&
         std::next_permutation(order.begin(), order.end())) {
    arrivals_.add(bin_of(order));
  }

  for (std::uint32_t child = 0; child < shape.children; ++child) {
    headers_.add(child_bin(child, "alone differs"), shape.children > 2);
    for (const char* place : {"first", "last"}) arrivals_.add(child_bin(child, place), several);
    for (const char* event : {"refused", "pauses"}) flow_.add(child_bin(child, event));
  }
  for (const char* bin : {"results back to back", "short stall", "long stall", "all refused",
                          "clock stopped when empty", "clock stopped with beats inside"}) {
    flow_.add(bin);
  }
  flow_.add("a child is a buffer ahead", several);
  for (const char* bin : {"empty", "beats moving", "result stalled", "buffer full"}) {
    resets_.add(bin);
  }
}

void Coverage::sample_cycle(const Ports& ports, bool clock_stopped, const Scoreboard& scoreboard) {
  std::uint32_t refused = 0;
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    if (!ports.offered(child)) {
      if (scoreboard.waiting(child) > 0) flow_.sample(child_bin(child, "pauses"));
    } else if (!ports.operand_moves(child)) {
      flow_.sample(child_bin(child, "refused"));
      ++refused;
    }
  }
  flow_.sample("all refused", refused == shape_.children);
  flow_.sample("a child is a buffer ahead", refused > 0 && !scoreboard.result_owed());
  flow_.sample(scoreboard.empty() ? "clock stopped when empty" : "clock stopped with beats inside",
               clock_stopped);

  flow_.sample("short stall", ports.result_moves() && stalls_in_a_row_ == 1);
  flow_.sample("long stall", ports.result_moves() && stalls_in_a_row_ >= kLongRun);
  stalls_in_a_row_ = ports.result_stalls() ? stalls_in_a_row_ + 1 : 0;
  results_in_a_row_ = ports.result_moves() ? results_in_a_row_ + 1 : 0;
  flow_.sample("results back to back", results_in_a_row_ == 2);
}

void Coverage::sample_reset(const Ports& ports, const Scoreboard& scoreboard) {
  const std::vector<bool>& ready = ports.out.operand_ready;
  resets_.sample("empty", scoreboard.empty());
  resets_.sample("beats moving", !scoreboard.empty() && ports.any_beat_moves());
  resets_.sample("result stalled", ports.result_stalls());
  resets_.sample("buffer full", std::find(ready.begin(), ready.end(), false) != ready.end());
}

void Coverage::sample_transaction(const Transaction& transaction) {
  sample_arrivals(transaction.arrivals);
  for (const PortBeat& beat : transaction.operands) {
    const BitErrors& errors = beat.bit_errors;
    if (errors.count > 0) errors_.sample(error_bin(errors, errors.word == shape_.width / 8));
  }
  const std::uint32_t header = transaction.result.header;
  if (kErrorField.of(header) != 0) return sample_headers(transaction);
  const Reduction reduction = reduction_in(header);
  reductions_.sample(bin_of(reduction));
  lengths_.sample(length_bin(reduction.type, kBytesField.of(header), shape_.width));
  headers_.sample(kLastField.of(header) != 0 ? "ends a segment" : "continues a segment");
  sample_values(values_, transaction);
}

void Coverage::sample_headers(const Transaction& transaction) {
  const std::vector<PortBeat>& beats = transaction.operands;
  std::uint32_t disputed = 0;
  for (std::uint32_t child = 0; child < shape_.children; ++child) {
    const std::uint32_t header = beats[child].header;
    const auto alike = std::count_if(beats.begin(), beats.end(),
                                     [&](const PortBeat& beat) { return beat.header == header; });
    if (alike == 1) headers_.sample(child_bin(child, "alone differs"));
    disputed |= header ^ beats.front().header;
  }
  for (const HeaderField& field : kHeaderFields) {
    if (field.of(disputed) != 0) headers_.sample(differing_bin(field));
  }
  if (const auto fault = fault_in(beats.front().header, shape_.width); fault && disputed == 0) {
    headers_.sample(kHeaderFaultNames[std::size_t(*fault)]);
  }
}

void Coverage::sample_arrivals(const std::vector<std::uint64_t>& arrivals) {
  Order order = child_order(arrivals.size());
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return arrivals[a] < arrivals[b]; });
  arrivals_.sample("all at once", arrivals[order.front()] == arrivals[order.back()]);
  const auto together = [&](auto a, auto b) { return arrivals[a] == arrivals[b]; };
  if (std::adjacent_find(order.begin(), order.end(), together) != order.end()) return;
  arrivals_.sample(bin_of(order));
  arrivals_.sample(child_bin(order.front(), "first"));
  arrivals_.sample(child_bin(order.back(), "last"));
}

std::vector<const CoverGroup*> Coverage::groups() const {
  std::vector all = {&reductions_, &lengths_, &headers_, &arrivals_, &flow_, &resets_};
  if (!errors_.bins().empty()) all.push_back(&errors_);
  for (const CoverGroup& group : values_) {
    if (!group.bins().empty()) all.push_back(&group);
  }
  return all;
}

std::vector<std::string> Coverage::missed() const {
  std::vector<std::string> names;
  for (const CoverGroup* group : groups()) {
    for (const auto& [bin, hits] : group->bins()) {
      if (hits == 0) names.push_back(fmt::format("{}: {}", group->name(), bin));
    }
  }
  return names;
}

std::string Coverage::report(bool every_bin) const {
  std::string text = fmt::format("  {:<36}{:>5}{:>6}{:>13}\n", "group", "hit", "bins", "min hits");
  std::size_t total = 0;
  for (const CoverGroup* group : groups()) {
    std::size_t hit = 0;
    std::uint64_t min = UINT64_MAX;
    std::string lines;
    for (const auto& [bin, hits] : group->bins()) {
      hit += hits != 0 ? 1 : 0;
      min = std::min(min, hits);
      if (every_bin) lines += fmt::format("    {:<45}{:>13}\n", bin, hits);
    }
    total += group->bins().size();
    text += fmt::format("  {:<36}{:>5}{:>6}{:>13}\n{}", group->name(), hit, group->bins().size(),
                        min, lines);
  }
  return text + fmt::format("  {:<36}{:>5}{:>6}\n", "all", total - missed().size(), total);
}

}  // namespace weft::testbench

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "weft/core/text.h"
#include "weft/workload/readers/chakra/chakra_file.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using Type = ChakraNode::Type;
using Nodes = std::vector<ChakraNode>;

/// A node holds an operator's arguments as Python prints them. "[1, [2, 3], 'a']" has three items,
/// and what is not a list has none.
std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  if (!list.starts_with('[') || !list.ends_with(']')) return items;
  std::int64_t depth = 0;
  bool is_quoted = false;
  for (std::size_t start = 1, at = 1; at < list.size(); ++at) {
    const char letter = list[at];
    if (letter == '\'') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (depth == 0 && (letter == ',' || letter == ']')) {
      if (at > start) items.push_back(trim(list.substr(start, at - start)));
      start = at + 1;
    }
    if (letter == '[') ++depth;
    if (letter == ']') --depth;
  }
  return items;
}

// [tensor id, storage id, offset, elements, bytes of an element, 'device']
std::optional<Tensor> tensor_of(std::string_view list) {
  if (!list.ends_with("']")) return std::nullopt;
  const std::vector<std::string_view> items = items_of(list);
  if (items.size() != 6) return std::nullopt;
  std::array<double, 5> numbers{};
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = to_number(items[index]).value_or(-1);
    if (numbers[index] < 0 || numbers[index] > 0x1p53) return std::nullopt;
  }
  const auto [id, storage, offset, elements, width] = numbers;
  const double end = (offset + elements) * width;
  if (elements * width < 1 || end > 0x1p53) return std::nullopt;
  return Tensor{static_cast<std::uint64_t>(storage), static_cast<std::uint64_t>(offset * width),
                static_cast<std::uint64_t>(end)};
}

/// The tensors at any depth that are not empty.
std::vector<Tensor> tensors_in(std::string_view values) {
  std::vector<Tensor> tensors;
  std::size_t start = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] == ']') {
      if (const auto tensor = tensor_of(values.substr(start, at + 1 - start)))
        tensors.push_back(*tensor);
    }
    if (values[at] == '[' || values[at] == ']') start = at;
  }
  return tensors;
}

/// What ProcessGroupNCCL logs of a call, as the operator record_param_comms.
struct Call {
  const ChakraNode* node = nullptr;
  std::string_view name;
  std::string_view inputs;
  std::string_view group;
  std::optional<std::int64_t> rank;  ///< in the group: the peer or the root
  std::string_view input_splits;
  std::string_view output_splits;

  bool is_message() const { return rank && (name == "send" || name == "recv"); }
};

std::string_view unquoted(std::string_view word) {
  return word.size() >= 2 && word.front() == '\'' ? word.substr(1, word.size() - 2) : "";
}

std::optional<Call> call_in(const ChakraNode& node) {
  const std::vector<std::string_view> items = items_of(node.input_values);
  if (items.size() < 7 || !items[5].starts_with('[') || !items[6].starts_with('[')) return {};
  const double rank = to_number(items[3]).value_or(-1);
  Call call{&node, unquoted(items[4]), items[0], {}, {}, items[5], items[6]};
  if (call.name.empty() || rank < 0 || rank >= kMaxRanks) return {};
  // A rank means nothing without its group, which older releases log only as an address.
  if (const std::vector<std::string_view> group = items_of(items[2]); !group.empty()) {
    call.group = unquoted(group[0]);
    call.rank = static_cast<std::int64_t>(rank);
  }
  return call;
}

const ChakraNode* sequencer_of(const Nodes& nodes, const ChakraNode& node) {
  return node.control.empty() ? nullptr : find_node(nodes, node.control.front());
}

/// The log is a kernel's caller, or the caller of that. A kernel has a copy of its caller's values.
std::optional<Call> call_of(const Nodes& nodes, const ChakraNode& kernel) {
  const ChakraNode* caller = sequencer_of(nodes, kernel);
  for (int level = 0; level < 2 && caller != nullptr; ++level) {
    if (caller->name == "record_param_comms") return call_in(*caller);
    caller = sequencer_of(nodes, *caller);
  }
  return call_in(kernel);
}

std::int64_t bytes_in(std::string_view values) {
  std::uint64_t bytes = 0;
  for (const Tensor& tensor : tensors_in(values))
    bytes = std::min(bytes + tensor.end - tensor.begin, workload::kLargestTransfer + 1);
  return static_cast<std::int64_t>(bytes);
}

void append(std::vector<Tensor>& tensors, std::string_view values) {
  for (const Tensor& tensor : tensors_in(values)) tensors.push_back(tensor);
}

void add_message(const Call& call, ChakraNode& kernel) {
  const bool is_send = call.name == "send";
  kernel.transfers.push_back({is_send, call.rank.value_or(0), bytes_in(call.inputs)});
  append(is_send ? kernel.reads : kernel.writes, call.inputs);
}

/// Splits count rows or elements, so only their ratios matter. Without splits, the parts are equal.
void add_splits(std::string_view splits, std::size_t peers, bool is_send, std::int64_t bytes,
                ChakraNode& kernel) {
  std::vector<double> parts;
  for (const std::string_view item : items_of(splits))
    parts.push_back(std::clamp(to_number(item).value_or(0), 0.0, 0x1p53));
  if (parts.empty()) parts.assign(peers, 1);
  const double total = std::max(std::accumulate(parts.begin(), parts.end(), 0.0), 1.0);
  std::int64_t peer = 0;
  for (const double part : parts) {
    kernel.transfers.push_back(
        {is_send, peer++, std::llround(static_cast<double>(bytes) * part / total)});
  }
}

void restore_collective(const Call& call, ChakraNode& kernel) {
  const std::string_view outputs = call.node->output_values;
  append(kernel.writes, outputs);
  // NCCL builds these two of sends and receives, which the converter takes for an all-to-all.
  if (call.name == "gather") kernel.kind = ChakraNode::kGather;
  if (call.name == "scatter") {
    kernel.kind = ChakraNode::kScatter;
    kernel.scattered_piece = bytes_in(outputs);
  }
  if (call.name == "gather" || call.name == "scatter" || call.name == "broadcast" ||
      call.name == "reduce") {
    kernel.root = call.rank;
  }
  const std::size_t peers =
      std::max(items_of(call.input_splits).size(), items_of(call.output_splits).size());
  if (kernel.kind != ChakraNode::kAllToAll || peers == 0) return;
  add_splits(call.input_splits, peers, true, bytes_in(call.inputs), kernel);
  add_splits(call.output_splits, peers, false, bytes_in(outputs), kernel);
}

void restore_tensors(const Nodes& nodes, ChakraNode& kernel) {
  const ChakraNode* const caller = sequencer_of(nodes, kernel);
  const std::string_view name = caller != nullptr ? caller->name : "";
  const std::vector<std::string_view> arguments = items_of(kernel.input_values);
  append(kernel.type == Type::Receive ? kernel.writes : kernel.reads, kernel.input_values);
  if (kernel.type == Type::Send) return;
  append(kernel.writes, kernel.output_values);
  if (arguments.empty()) return;
  const bool is_in_place = kernel.kind == ChakraNode::kAllReduce ||
                           kernel.kind == ChakraNode::kReduce ||
                           kernel.kind == ChakraNode::kBroadcast;
  if (is_in_place || name.ends_with('_')) append(kernel.writes, arguments[0]);
  // These operators take the output and then the input, and the converter adds up both.
  const bool has_both = kernel.kind == ChakraNode::kAllGather ||
                        kernel.kind == ChakraNode::kReduceScatter ||
                        kernel.kind == ChakraNode::kAllToAll;
  if (has_both && name.starts_with("c10d::") && arguments.size() > 1) {
    if (const std::int64_t bytes = bytes_in(arguments[1]); bytes > 0) kernel.bytes = bytes;
  }
}

}  // namespace

void restore_from_arguments(Nodes& nodes) {
  std::map<const ChakraNode*, ChakraNode*> kernel_of_log;
  for (ChakraNode& node : nodes) {
    if (node.is_on_host || node.type <= Type::Metadata) continue;
    const std::optional<Call> call = node.type >= Type::Send ? call_of(nodes, node) : std::nullopt;
    if (call && node.group.empty()) node.group = call->group;
    if (call && call->is_message() && !node.source && !node.destination) {
      node.type = call->name == "send" ? Type::Send : Type::Receive;
      if (call->node == &node || !kernel_of_log.emplace(call->node, &node).second)
        add_message(*call, node);
      continue;
    }
    if (call && node.type == Type::Collective) restore_collective(*call, node);
    restore_tensors(nodes, node);
  }
  // A batch of sends and receives is one kernel, which the converter hangs on the last of them.
  std::map<std::optional<std::int64_t>, std::vector<Call>> batch_of_thread;
  for (const ChakraNode& node : nodes) {
    const std::optional<Call> call =
        node.name == "record_param_comms" ? call_in(node) : std::nullopt;
    if (!call || !call->is_message()) continue;
    std::vector<Call>& batch = batch_of_thread[node.thread];
    batch.push_back(*call);
    const auto kernel = kernel_of_log.find(&node);
    if (kernel == kernel_of_log.end()) continue;
    for (const Call& each : std::exchange(batch, {})) {
      if (each.group == call->group) add_message(each, *kernel->second);
    }
  }
}

}  // namespace weft::readers

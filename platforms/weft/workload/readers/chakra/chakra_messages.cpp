#include <fmt/format.h>

#include <algorithm>

#include "weft/core/text.h"
#include "weft/workload/readers/chakra/chakra_steps.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using workload::Step;
using Type = ChakraNode::Type;
using Transfer = ChakraNode::Transfer;

/// The transfer's peer is a rank of the job.
Step step_of(const ChakraRank& in, const ChakraNode& node, Transfer transfer, std::uint32_t tag) {
  if (transfer.peer < 0 || transfer.peer >= in.ranks) {
    in.refuse(node, fmt::format("names rank {}, but there are files for ranks 0 to {}",
                                transfer.peer, in.ranks - 1));
  }
  return {.kind = transfer.is_send ? Step::Kind::Send : Step::Kind::Receive,
          .bytes = checked_size(transfer.bytes, in.where(node)),
          .peer = (static_cast<std::uint32_t>(transfer.peer) + in.ranks - in.rank) % in.ranks,
          .tag = tag,
          .line = node.record};
}

Step named_message(const ChakraRank& in, const ChakraNode& node, std::int64_t peer) {
  if (node.tag < 0 || node.tag >= Step::kAny)
    in.refuse(node, fmt::format("has the comm_tag {}, which is out of range", node.tag));
  const auto bytes = static_cast<std::int64_t>(in.size_of(node));
  return step_of(in, node, {node.type == Type::Send, peer, bytes},
                 static_cast<std::uint32_t>(node.tag));
}

/// A gather or a scatter. As for the other collectives, comm_size is the input.
std::vector<Transfer> star(const ChakraRank& in, const ChakraNode& node, std::int64_t place,
                           std::int64_t size) {
  const bool is_gather = node.kind == ChakraNode::kGather;
  const auto input = static_cast<std::int64_t>(in.size_of(node));
  const std::int64_t piece = is_gather ? input : node.scattered_piece.value_or(input / size);
  const std::int64_t root = node.root.value_or(0);
  if (place != root) return {{is_gather, root, piece}};
  std::vector<Transfer> transfers;
  transfers.reserve(size);
  for (std::int64_t peer = 0; peer < size; ++peer) transfers.push_back({!is_gather, peer, piece});
  return transfers;
}

std::vector<Step> within_group(const ChakraRank& in, const ChakraNode& node, GroupTable& groups) {
  const std::vector<std::uint32_t>& members = in.group_of(node);
  const std::int64_t size = members.empty() ? in.ranks : std::ssize(members);
  const std::int64_t place =
      members.empty() ? in.rank : std::ranges::find(members, in.rank) - members.begin();
  if (place == size)
    in.refuse(node, fmt::format("is in group {}, but rank {} is not", quote(node.group), in.rank));
  const std::uint32_t tag = groups.tag_of(node.group);
  std::vector<Step> steps;
  for (Transfer transfer : node.transfers.empty() ? star(in, node, place, size) : node.transfers) {
    if (transfer.peer >= size)
      in.refuse(node, fmt::format("names rank {} of a group of {}", transfer.peer, size));
    if (node.type == Type::Collective && (transfer.peer == place || transfer.bytes == 0)) continue;
    if (!members.empty()) transfer.peer = members[transfer.peer];
    steps.push_back(step_of(in, node, transfer, tag));
  }
  return steps;
}

}  // namespace

bool is_made_of_messages(const ChakraRank& rank, const ChakraNode& node) {
  if (node.is_on_host || node.type < Type::Send) return false;
  // One rank's splits say nothing of the others', so a lone file's all-to-all stays an even one.
  return node.type != Type::Collective || node.kind == ChakraNode::kGather ||
         node.kind == ChakraNode::kScatter || (!node.transfers.empty() && !rank.stands_for_all);
}

std::vector<Step> messages_of(const ChakraRank& rank, const ChakraNode& node, GroupTable& groups) {
  if (node.type == Type::Collective) return within_group(rank, node, groups);
  const bool is_send = node.type == Type::Send;
  const std::optional<std::int64_t> peer = is_send ? node.destination : node.source;
  if (!peer && node.transfers.empty()) {
    rank.refuse(node, fmt::format("has no {}, so it cannot be replayed; Chakra's PyTorch converter "
                                  "leaves out the peers of sends and receives, and no "
                                  "record_param_comms names this one's, so it must be added",
                                  is_send ? "comm_dst" : "comm_src"));
  }
  if (rank.stands_for_all) {
    rank.refuse(node,
                "is a send or a receive, so this file cannot stand for every rank; put the "
                "other ranks' files beside it, as <prefix>.<rank>.et");
  }
  return peer ? std::vector{named_message(rank, node, *peer)} : within_group(rank, node, groups);
}

}  // namespace weft::readers

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "weft/core/quantity.h"
#include "weft/workload/readers/dependencies.h"
#include "weft/workload/readers/msccl/msccl_plan.h"

namespace weft::readers {
namespace {

using Plan = MscclPlan;
using Id = workload::Expressions::Id;

/// A step, among those of all ranks.
struct Item {
  std::uint32_t rank = 0;
  std::uint32_t block = 0;
  std::uint32_t index = 0;
  Plan::Step* step = nullptr;
};

/// The messages from one rank to another on a channel, as items at each end.
struct Connection {
  Indices sends;
  Indices receives;
};

class Linker {
 public:
  Linker(Plan& plan, const TextFile& file) : plan_(plan), file_(file) {}

  std::vector<std::string> link() {
    for (std::uint32_t rank = 0; rank < plan_.ranks(); ++rank) add_gpu(rank);
    for (const auto& [ends, connection] : connections_) pair_up(ends, connection);
    const Ordering ordering = order_of(waits_for_);
    if (!ordering.cycle.empty()) {
      const auto name = [&](std::uint32_t item) {
        return fmt::format("GPU {} tb {} step {} (line {})", items_[item].rank, items_[item].block,
                           items_[item].index, items_[item].step->line);
      };
      refuse(ordering.cycle.front(),
             "the algorithm deadlocks: " + describe_cycle(ordering.cycle, name));
    }
    if (plan_.kind->reduces) follow_sums(ordering.order);
    return std::move(warnings_);
  }

 private:
  using Ends = std::array<std::uint32_t, 3>;  // sender, receiver and channel

  [[noreturn]] void refuse(std::uint32_t item, std::string_view cause) const {
    throw InputError(file_.at(items_[item].step->line), cause);
  }

  void add_gpu(std::uint32_t rank) {
    std::vector<Plan::Block>& blocks = plan_.gpus[rank];
    const auto first = static_cast<std::uint32_t>(items_.size());
    Indices first_of_block;
    Plan::Landing next;
    for (std::uint32_t id = 0; id < blocks.size(); ++id) {
      first_of_block.push_back(static_cast<std::uint32_t>(items_.size()));
      Plan::Block& block = blocks[id];
      for (std::uint32_t index = 0; index < block.steps.size(); ++index) {
        Plan::Step& step = block.steps[index];
        const auto item = static_cast<std::uint32_t>(items_.size());
        items_.push_back({rank, id, index, &step});
        waits_for_.push_back(index == 0 ? Indices{} : Indices{item - 1});
        if (step.action.sends)
          join(connections_[{rank, block.send_peer, block.channel}].sends, item);
        if (step.action.receives)
          join(connections_[{block.receive_peer, rank, block.channel}].receives, item);
        step.own = next;
        if (step.action.receives) ++next.tag;
        if (step.action.receives || step.action.sends) next.slot += step.count;
      }
    }
    plan_.slots = std::max(plan_.slots, next.slot);
    plan_.tags = std::max(plan_.tags, next.tag);
    for (std::uint32_t item = first; item < items_.size(); ++item) add_wait(item, first_of_block);
  }

  void join(Indices& end, std::uint32_t item) const {
    if (!end.empty() && items_[end.back()].block != items_[item].block) {
      refuse(item, fmt::format("thread blocks {} and {} of GPU {} share a peer and a channel, so "
                               "their messages have no order",
                               items_[end.back()].block, items_[item].block, items_[item].rank));
    }
    end.push_back(item);
  }

  void add_wait(std::uint32_t item, const Indices& first_of_block) {
    const Plan::Step& step = *items_[item].step;
    const std::vector<Plan::Block>& blocks = plan_.gpus[items_[item].rank];
    if (step.awaited_block == Plan::kNone) return;
    if (step.awaited_block >= blocks.size() ||
        step.awaited_step >= blocks[step.awaited_block].steps.size()) {
      refuse(item, fmt::format("the step waits for step {} of thread block {}, which GPU {} lacks",
                               step.awaited_step, step.awaited_block, items_[item].rank));
    }
    const std::uint32_t awaited = first_of_block[step.awaited_block] + step.awaited_step;
    waits_for_[item].push_back(awaited);
    if (!items_[awaited].step->announces && warnings_.empty()) {
      warnings_.push_back(message_at(
          file_.at(items_[awaited].step->line),
          "line {} waits for this step, so MSCCL's own runtime would need hasdep=\"1\" here",
          step.line));
    }
  }

  void pair_up(const Ends& ends, const Connection& connection) {
    const auto& [sends, receives] = connection;
    if (sends.size() != receives.size()) {
      refuse(sends.size() > receives.size() ? sends[receives.size()] : receives[sends.size()],
             fmt::format("GPU {} sends {} to GPU {} on channel {}, but GPU {} waits for {}",
                         ends[0], count_of(sends.size(), "message"), ends[1], ends[2], ends[1],
                         receives.size()));
    }
    for (std::size_t index = 0; index < sends.size(); ++index) {
      Plan::Step& send = *items_[sends[index]].step;
      const Plan::Step& receive = *items_[receives[index]].step;
      if (send.count != receive.count) {
        refuse(sends[index],
               fmt::format("GPU {} sends {}, but GPU {} waits for {} on line {}", ends[0],
                           count_of(send.count, "chunk"), ends[1], receive.count, receive.line));
      }
      send.remote = receive.own;
      waits_for_[receives[index]].push_back(sends[index]);
    }
  }

  void follow_sums(const Indices& order) {
    std::vector<std::vector<Id>> places(plan_.ranks());
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Id>>
        in_flight;  // by rank and tag
    for (std::uint32_t rank = 0; rank < plan_.ranks(); ++rank) {
      places[rank].resize(plan_.places, workload::Expressions::kUndefined);
      for (std::uint32_t chunk = 0; chunk < plan_.chunks; ++chunk)
        places[rank][chunk] = plan_.sums.input(rank, chunk);
    }
    for (const std::uint32_t item : order) {
      const std::uint32_t rank = items_[item].rank;
      const Plan::Step& step = *items_[item].step;
      std::vector<Id>& own = places[rank];
      std::vector<Id> values(step.count);
      if (step.action.receives)
        values = std::move(in_flight.extract({rank, step.own.tag}).mapped());
      for (std::uint32_t chunk = 0; chunk < step.count; ++chunk) {
        Id& value = values[chunk];
        if (step.action.combines) {
          const Id first = step.action.receives ? value : own[step.destination + chunk];
          value = plan_.sums.combine(first, own[step.source + chunk]);
        } else if (!step.action.receives) {
          value = own[step.source + chunk];
        }
        if (step.action.stores) own[step.destination + chunk] = value;
      }
      if (!step.action.sends) continue;
      const std::uint32_t peer = plan_.gpus[rank][items_[item].block].send_peer;
      in_flight[{peer, step.remote.tag}] = std::move(values);
    }
    for (const std::vector<Id>& own : places) {
      const auto output = own.begin() + plan_.output_base();
      plan_.outputs.emplace_back(output, output + plan_.chunks);
    }
  }

  Plan& plan_;
  const TextFile& file_;
  std::vector<Item> items_;
  std::vector<Indices> waits_for_;
  std::map<Ends, Connection> connections_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::vector<std::string> link_msccl(MscclPlan& plan, const TextFile& file) {
  return Linker(plan, file).link();
}

}  // namespace weft::readers

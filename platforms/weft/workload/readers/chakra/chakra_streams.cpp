#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "weft/workload/readers/chakra/chakra_steps.h"
#include "weft/workload/readers/dependencies.h"
#include "weft/workload/readers/fields.h"

namespace weft::readers {
namespace {

using workload::Step;
using Records = std::vector<const ChakraNode*>;

/// The step that last wrote each byte of each storage.
class Writers {
 public:
  void write(const Tensor& tensor, std::uint32_t step) {
    const auto end =
        runs_.emplace(Place{tensor.storage, tensor.end}, at(tensor.storage, tensor.end));
    runs_.erase(runs_.lower_bound({tensor.storage, tensor.begin}), end.first);
    runs_[{tensor.storage, tensor.begin}] = step;
  }

  template <class Visit>
  void for_each(const Tensor& tensor, Visit visit) const {
    for (auto run = std::prev(runs_.upper_bound({tensor.storage, tensor.begin}));
         run != runs_.end() && run->first < Place{tensor.storage, tensor.end}; ++run) {
      if (run->second != kNobody) visit(run->second);
    }
  }

 private:
  using Place = std::pair<std::uint64_t, std::uint64_t>;
  static constexpr std::uint32_t kNobody = ~0U;

  std::uint32_t at(std::uint64_t storage, std::uint64_t byte) const {
    return std::prev(runs_.upper_bound({storage, byte}))->second;
  }

  std::map<Place, std::uint32_t> runs_{{{0, 0}, kNobody}};  // each lasts until the next
};

// Neither the ids nor the file's order need match the order of launches. So kernels are sorted by
// their recorded start, and then by the last host operator that they wait for.
void sort_by_launch(const Records& nodes, std::vector<Step>& steps) {
  std::vector<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>> launches;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const ChakraNode& node = *nodes[steps[index].line];
    std::uint32_t launch = index;
    for (const std::uint32_t earlier : steps[index].after) {
      if (node.stream && nodes[steps[earlier].line]->is_on_host) launch = earlier;
    }
    launches.emplace_back(node.stream ? node.start : 0, launch, index);
  }
  std::ranges::sort(launches);
  Indices turns(steps.size());
  for (std::uint32_t turn = 0; turn < turns.size(); ++turn)
    turns[std::get<2>(launches[turn])] = turn;
  sort_steps(steps, turns);
}

}  // namespace

void find_streams(std::vector<ChakraNode>& nodes) {
  std::set<std::int64_t> host_threads;
  for (const ChakraNode& node : nodes) {
    if (node.is_on_host && node.thread) host_threads.insert(*node.thread);
  }
  for (ChakraNode& node : nodes) {
    if (node.is_on_host || node.type <= ChakraNode::Type::Metadata) {
      node.stream.reset();  // the converter gives these stream 0
    } else if (!node.stream && node.thread && !host_threads.empty() &&
               !host_threads.contains(*node.thread)) {
      node.stream = node.thread;
    }
  }
}

void order_streams(const std::string& file, const Records& node_of_record,
                   std::vector<Step>& steps) {
  const auto node_of = [&](const Step& step) { return node_of_record[step.line]; };
  if (std::ranges::none_of(steps,
                           [&](const Step& step) { return node_of(step)->stream.has_value(); })) {
    return;
  }
  sort_by_launch(node_of_record, steps);

  // Every new dependency is on an earlier step, so none can make a cycle.
  std::map<std::int64_t, std::uint32_t> last_of_stream;
  Writers writers;
  std::uint64_t dependencies = 0;
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    const ChakraNode& node = *node_of(steps[index]);
    if (!node.stream) continue;
    std::map<std::optional<std::int64_t>, std::uint32_t> awaited;  // the latest of each stream
    const auto await = [&](std::uint32_t earlier) {
      if (++dependencies > kMaxDependencies) {
        throw InputError(record_in(file, node.record),
                         over_limit(kMaxDependencies, "dependency", "dependencies"));
      }
      std::uint32_t& latest = awaited[node_of(steps[earlier])->stream];
      latest = std::max(latest, earlier);
    };
    const auto [last, is_first] = last_of_stream.try_emplace(*node.stream, index);
    if (!is_first) await(std::exchange(last->second, index));
    for (const Tensor& tensor : node.reads) writers.for_each(tensor, await);
    for (const Tensor& tensor : node.writes) writers.write(tensor, index);
    for (const auto& [stream, earlier] : awaited) steps[index].after.push_back(earlier);
  }
}

}  // namespace weft::readers

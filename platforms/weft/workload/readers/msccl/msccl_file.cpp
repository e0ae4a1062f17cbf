#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "weft/core/quantity.h"
#include "weft/core/text.h"
#include "weft/workload/readers/fields.h"
#include "weft/workload/readers/msccl/msccl_plan.h"
#include "weft/workload/readers/msccl/xml_element.h"

namespace weft::readers {
namespace {

using workload::CollectiveKind;
using Plan = MscclPlan;

constexpr std::int64_t kMaxChunks = 1 << 23;  // that all ranks hold, and that all steps move
constexpr std::int64_t kMaxChannels = 256;
constexpr std::int64_t kLargestIndex = XmlDocument::kMaxTags;

constexpr std::pair<std::string_view, const CollectiveKind*> kMscclKinds[] = {
    {"allreduce", workload::kAllReduce},
    {"allgather", workload::kAllGather},
    {"reduce_scatter", workload::kReduceScatter},
    {"reducescatter", workload::kReduceScatter},
    {"alltoall", workload::kAllToAll},
    {"reduce", workload::kReduce},
    {"broadcast", workload::kBroadcast}};

constexpr std::pair<std::string_view, Plan::Protocol> kProtocols[] = {
    {"simple", Plan::Protocol::Simple},
    {"ll", Plan::Protocol::LL},
    {"ll128", Plan::Protocol::LL128}};

constexpr std::pair<std::string_view, Plan::Action> kActions[] = {
    {"s", {.sends = true}},
    {"r", {.receives = true, .stores = true}},
    {"rcs", {.receives = true, .stores = true, .sends = true}},
    {"rrc", {.receives = true, .combines = true, .stores = true}},
    {"rrs", {.receives = true, .combines = true, .sends = true}},
    {"rrcs", {.receives = true, .combines = true, .stores = true, .sends = true}},
    {"cpy", {.stores = true}},
    {"re", {.combines = true, .stores = true}},
    {"nop", {}}};

template <class Value, std::size_t kCount>
Value choose(const XmlElement& element, std::string_view attribute,
             const std::pair<std::string_view, Value> (&choices)[kCount]) {
  const std::string word = element.word(attribute);
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (word == name) return value;
    names.emplace_back(name);
  }
  element.fail(
      fmt::format("{} is {}, but Weft runs only {}", attribute, quote(word), one_of(names)));
}

/// -1 becomes kNone.
std::uint32_t index(const XmlElement& element, std::string_view attribute, std::int64_t min,
                    std::int64_t max, std::optional<std::int64_t> fallback = {}) {
  return static_cast<std::uint32_t>(element.number(attribute, min, max, fallback));
}

/// Puts elements in the order of an attribute that numbers them from 0.
std::vector<XmlElement> numbered(const std::vector<XmlElement>& elements,
                                 std::string_view attribute) {
  std::vector<XmlElement> sorted = elements;
  std::vector<bool> is_taken(elements.size());
  for (const XmlElement& element : elements) {
    const std::string_view key = attribute == "s" && element.find("step") ? "step" : attribute;
    const std::uint32_t place = index(element, key, 0, std::ssize(elements) - 1);
    if (is_taken[place])
      element.fail(fmt::format("a second {} has {} {}", quote(element.name()), key, place));
    is_taken[place] = true;
    sorted[place] = element;
  }
  return sorted;
}

class MscclParser {
 public:
  Plan parse(const XmlElement& algo) {
    if (!equal_ignoring_case(algo.name(), "algo")) {
      algo.fail(fmt::format("this XML starts with {}, but an MSCCL algorithm starts with 'algo'",
                            quote(algo.name())));
    }
    const std::vector<XmlElement> gpus = algo.children({"gpu"});
    const std::uint32_t ranks = index(algo, "ngpus", 1, kMaxRanks);
    if (gpus.size() != ranks)
      algo.fail(fmt::format("ngpus is {}, but the file describes {}", ranks, gpus.size()));
    plan_.gpus.resize(ranks);
    read_settings(algo);
    for (const XmlElement& gpu : numbered(gpus, "id")) {
      scratch_ = index(gpu, "s_chunks", 0, kMaxChunks, 0);
      plan_.places = std::max(plan_.places, scratch_base() + scratch_);
      if (std::int64_t{plan_.places} * ranks > kMaxChunks)
        gpu.fail("the ranks' buffers hold " + over_limit(kMaxChunks, "chunk"));
      for (const XmlElement& block : numbered(gpu.children({"tb"}), "id"))
        plan_.gpus[rank_].push_back(read_block(block));
      ++rank_;
    }
    return std::move(plan_);
  }

 private:
  std::uint32_t scratch_base() const { return plan_.output_base() + plan_.chunks; }

  void read_settings(const XmlElement& algo) {
    constexpr std::int64_t kAnySize = std::numeric_limits<std::int64_t>::max();
    plan_.name = printable(algo.find("name").value_or("msccl").substr(0, 80));
    plan_.kind = choose(algo, "coll", kMscclKinds);
    if (algo.find("proto")) plan_.protocol = choose(algo, "proto", kProtocols);
    plan_.is_in_place = algo.number("inplace", 0, 1, 0) == 1;
    plan_.chunks = index(algo, "nchunksperloop", 1, kMaxChunks);
    plan_.min_bytes = algo.number("minBytes", 0, kAnySize, 0);
    if (const std::int64_t max = algo.number("maxBytes", 0, kAnySize, 0)) plan_.max_bytes = max;
    if (plan_.kind->has_root() && algo.find("root"))
      plan_.root = index(algo, "root", 0, plan_.ranks() - 1);
    if (plan_.kind->has_equal_parts() && plan_.chunks % plan_.ranks() != 0) {
      algo.fail(fmt::format("nchunksperloop is {}, which does not divide among {}", plan_.chunks,
                            count_of(plan_.ranks(), "rank")));
    }
  }

  Plan::Block read_block(const XmlElement& element) {
    Plan::Block block{.send_peer = index(element, "send", -1, plan_.ranks() - 1, -1),
                      .receive_peer = index(element, "recv", -1, plan_.ranks() - 1, -1),
                      .channel = index(element, "chan", 0, kMaxChannels - 1, 0)};
    if (block.send_peer == rank_ || block.receive_peer == rank_)
      element.fail(fmt::format("GPU {} names itself as a peer", rank_));
    for (const XmlElement& child : numbered(element.children({"step", "op"}), "s")) {
      const Plan::Action action = block.steps.emplace_back(read_step(child)).action;
      if (action.sends && block.send_peer == Plan::kNone)
        child.fail("the step sends, but its thread block has no peer to send to");
      if (action.receives && block.receive_peer == Plan::kNone)
        child.fail("the step receives, but its thread block has no peer to receive from");
    }
    return block;
  }

  Plan::Step read_step(const XmlElement& element) {
    element.children({});
    Plan::Step step{.action = choose(element, "type", kActions),
                    .awaited_block = index(element, "depid", -1, kLargestIndex, -1),
                    .announces = element.number("hasdep", 0, 1, 1) == 1,
                    .line = element.line()};
    if (step.awaited_block != Plan::kNone)
      step.awaited_step = index(element, "deps", 0, kLargestIndex);
    if (!step.action.stores && !step.action.sends) return step;
    step.count = index(element, "cnt", 1, kMaxChunks, 1);
    if ((moved_ += step.count) > kMaxChunks)
      element.fail("the steps move " + over_limit(kMaxChunks, "chunk"));
    if (step.action.reads_source()) step.source = read_place(element, "src", step.count);
    if (step.action.stores) step.destination = read_place(element, "dst", step.count);
    return step;
  }

  // Files give 0 as the size of a buffer that is in place, so the collective decides the sizes.
  std::uint32_t read_place(const XmlElement& element, std::string side, std::uint32_t count) const {
    if (!element.find(side + "buf") && element.find("buf")) side.clear();
    const std::string buffer = element.word(side + "buf");
    Plan::Span span{scratch_base(), scratch_};
    if (buffer == "i") {
      span = plan_.input(rank_);
    } else if (buffer == "o") {
      span = plan_.output(rank_);
      span.first += plan_.output_base();
    } else if (buffer != "s") {
      element.fail(fmt::format("{}buf is {}, but must be i, o or s", side, quote(buffer)));
    }
    const std::uint32_t offset = index(element, side + "off", 0, kMaxChunks);
    if (offset + count > span.count) {
      element.fail(fmt::format("the step reaches chunk {} of buffer '{}', which has {}",
                               offset + count - 1, buffer, count_of(span.count, "chunk")));
    }
    return span.first + offset;
  }

  Plan plan_;
  std::uint32_t rank_ = 0;
  std::uint32_t scratch_ = 0;  // that rank's chunks
  std::int64_t moved_ = 0;
};

}  // namespace

MscclPlan parse_msccl(const TextFile& file) {
  const XmlDocument document(file);
  return MscclParser().parse(document.root());
}

}  // namespace weft::readers

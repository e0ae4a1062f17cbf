#include "weft/launch/rdma/devices.h"

#include "weft/plan/workload/aggregation_manager.h"

namespace weft::launch {
namespace {

// On the host's bus, clear of a workload's and of programs' memory.
constexpr std::uint64_t kInterruptsAddress = std::uint64_t{0xf} << 60;
constexpr std::uint64_t kContextsAddress = kInterruptsAddress + 1_MiB;
constexpr std::uint64_t kContextsBytes = 16_KiB;

constexpr weft_command kCreates[] = {WEFT_COMMAND_CREATE_QP, WEFT_COMMAND_CREATE_SRQ,
                                     WEFT_COMMAND_CREATE_CQ, WEFT_COMMAND_REGISTER};
constexpr weft_command kDestroys[] = {WEFT_COMMAND_DESTROY_QP, WEFT_COMMAND_DESTROY_SRQ,
                                      WEFT_COMMAND_DESTROY_CQ, WEFT_COMMAND_DEREGISTER};

template <class Arguments>
void run_unheard(const cycle::Card& card, weft_command code, const Arguments& arguments) {
  card.adapter->run_command(code,
                            {reinterpret_cast<const std::uint8_t*>(&arguments), sizeof arguments},
                            [](Commands::Reply) {});
}

std::uint64_t event_source(std::uint32_t context, std::uint64_t queue) {
  return std::uint64_t{context} << 32 | queue;
}

}  // namespace

Devices::Devices(cycle::Platform& platform, GuestHost& guest, std::uint32_t ranks,
                 Scheduler& scheduler, Timelines& timelines)
    : run_(platform.run),
      host_(*platform.hosts[guest.index]),
      guest_(guest),
      ranks_(ranks),
      scheduler_(scheduler),
      memory_(host_.memory(), [this](bool is_ring) { scheduler_.on_dma(guest_, is_ring); }) {
  host_.memory().map(kInterruptsAddress, host_.cards().size() * sizeof(std::uint32_t), this);
  host_.memory().map(kContextsAddress, kContextsBytes, nullptr);
  for (const cycle::Card& card : host_.cards()) {
    const std::uint64_t interrupts = kInterruptsAddress + timelines_.size() * sizeof(std::uint32_t);
    if (auto* const built_in = dynamic_cast<RingQueues*>(card.queues.get())) {
      built_in->boot(interrupts);
    } else {
      run_unheard(card, WEFT_COMMAND_OPEN,
                  weft_open_command{kContextsAddress, kContextsBytes, interrupts});
    }
    card.adapter->observe(timelines_.emplace_back(&timelines.add_card(guest.index, host_)));
  }
}

Devices::~Devices() {
  host_.memory().unmap(kInterruptsAddress);
  for (const cycle::Card& card : host_.cards()) card.adapter->observe(nullptr);
}

const cycle::Card& Devices::card_at(std::uint64_t index) const {
  if (index >= host_.cards().size()) throw CallError{ENODEV};
  return host_.cards()[index];
}

Time Devices::next_write() const {
  const Time now = scheduler_.agenda.now();
  Time next = kNever;
  for (const cycle::Card& card : host_.cards())
    next = std::min(next, card.pcie ? card.pcie->next_write(now) : now);
  return next;
}

Verdict Devices::serve(Thread& thread) {
  switch (thread.argument(0)) {
    case WEFT_CALL_DEVICES:
      return Verdict::returns(std::ssize(host_.cards()));
    case WEFT_CALL_FIRST_NUMBER:
      return Verdict::returns(run_.scenario.has_workload ? plan::kFirstProgramNumber : 0);
    case WEFT_CALL_NEW_DOMAIN:
      return Verdict::returns(++domains_made_);
    case WEFT_CALL_READ:
      if (thread.argument(2) == WEFT_REGISTER_EVENT) throw CallError{EPERM};
      return Verdict::returns(card_at(thread.argument(1))
                                  .registers->read(static_cast<std::uint32_t>(thread.argument(2))));
    case WEFT_CALL_OPEN:
      card_at(thread.argument(1));
      contexts_.emplace(++contexts_made_,
                        Context{thread.process, static_cast<std::uint32_t>(thread.argument(1))});
      return Verdict::returns(contexts_made_);
    case WEFT_CALL_JOIN:
      join_group(thread);
      return Verdict::returns(0);
    default:
      const auto entry = contexts_.find(static_cast<std::uint32_t>(thread.argument(1)));
      if (entry == contexts_.end() || &entry->second.process != &thread.process)
        throw CallError{EBADF};
      return serve_context(thread, entry);
  }
}

Verdict Devices::serve_context(Thread& thread, Contexts::iterator entry) {
  Context& context = entry->second;
  switch (thread.argument(0)) {
    case WEFT_CALL_COMMAND:
      return run_command(thread, entry);
    case WEFT_CALL_DOORBELL:
      ring_doorbell(thread, context);
      break;
    case WEFT_CALL_MAP: {
      const std::uint64_t bus_address =
          memory_.map(thread.process, thread.argument(2), thread.argument(3),
                      static_cast<weft_mapping>(thread.argument(4) % 4));
      context.mappings.insert(bus_address);
      return Verdict::returns(static_cast<std::int64_t>(bus_address));
    }
    case WEFT_CALL_UNMAP:
      if (context.mappings.erase(thread.argument(2)) > 0) memory_.unmap(thread.argument(2));
      break;
    case WEFT_CALL_NOTIFY:
      events_.assign(event_source(entry->first, thread.argument(2)),
                     thread.process.borrow(thread.integer(3)));
      break;
    case WEFT_CALL_CLOSE:
      close(entry);
      break;
    case WEFT_CALL_TAKEN:
      timelines_[context.card]->on_taken(static_cast<std::uint32_t>(thread.argument(2)),
                                         static_cast<std::uint32_t>(thread.argument(3)));
      break;
    default:
      throw CallError{EINVAL};
  }
  return Verdict::returns(0);
}

void Devices::ring_doorbell(const Thread& thread, const Context& context) {
  std::array<std::uint8_t, sizeof(weft_doorbell) + WEFT_LARGEST_PUSH> message{};
  if (thread.argument(2) < WEFT_REGISTER_RECEIVE_DOORBELL || thread.argument(4) > message.size())
    throw CallError{EINVAL};
  const auto bytes = std::span(message).first(thread.argument(4));
  thread.process.read(thread.argument(3), std::as_writable_bytes(bytes));
  if (thread.argument(2) == WEFT_REGISTER_SEND_DOORBELL)
    timelines_[context.card]->on_post(load<weft_doorbell>(bytes), scheduler_.agenda.now());
  card_at(context.card)
      .registers->write(static_cast<std::uint32_t>(thread.argument(2)), bytes.data(),
                        static_cast<std::uint32_t>(bytes.size()));
}

Verdict Devices::run_command(Thread& thread, Contexts::iterator entry) {
  const auto code = static_cast<std::uint32_t>(thread.argument(2));
  const auto arguments = thread.process.load<std::array<std::uint8_t, 64>>(thread.argument(3));
  // The NIC is open already, and is others' too.
  if (code == WEFT_COMMAND_RESET || code == WEFT_COMMAND_OPEN)
    return Verdict::returns(WEFT_OUTCOME_DONE);
  thread.is_idle = code == WEFT_COMMAND_QUERY_QP;
  card_at(entry->second.card)
      .adapter->run_command(
          code, arguments, [alive = std::weak_ptr(alive_), id = thread.id](Commands::Reply reply) {
            const auto scheduler = alive.lock();
            Thread* const caller = scheduler ? (*scheduler)->find_thread(id) : nullptr;
            if (caller == nullptr) return;
            caller->result = std::int64_t{reply.result} << WEFT_RESULT_SHIFT | reply.outcome;
            if (caller->wait == Thread::Wait::Nic) (*scheduler)->wake(*caller);
          });
  // Only a command that has succeeded takes time.
  const std::int64_t answer = thread.result.value_or(WEFT_OUTCOME_DONE);
  if (answer % (1 << WEFT_RESULT_SHIFT) == WEFT_OUTCOME_DONE)
    note_command(entry, code, arguments, static_cast<std::uint32_t>(answer >> WEFT_RESULT_SHIFT));
  if (thread.result) return Verdict::returns(answer);
  scheduler_.block(thread, Thread::Wait::Nic);
  return Verdict::waits();
}

void Devices::note_command(Contexts::iterator entry, std::uint32_t code,
                           std::span<const std::uint8_t> arguments, std::uint32_t result) {
  Context& context = entry->second;
  const auto handle = load<std::uint32_t>(arguments);
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    if (code == kCreates[kind]) context.handles[kind].insert(result);
    if (code == kDestroys[kind]) context.handles[kind].erase(handle);
  }
  Timelines::Card& timeline = *timelines_[context.card];
  if (code == WEFT_COMMAND_CREATE_QP || code == WEFT_COMMAND_RESET_QP)
    timeline.add_qp(code == WEFT_COMMAND_CREATE_QP ? result : handle);
  if (code == WEFT_COMMAND_DESTROY_QP) timeline.remove_qp(handle);
  if (code == WEFT_COMMAND_CREATE_CQ) ++context.process.completion_queues;
  if (code == WEFT_COMMAND_DESTROY_CQ) {
    --context.process.completion_queues;
    timeline.remove_cq(handle);
    events_.assign(event_source(entry->first, handle), File());
  }
  if (code == WEFT_COMMAND_CONNECT)
    fail_when_tree_is_lost(entry->first, load<weft_connection>(arguments));
}

void Devices::close(Contexts::iterator entry) {
  for (std::size_t kind = 0; kind < kKinds; ++kind) {
    for (const std::uint32_t handle : std::exchange(entry->second.handles[kind], {})) {
      run_unheard(card_at(entry->second.card), kDestroys[kind], handle);
      note_command(entry, kDestroys[kind],
                   {reinterpret_cast<const std::uint8_t*>(&handle), sizeof handle}, 0);
    }
  }
  for (const std::uint64_t bus_address : entry->second.mappings) memory_.unmap(bus_address);
  events_.assign(event_source(entry->first, WEFT_OTHER_EVENTS), File());
  contexts_.erase(entry);
}

void Devices::close_all(const Process& process) {
  for (auto entry = contexts_.begin(); entry != contexts_.end();) {
    const auto current = entry++;
    if (&current->second.process == &process) close(current);
  }
}

bool Devices::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  const auto event = load<std::uint32_t>(bytes);
  const std::uint32_t type = event >> WEFT_EVENT_SHIFT, handle = event % (1U << WEFT_EVENT_SHIFT);
  const Kind kind = type <= WEFT_EVENT_CQ_OVERRUN ? kCompletionQueue
                    : type == WEFT_EVENT_SRQ_LIMIT || type == WEFT_EVENT_SRQ_FATAL ? kSharedQueue
                                                                                   : kQueuePair;
  for (const auto& [id, context] : contexts_) {
    if (context.card != offset / sizeof event || !context.handles[kind].contains(handle)) continue;
    if (events_.send(
            event_source(id,
                         type == WEFT_EVENT_COMPLETION ? handle : std::uint32_t{WEFT_OTHER_EVENTS}),
            event))
      scheduler_.agenda.at(scheduler_.agenda.now(), [this] { scheduler_.review_files(); });
  }
  scheduler_.on_dma(guest_, false);
  return true;
}

void Devices::join_group(const Thread& thread) {
  const plan::Scenario& scenario = run_.scenario;
  if (thread.argument(2) > scenario.hosts()) throw CallError{ENOENT};
  std::vector<std::uint32_t> ranks(thread.argument(2));
  thread.process.read(thread.argument(1), std::as_writable_bytes(std::span(ranks)));
  if (ranks.empty()) ranks = workload::first_numbers(ranks_);
  std::ranges::sort(ranks);
  const auto group = std::ranges::find(scenario.program_groups, ranks, &plan::ProgramGroup::hosts);
  if (group == scenario.program_groups.end() || !std::ranges::binary_search(ranks, guest_.index))
    throw CallError{ENOENT};
  // A tree's connections cannot be started again.
  if (!joined_.insert(&*group).second) throw CallError{EBUSY};

  const auto edge_of = [&](const workload::Offload& offload) {
    const plan::Tree& tree = scenario.trees[offload.trees.front()];
    return weft_tree_edge{
        run_.address_of(scenario.graph.peer({topology::NodeKind::Host, guest_.index, 0})),
        tree.connection, tree.lane(), offload.segment_bytes, offload.operations};
  };
  weft_trees trees{edge_of(group->low_latency),
                   group->streaming ? edge_of(*group->streaming) : weft_tree_edge{},
                   scenario.settings.aggregation.streaming_threshold};
  const scenario::EngineSettings& engines = scenario.settings.engines;
  for (std::size_t code = 0; code < kDataTypeNames.size(); ++code) {
    const auto type = static_cast<DataType>(code);
    if (scenario.settings.aggregation.generation >=
            plan::AggregationManager::generation_needed(type) &&
        (engines.engine == "model" || engines.design().has_type(type)))
      trees.types |= 1U << code;
  }
  thread.process.store(thread.argument(3), trees);
}

void Devices::fail_when_tree_is_lost(std::uint32_t context, const weft_connection& connection) {
  const std::vector<plan::Tree>& trees = run_.scenario.trees;
  const auto tree = std::ranges::find(trees, connection.number, &plan::Tree::connection);
  if (connection.to_aggregation == 0 || tree == trees.end()) return;
  const Time lost =
      run_.scenario.faults.tree_lost_at(static_cast<std::uint32_t>(tree - trees.begin()));
  scheduler_.agenda.at(lost, [this, context, handle = connection.handle] {
    if (contexts_.contains(context))
      run_unheard(card_at(contexts_.at(context).card), WEFT_COMMAND_FAIL_QP, handle);
  });
}

}  // namespace weft::launch

#include "weft/host/ring_queues.h"

#include <sys/mman.h>

#include "weft/core/error.h"

namespace weft {
namespace {

constexpr std::uint32_t kCompletions = 1024;
constexpr std::uint32_t kEveryWrite = WEFT_ACCESS_LOCAL_WRITE | WEFT_ACCESS_REMOTE_WRITE;

void require(weft_outcome outcome) {
  if (outcome == WEFT_OUTCOME_NO_ROOM)
    throw ConfigError("a NIC can have at most 1,048,576 queue pairs");
  if (outcome != WEFT_OUTCOME_DONE)
    throw ConfigError("the NIC refused its driver's command, with outcome " +
                      std::to_string(outcome));
}

Failure failure_of(std::uint8_t status) {
  constexpr Failure kByStatus[] = {Failure::None,
                                   Failure::InvalidRequest,
                                   Failure::InvalidRequest,
                                   Failure::LocalAccessError,
                                   Failure::Flushed,
                                   Failure::InvalidRequest,
                                   Failure::RemoteAccessError,
                                   Failure::RemoteOperationError,
                                   Failure::RetriesExceeded,
                                   Failure::NotReadyRetriesExceeded,
                                   Failure::InvalidRequest};
  return kByStatus[status];
}

}  // namespace

RingQueues::Pages::Pages(std::size_t size, Timer& poll) : poll_(poll) {
  void* const pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  all = {static_cast<std::uint8_t*>(pages), size};
}

RingQueues::Pages::~Pages() { munmap(all.data(), all.size()); }

bool RingQueues::Pages::read(std::uint64_t offset, std::span<std::uint8_t> bytes) {
  std::copy_n(&all[offset], bytes.size(), bytes.data());
  return true;
}

bool RingQueues::Pages::write(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  std::copy(bytes.begin(), bytes.end(), &all[offset]);
  poll_.no_later_than(poll_.now());
  return true;
}

RingQueues::RingQueues(Nic& chip, const Site& site)
    : WorkQueues(chip),
      site_(site),
      poll_(site.domain.calendar(), Phase::Software, [this] { poll(); }),
      pages_base_(site.rings_base) {}

// This cannot be in the constructor, because sockets cannot be called until they are bound.
void RingQueues::boot(std::uint64_t interrupts) {
  const weft_bus bus{
      .user = this,
      .read =
          [](void* self, std::uint32_t offset) {
            return static_cast<RingQueues*>(self)->site_.bus.read(offset);
          },
      .write =
          [](void* self, std::uint32_t offset, const void* data, std::uint32_t bytes) {
            static_cast<RingQueues*>(self)->write_register(offset, data, bytes);
          },
      .allocate = [](void* self,
                     std::size_t size) { return static_cast<RingQueues*>(self)->allocate(size); },
      .release = [](void* /*self*/, weft_memory /*memory*/) {},
      .wait = [](void* /*self*/) { throw ConfigError("built-in software needs a NIC to itself"); }};
  require(weft_open(&device_, bus, interrupts));
  require(weft_register(&device_, {.bytes = kDataEnd, .access = kEveryWrite}, &key_));
  require(weft_create_cq(&device_, &cq_, kCompletions));
}

weft_memory RingQueues::allocate(std::size_t size) {
  const std::size_t padded = ceil_div(size, 64) * 64;
  if (pages_.empty() || pages_.back().used + padded > pages_.back().all.size()) {
    if (!pages_.empty()) pages_base_ += pages_.back().all.size();
    Pages& pages = pages_.emplace_back(std::max<std::size_t>(padded, 1_MiB), poll_);
    site_.memory.map(pages_base_, pages.all.size(), &pages);
  }
  const std::size_t offset = std::exchange(pages_.back().used, pages_.back().used + padded);
  return {&pages_.back().all[offset], pages_base_ + offset, size};
}

void RingQueues::write_register(std::uint32_t offset, const void* data, std::uint32_t bytes) {
  if (offset < WEFT_REGISTER_RECEIVE_DOORBELL) return site_.bus.write(offset, data, bytes);
  core_free_at_ = std::max(core_free_at_, site_.domain.now()) + site_.post_time;
  time_posting_ += site_.post_time;
  site_.bus.write(offset, data, bytes, core_free_at_);
}

std::uint32_t RingQueues::open(const QueuePairConfig& config, Role role) {
  if (device_.bus.user == nullptr) boot();
  const std::uint32_t depth = nic.config().queue_depth;
  Pair pair{std::make_unique<weft_qp>(), config.completions, config.context};
  weft_qp& qp = *pair.qp;
  require(
      weft_create_qp(&device_, &qp,
                     {.send_cq = &cq_,
                      .receive_cq = &cq_,
                      .sends = role == Role::Sends || role == Role::Aggregates ? depth : 0,
                      .receives = role == Role::Aggregates ? depth : 0,
                      .inline_bytes = site_.inline_bytes,
                      .flags = role == Role::Accepts ? std::uint32_t{WEFT_KIND_BARE_NOTICES} : 0}));
  pairs_.resize(std::max<std::size_t>(pairs_.size(), qp.handle + 1));
  pairs_[qp.handle] = std::move(pair);
  if (role != Role::Sends) require(weft_set_access(&qp, kEveryWrite));
  require(weft_connect(&qp, {.port = config.port,
                             .number = config.number,
                             .peer = config.peer,
                             .peer_number = config.number,
                             .psn = config.first_psn,
                             .mtu = config.segment_bytes,
                             .lane = config.lane,
                             .to_aggregation = role == Role::Aggregates}));
  require(weft_start(&qp, {.psn = config.first_psn}));
  return qp.handle;
}

bool RingQueues::post_send(std::uint32_t pair, const SendRequest& request) {
  const AggregationRequest& aggregation = request.aggregation;
  weft_send send{.opcode = static_cast<std::uint8_t>(
                     request.opcode == Opcode::Send ? WEFT_OPCODE_SEND : WEFT_OPCODE_WRITE),
                 .flags = static_cast<std::uint8_t>(
                     WEFT_FLAG_SIGNALLED |
                     (request.opcode == Opcode::WriteWithImmediate ? WEFT_FLAG_IMMEDIATE : 0) |
                     (aggregation.withholds_data ? WEFT_FLAG_WITHHOLD : 0)),
                 .count = 1,
                 .immediate = request.immediate,
                 .id = request.id,
                 .remote_address = request.remote_address,
                 .remote_key = key_,
                 .peer = aggregation.result_rank,
                 .operand = static_cast<std::uint64_t>(aggregation.reduction.type) |
                            static_cast<std::uint64_t>(aggregation.reduction.op) << 8};
  if (request.bytes > 0 && request.bytes <= site_.inline_bytes) {
    std::vector<std::uint8_t> bytes(request.bytes);
    tlm::tlm_generic_payload read;
    read.set_read();
    read.set_address(request.local_address);
    read.set_data_ptr(bytes.data());
    read.set_data_length(request.bytes);
    // An address that does not exist is left for the NIC to fail on.
    if (site_.memory.transport_dbg(read) == request.bytes) {
      send.flags |= WEFT_FLAG_INLINE;
      send.count = static_cast<decltype(send.count)>(request.bytes);
      return weft_add_send(pairs_[pair].qp.get(), &send, bytes.data()) == WEFT_OUTCOME_DONE;
    }
  }
  const weft_segment segment{request.local_address, request.bytes, key_};
  return weft_add_send(pairs_[pair].qp.get(), &send, &segment) == WEFT_OUTCOME_DONE;
}

bool RingQueues::post_receive(std::uint32_t pair, const ReceiveRequest& request) {
  const weft_segment segment{request.address, request.bytes, key_};
  return weft_add_receive(pairs_[pair].qp.get(), request.id, &segment, 1) == WEFT_OUTCOME_DONE;
}

void RingQueues::ring(std::uint32_t pair) {
  weft_ring_receives(pairs_[pair].qp.get());
  weft_ring_sends(pairs_[pair].qp.get());
}

void RingQueues::stop(std::uint32_t pair) { require(weft_fail_qp(pairs_[pair].qp.get())); }

void RingQueues::poll() {
  weft_completion entry;
  while (const weft_qp* const qp = weft_poll(&cq_, &entry)) {
    const Pair& pair = pairs_[qp->handle];
    Completion completion{entry.id, pair.context, entry.opcode >= WEFT_OPCODE_RECEIVED,
                          failure_of(entry.status),
                          entry.status == WEFT_STATUS_OK ? entry.bytes : 0};
    if ((entry.flags & WEFT_FLAG_IMMEDIATE) != 0) completion.immediate = entry.immediate;
    pair.completions->push(completion);
  }
}

std::optional<WorkQueues::Progress> RingQueues::progress(std::uint32_t pair) const {
  const QueuePair* const connection = site_.adapter.connection_of(pair);
  auto oldest = connection != nullptr ? progress_of(*connection) : std::nullopt;
  const weft_ring& ring = pairs_[pair].qp->sends;
  if (oldest)
    oldest->first =
        load<weft_send>({ring.bytes + oldest->first % ring.entries * ring.stride, ring.stride}).id;
  return oldest;
}

}  // namespace weft

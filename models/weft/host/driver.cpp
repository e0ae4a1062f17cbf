#include "weft/host/driver.h"

namespace weft {
namespace {

using namespace connection_number;
using Role = WorkQueues::Role;

constexpr std::uint32_t kCompletionDepth = 1U << 31;  // polled at once, so it never fills

constexpr std::uint64_t kNoJob = ~std::uint64_t{0};

/// Cuts a transfer into a share for each rail, and the shares into messages that a NIC accepts.
template <class Visit>
void for_each_message(std::uint64_t bytes, std::size_t rails, std::uint32_t packet,
                      std::uint64_t max, Visit visit) {
  if (bytes == 0) return visit(0, 0, 0);
  const std::uint64_t largest = std::max<std::uint64_t>(max / packet, 1) * packet;
  std::uint64_t offset = 0;
  for (std::size_t rail = 0; rail < rails; ++rail) {
    for (const std::uint64_t end = share_start(bytes, rail + 1, rails, packet); offset < end;) {
      const std::uint64_t length = std::min(largest, end - offset);
      visit(rail, offset, static_cast<std::uint32_t>(length));
      offset += length;
    }
  }
}

}  // namespace

Driver::Driver(Domain& domain, std::vector<WorkQueues*> nics, DriverClient& client,
               const DriverConfig& config)
    : nics_(std::move(nics)),
      client_(client),
      config_(config),
      interrupt_(domain.calendar(), Phase::Software,
                 [this] {
                   while (const auto cqe = completions_.poll()) on_completion(*cqe);
                 }),
      completions_(kCompletionDepth, [this] { interrupt_.no_later_than(interrupt_.now()); }) {
  if (config.queue_pairs == 0 || config.queue_pairs > kMaxStripes || config.slots == 0 ||
      config.slot_bytes == 0) {
    throw ConfigError("a driver needs 1 to 64 queue pairs, and a slot of at least a byte");
  }
  for (std::size_t nic = 0; nic < nics_.size(); ++nic) {
    for (int direction = 0; direction < (config.staging.is_direct ? 0 : 2); ++direction)
      copies_.emplace_back(domain.calendar(), config.staging);
    nics_[nic]->nic.accept_with(
        [this, nic](std::uint16_t port, Address peer, std::uint32_t number) {
          accept({static_cast<std::uint16_t>(nic), port, peer}, number);
        });
  }
}

void Driver::start(const Write& write) {
  Peer& peer = peers_[write.host];
  if (peer.rails.empty()) peer.rails = client_.rails_to(write.host);
  if (peer.rails.empty()) throw ConfigError("no path leads to host " + std::to_string(write.host));

  const std::uint32_t index = write.stream ? of_stream(*write.stream) : peer.queue_pairs.acquire();
  if (index >> (32 - kIndexShift) != 0)
    throw ConfigError("a host can have at most 262,144 transfers to one peer under way");
  if (config_.first_foreign_number && index >= *config_.first_foreign_number >> kIndexShift) {
    throw ConfigError("beside programs, a host's workload can have at most " +
                      std::to_string(*config_.first_foreign_number >> kIndexShift >> 1) +
                      " transfers to one peer under way");
  }
  const std::uint32_t job =
      open_job({.token = write.token, .host = write.host, .queue_pair = write.stream ? 0 : index});
  const std::size_t first_rail = peer.next_rail++;  // spreads transfers too small to stripe
  const bool notifies = write.tag || config_.clear_to_send;
  const auto add = [&](std::size_t share, std::uint64_t offset, std::uint32_t bytes) {
    const Rail& rail = peer.rails[(first_rail + share) % peer.rails.size()];
    Bundle& target =
        bundle(rail, of_write(index, write.tag.has_value(), write.lane) | direction_of(rail));
    const std::uint64_t piece = piece_of(bytes);
    jobs_[job].requests_left += std::max<std::uint64_t>(ceil_div(bytes, piece), 1);
    target.waiting.push({{.id = job,
                          .opcode = notifies ? Opcode::WriteWithImmediate : Opcode::Write,
                          .local_address = write.address + offset,
                          .remote_address = write.remote_address.value_or(write.address) + offset,
                          .immediate = write.tag.value_or(0)},
                         bytes,
                         piece});
    post_waiting(target);
  };
  for_each_message(write.bytes, peer.rails.size(), nics_[0]->nic.config().mtu, 1_GiB, add);
}

std::uint32_t Driver::direction_of(const Rail& rail) const {
  return nics_[rail.nic]->nic.address(rail.port) < rail.peer ? kUpward : 0;
}

// Slots are dealt to the queue pairs in turn. Without slots, each gets an equal share.
std::uint64_t Driver::piece_of(std::uint64_t bytes) const {
  if (config_.clear_to_send) return config_.slot_bytes;
  const std::uint64_t share =
      share_start(bytes, 1, config_.queue_pairs, nics_[0]->nic.config().mtu);
  return std::clamp<std::uint64_t>(share, 1, copies_.empty() ? 1_GiB : config_.staging.chunk);
}

template <class Then>
void Driver::after_copy(const Rail& rail, bool is_inbound, std::uint64_t bytes, Then then) {
  if (copies_.empty()) return then();
  copies_[2 * rail.nic + (is_inbound ? 1 : 0)].copy(bytes, then);
}

Time Driver::time_copying() const {
  Time max{0};
  for (const CopyEngine& engine : copies_) max = std::max(max, engine.busy());
  return max;
}

Driver::Bundle& Driver::bundle(const Rail& rail, std::uint32_t number) {
  const auto [entry, is_new] = bundles_.try_emplace(key_of(rail, number));
  if (is_new) entry->second = {.rail = rail, .number = number, .free_slots = config_.slots};
  return entry->second;
}

void Driver::post_waiting(Bundle& bundle) {
  while (!bundle.waiting.empty() && bundle.free_slots > 0) {
    if (config_.clear_to_send) --bundle.free_slots;
    Bundle::Transfer& transfer = bundle.waiting.front();
    SendRequest& request = transfer.request;
    request.bytes = static_cast<std::uint32_t>(std::min(transfer.piece, transfer.bytes_left));
    post(bundle.rail, bundle.number | bundle.next_stripe, request);
    bundle.next_stripe = (bundle.next_stripe + 1) % config_.queue_pairs;
    request.local_address += request.bytes;
    request.remote_address += request.bytes;
    transfer.bytes_left -= request.bytes;
    if (transfer.bytes_left == 0) bundle.waiting.pop();
  }
  if (bundle.lacks_slot != bundle.waiting.empty()) return;
  bundle.lacks_slot = !bundle.lacks_slot;
  bundle.lacks_slot ? without_slot_.begin(interrupt_.now()) : without_slot_.end(interrupt_.now());
}

void Driver::post(const Rail& rail, std::uint32_t number, const SendRequest& request) {
  send(channel(rail, {.number = number, .lane = lane_of(number)}, Role::Sends), request);
}

void Driver::send(Channel& channel, const SendRequest& request) {
  const auto enqueue = [&channel, request] {
    channel.sends.push(request);
    post_backlog(channel);
  };
  if (request.id == kNoJob) return enqueue();
  after_copy(channel.rail, false, request.aggregation.withholds_data ? 0 : request.bytes, enqueue);
}

void Driver::start(const Aggregation& aggregation) {
  const std::uint32_t job = open_job({.token = aggregation.token, .tree = aggregation.connection});
  const auto post = [&](std::size_t /*rail*/, std::uint64_t offset, std::uint32_t bytes) {
    Channel& target = channel(aggregation.rail,
                              {.number = aggregation.connection,
                               .lane = aggregation.lane,
                               .segment_bytes = aggregation.segment_bytes},
                              Role::Aggregates);
    const std::uint64_t address = aggregation.address + offset;
    jobs_[job].requests_left += 2;
    target.receives.push({job, address, bytes});
    send(target, {.id = job,
                  .opcode = Opcode::Send,
                  .local_address = address,
                  .bytes = bytes,
                  .aggregation = aggregation.request});
  };
  for_each_message(aggregation.bytes, 1, aggregation.segment_bytes,
                   copies_.empty() ? 1_GiB : config_.staging.chunk, post);
}

void Driver::abandon(std::uint32_t connection) {
  if (!abandoned_.insert(connection).second) return;
  for (const auto& open : channels_) {
    if (open->role == Role::Aggregates && open->number == connection)
      open->queues->stop(open->pair);
  }
}

std::uint32_t Driver::open_job(const Job& job) {
  if (free_jobs_.empty()) {
    free_jobs_.push_back(static_cast<std::uint32_t>(jobs_.size()));
    jobs_.emplace_back();
  }
  const std::uint32_t index = free_jobs_.back();
  free_jobs_.pop_back();
  jobs_[index] = job;
  return index;
}

Driver::Channel& Driver::channel(const Rail& rail, QueuePairConfig config, Role role) {
  WorkQueues* const nic = nics_[rail.nic];
  Channel*& known = channel_by_connection_[key_of(rail, config.number)];
  if (known == nullptr) {
    config.port = rail.port;
    config.peer = rail.peer;
    config.completions = &completions_;
    config.context = channels_.size();
    if (config.segment_bytes == 0) {
      config.round_trip = client_.round_trip(rail);
      config.first_psn = config_.first_psn;
    }
    channels_.push_back(std::make_unique<Channel>(
        Channel{nic, nic->open(config, role), rail, config.number, role}));
    known = channels_.back().get();
    if (role == Role::Aggregates && abandoned_.contains(config.number)) nic->stop(known->pair);
  }
  return *known;
}

void Driver::accept(const Rail& rail, std::uint32_t number) {
  if (config_.first_foreign_number && number >= *config_.first_foreign_number) return;
  const bool is_told = (number & kTagged) != 0 || config_.clear_to_send;
  channel(rail, {.number = number, .lane = lane_of(number)},
          is_told ? Role::Accepts : Role::IsWritten);
}

void Driver::post_backlog(Channel& channel) {
  WorkQueues& queues = *channel.queues;
  while (!channel.receives.empty() && queues.post_receive(channel.pair, channel.receives.front())) {
    channel.receives.pop();
    ++channel.spare_receives;
  }
  // A send to an aggregation node waits until the receive for its result has been posted.
  const bool needs_receive = channel.role == Role::Aggregates;
  while (!channel.sends.empty() && (!needs_receive || channel.spare_receives > 0) &&
         queues.post_send(channel.pair, channel.sends.front())) {
    channel.sends.pop();
    if (needs_receive) --channel.spare_receives;
  }
  queues.ring(channel.pair);
}

void Driver::on_message(Channel& source, const Completion& completion) {
  if (completion.failure != Failure::None) return;  // the sender hears of it too
  source.queues->ring(source.pair);
  const std::uint32_t number = source.number;
  const std::uint32_t immediate = completion.immediate.value_or(0);
  if ((number & kOffers) != 0) {
    Bundle& offered = bundle(source.rail, immediate);
    ++offered.free_slots;
    return post_waiting(offered);
  }
  const auto deliver = [this, &source, number, immediate, bytes = completion.bytes] {
    if (config_.clear_to_send) {
      const std::uint32_t lane = source.queues->nic.config().control_lane;
      post(
          source.rail, kOffers | direction_of(source.rail) | lane << kLaneShift,
          {.id = kNoJob, .opcode = Opcode::WriteWithImmediate, .immediate = number & ~kStripeMask});
    }
    if ((number & kTagged) != 0) client_.on_arrived(immediate, bytes);
  };
  after_copy(source.rail, true, completion.bytes, deliver);
}

void Driver::on_completion(const Completion& completion) {
  Channel& source = *channels_[completion.context];
  if (source.role == Role::Accepts) return on_message(source, completion);
  post_backlog(source);
  if (completion.id == kNoJob) return;
  if (!completion.is_receive) return count(completion);
  after_copy(source.rail, true, completion.bytes, [this, completion] { count(completion); });
}

void Driver::count(const Completion& completion) {
  Job& job = jobs_[completion.id];
  job.bytes_done += completion.bytes;
  const bool already_reported = job.failure != Failure::None;
  if (!already_reported && job.tree && abandoned_.contains(*job.tree)) {
    // The buffer is free only when every WQE of the job has completed.
    if (--job.requests_left > 0) return;
    free_jobs_.push_back(static_cast<std::uint32_t>(completion.id));
    return client_.on_done(job.token, Failure::Flushed);
  }
  if (!already_reported) job.failure = completion.failure;
  const Job state = job;
  if (--job.requests_left == 0) {
    free_jobs_.push_back(static_cast<std::uint32_t>(completion.id));
    if (job.queue_pair != 0 && job.failure == Failure::None)
      peers_[job.host].queue_pairs.release(job.queue_pair);
  }
  const bool ends = state.requests_left == 1 || state.failure != Failure::None;
  if (ends && !already_reported) client_.on_done(state.token, state.failure);
}

std::map<std::uint64_t, std::uint64_t> Driver::progress() const {
  std::map<std::uint64_t, std::uint64_t> bytes;
  for (const Job& job : jobs_) {
    if (job.requests_left > 0) bytes[job.token] = job.bytes_done;
  }
  for (const auto& open : channels_) {
    const auto oldest = open->queues->progress(open->pair);
    if (oldest && oldest->first != kNoJob) bytes[jobs_[oldest->first].token] += oldest->second;
  }
  return bytes;
}

}  // namespace weft

#include "weft/adapter/transfers.h"

namespace weft {

Transfers::Transfers(Calendar& calendar, DmaEngine& dma, const AdapterConfig& config,
                     AdapterCounters& counters)
    : dma_(dma),
      config_(config),
      counters_(counters),
      turn_(calendar, Phase::Memory, [this] { turn(); }),
      contexts_(config.queue_pair_cache),
      translations_(config.translation_cache) {}

std::uint64_t Transfers::need(ContextCache& cache, std::uint64_t tag, std::uint32_t bytes,
                              std::uint64_t& misses) {
  if (!has_context_memory()) return 0;
  const std::uint64_t next = fills_issued_ + fills_waiting_.size() + 1;
  const std::uint64_t fill = cache.touch(tag, next);
  if (fill != next) return fill;
  ++misses;
  unfilled_.push(&cache);
  fills_waiting_.push({context_base_ + tag % (context_bytes_ / bytes) * bytes, bytes});
  turn_.no_later_than(turn_.now());
  return fill;
}

std::uint64_t Transfers::need_context(std::uint32_t handle) {
  return need(contexts_, handle, AdapterConfig::kContextBytes, counters_.context_misses);
}

std::uint64_t Transfers::need_pages(std::uint32_t key, std::uint64_t address, std::uint32_t bytes) {
  const auto line_of = [&](std::uint64_t byte) {
    return need(translations_, mix(key) + byte / (AdapterConfig::kPagesPerLine * config_.page_size),
                AdapterConfig::kLineBytes, counters_.translation_misses);
  };
  const std::uint64_t first = line_of(address);  // a packet spans at most two lines
  return std::max(first, line_of(address + bytes - 1));
}

void Transfers::add(Channel channel, Transfer transfer) {
  queues_[channel].waiting.push(std::move(transfer));
  turn_.no_later_than(turn_.now());
}

void Transfers::fetch(Transfer::Piece piece, std::uint64_t after_fill,
                      std::function<void(const Transfer&)> done) {
  add(kFetch, {.pieces = {piece},
               .own_data = Payload::allocate(piece.bytes),
               .after_fill = after_fill,
               .done = std::move(done)});
}

void Transfers::store(std::uint64_t bus_address, const void* data, std::uint32_t bytes,
                      std::function<void(const Transfer&)> done) {
  Payload copy = Payload::allocate(bytes);
  std::memcpy(copy.fill().data(), data, bytes);
  add(kWrite,
      {.pieces = {{bus_address, bytes}}, .own_data = std::move(copy), .done = std::move(done)});
}

void Transfers::after_all(std::function<void()> done) {
  const auto left = std::make_shared<std::size_t>(queues_.size());
  const auto count_down = [left, done = std::move(done)](const Transfer& /*marker*/) {
    if (--*left == 0) done();
  };
  for (const Channel channel : {kFetch, kRead, kWrite})
    add(channel, {.after_fill = fills_issued_ + fills_waiting_.size(), .done = count_down});
}

void Transfers::flush(std::function<void()> done) {
  if (!has_context_memory()) return after_all(std::move(done));
  after_all([this, address = context_base_, done = std::move(done)] {
    fetch({address, 4}, 0, [done](const Transfer& /*read*/) { done(); });
  });
}

void Transfers::turn() {
  while (!fills_waiting_.empty() && fills_issued_ - fills_done_ < config_.cache_misses) {
    const Transfer::Piece fill = fills_waiting_.pop();
    ++fills_issued_;
    readers_.push(nullptr);
    dma_.read(fill.bus_address, nullptr, fill.bytes);
  }
  missing_.set(fills_issued_ - fills_done_ == config_.cache_misses, turn_.now());
  counters_.missing_ns = missing_.nanoseconds();
  for (const Channel channel : {kFetch, kRead, kWrite}) {
    issue(channel);
    finish(queues_[channel]);
  }
  count_stalls();
}

// Fills end in order, so whatever waits for one waits for the oldest.
void Transfers::count_stalls() {
  const auto is_stalled = [this](const Queue& queue) {
    return !queue.waiting.empty() && !is_filled(queue.waiting.front().after_fill);
  };
  const ContextCache* const cause =
      !unfilled_.empty() && std::ranges::any_of(queues_, is_stalled) ? unfilled_.front() : nullptr;
  context_stall_.set(cause == &contexts_, turn_.now());
  translation_stall_.set(cause == &translations_, turn_.now());
  counters_.context_stall_ns = context_stall_.nanoseconds();
  counters_.translation_stall_ns = translation_stall_.nanoseconds();
}

void Transfers::issue(Channel channel) {
  Queue& queue = queues_[channel];
  while (!queue.waiting.empty() && is_filled(queue.waiting.front().after_fill)) {
    Transfer transfer = queue.waiting.pop();
    std::uint8_t* data = transfer.own_data ? transfer.own_data.fill().data() : transfer.data;
    for (const Transfer::Piece& piece : transfer.pieces) {
      if (channel == kWrite) {
        dma_.write(piece.bus_address, data, piece.bytes);
      } else {
        readers_.push(&queue);
        dma_.read(piece.bus_address, data, piece.bytes);
      }
      if (data != nullptr) data += piece.bytes;
    }
    const std::size_t pieces = transfer.pieces.size();
    queue.issued.push({std::move(transfer), pieces});
  }
}

void Transfers::on_dma_done(bool was_write, bool succeeded) {
  Queue* const queue = was_write ? &queues_[kWrite] : readers_.pop();
  if (queue != nullptr) {
    queue->outcomes.push(succeeded);
  } else {
    ++fills_done_;
    unfilled_.pop();
  }
  turn_.no_later_than(turn_.now());
}

void Transfers::finish(Queue& queue) {
  while (!queue.issued.empty()) {
    auto& [oldest, under_way] = queue.issued.front();
    for (; under_way > 0 && !queue.outcomes.empty(); --under_way)
      oldest.succeeded &= queue.outcomes.pop();
    if (under_way > 0) return;
    const Transfer transfer = queue.issued.pop().first;
    if (transfer.done) transfer.done(transfer);
  }
}

}  // namespace weft

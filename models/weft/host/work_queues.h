#pragma once

#include "weft/nic/context/queue_pair.h"
#include "weft/nic/nic.h"

namespace weft {

/// How built-in software reaches one NIC's queues.
class WorkQueues {
 public:
  enum class Role : std::uint8_t { Sends, IsWritten, Accepts, Aggregates };
  using Progress = std::pair<std::uint64_t, std::uint64_t>;  ///< a request's id, and its bytes

  explicit WorkQueues(Nic& chip) : nic(chip) {}
  virtual ~WorkQueues() = default;

  /// A queue pair that accepts completes each write with immediate, and needs no receives posted.
  virtual std::uint32_t open(const QueuePairConfig& config, Role role) = 0;

  /// False if the queue is full.
  virtual bool post_send(std::uint32_t pair, const SendRequest& request) = 0;
  virtual bool post_receive(std::uint32_t pair, const ReceiveRequest& request) = 0;

  /// After posting, and after taking a completion of a queue pair that accepts.
  virtual void ring(std::uint32_t pair) = 0;

  /// Ends the connection. All that was posted, and is posted later, completes as flushed.
  virtual void stop(std::uint32_t pair) = 0;

  /// What has been acknowledged of the oldest send.
  virtual std::optional<Progress> progress(std::uint32_t pair) const = 0;

  Nic& nic;

 protected:
  static std::optional<Progress> progress_of(const QueuePair& pair) {
    if (pair.sends.size() == 0) return std::nullopt;
    return pair.sends.oldest_before(pair.sender.acknowledged() + pair.sender.acknowledged_early());
  }
};

/// The queues of an ideal host: WQEs and CQEs cross in no time, and take up no memory.
class DirectQueues final : public WorkQueues {
 public:
  using WorkQueues::WorkQueues;

  std::uint32_t open(const QueuePairConfig& config, Role role) override {
    const std::uint32_t pair = nic.create_queue_pair(config).index;
    accepts_.resize(pair + 1);
    accepts_[pair] = role == Role::Accepts;
    ring(pair);
    return pair;
  }
  bool post_send(std::uint32_t pair, const SendRequest& request) override {
    return nic.post_send(at(pair), request);
  }
  bool post_receive(std::uint32_t pair, const ReceiveRequest& request) override {
    return nic.post_receive(at(pair), request);
  }

  // A full queue of receives covers every message that the sender's queue can have in flight.
  void ring(std::uint32_t pair) override {
    while (accepts_[pair] && !at(pair).has_failed() && post_receive(pair, {})) continue;
  }
  void stop(std::uint32_t pair) override {
    nic.close(at(pair));
    CqeWriter::flush_receives(at(pair), Failure::Flushed);
  }
  std::optional<Progress> progress(std::uint32_t pair) const override {
    return progress_of(at(pair));
  }

 private:
  QueuePair& at(std::uint32_t pair) const { return *nic.contexts().pairs()[pair]; }

  std::vector<bool> accepts_;
};

}  // namespace weft

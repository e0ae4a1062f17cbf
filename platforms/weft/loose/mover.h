#pragma once

#include "weft/core/event_queue.h"
#include "weft/core/fifo.h"
#include "weft/loose/network.h"

namespace weft::loose {

class Transients;

/// How long a message's bursts took, in all.
struct Service {
  Time whole{0};
  Time network{0};     ///< if it had no pace of its own
  Time unhindered{0};  ///< if it had met nothing beyond its source
  Time alone{0};       ///< on its source's links, if it had met nothing at all
  Place held_at = Place::Inside;

  /// Of the run of messages, one soon after another, that it ends.
  std::uint64_t streak_bytes = 0;
};

/// While a pipe's route is cut.
struct Outage {
  Time since{0};
  bool is_inside = false;  ///< on one of its many paths
};

/// The share of a sender's time in which it sent nothing, only because its bursts waited in the
/// network.
class Contention {
 public:
  void add(Time start, Time unhindered, Time end) {
    sending_.add(start, unhindered);
    pending_.add(start, end);
  }
  Time lost() const { return pending_.total - sending_.total; }
  double share() const { return pending_.total > 0_ps ? to_ps(lost()) / to_ps(pending_.total) : 0; }

 private:
  /// Of spans that are added in the order of their starts.
  struct Union {
    void add(Time start, Time end) {
      total += std::max(end - std::max(start, until), 0_ps);
      until = std::max(until, end);
    }

    Time total{0};
    Time until{0};
  };

  Union sending_;
  Union pending_;
};

/// Messages that follow one another over one route. It stays where it is while it has any.
class Pipe {
 public:
  enum class Kind : std::uint8_t {
    Connection,
    Channel,  ///< a library's connection, whose steps each wait for a message
    Many,     ///< stands for many connections, and ends with the slowest of them
  };

  Pipe(Contention& sender, Kind kind) : sender_(sender), kind_(kind) {}

  /// As it was for the latest burst.
  Route route;

 protected:
  ~Pipe() = default;

 private:
  friend class Mover;

  virtual Route find_route() = 0;

  /// A burst of the oldest message has been booked.
  virtual void on_burst(std::uint64_t bytes) = 0;

  /// The oldest message's last burst has been booked, and will have been served at `end`.
  virtual void on_served(Time start, Time end, bool was_sampled) = 0;

  Contention& sender_;
  Kind kind_;
  Fifo<std::uint64_t> bytes_left_;  // of each message
  Time started_ = kNever;           // the oldest
  Time free_at_{0};
  std::uint64_t burst_bytes_ = 0;
  std::uint64_t shared_bytes_ = 0;  // a burst of the oldest message, beside others
  Service service_;
  std::optional<std::uint64_t> routed_after_;  // so many changes of the network
  std::optional<Outage> outage_;
};

/// Moves messages a burst at a time. A burst queues at all the resources of its route at once, and
/// its pipe goes on when the last has served it, so pipes take turns wherever they meet.
class Mover {
 public:
  /// Bursts grow with the bytes that the run moves. With `transients`, a message then ends as late
  /// as the cycle models say.
  Mover(Calendar& calendar, Network& network, double run_bytes, Transients* transients);

  void send(Pipe& pipe, std::uint64_t bytes);

  /// Until the last pipe that was cut then went on; absent if one never did.
  std::optional<Time> recovery_from(Time cut) const;

 private:
  bool waits_for_route(Pipe& pipe);
  void send_burst(Pipe& pipe);
  void end_message(Pipe& pipe);

  EventQueue<Pipe*> turns_;
  Network& network_;
  std::map<Time, Time> recovered_at_;  // by the time of a cut
  std::uint64_t scale_;
  Transients* transients_;
};

}  // namespace weft::loose

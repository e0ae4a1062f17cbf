#pragma once

#include <vector>

#include "weft/core/random.h"
#include "weft/switch/pacer.h"

namespace weft {

/// The banks of one slice of a shared buffer. Each writes one cell and reads one in a clock.
///
/// A write may take any idle bank, so only their total bandwidth limits it. A read must go where
/// its cell is: a packet's cells are in consecutive banks, from a random one on.
class Banks {
 public:
  /// A port's transmit FIFO covers a wait of up to `read_ahead`.
  Banks(std::uint32_t banks, Time period, Time read_ahead, Seed seed)
      : period_(period),
        read_ahead_(read_ahead),
        writes_(to_ps(period) / banks),
        reads_at_half_speed_(2 * to_ps(period) / banks),
        banks_(banks),
        random_(seed) {}

  /// Returns when a packet that takes `arriving` to come in may go on.
  Time write(Time now, std::uint32_t cells, Time arriving) {
    // The ports' cells interleave as they arrive, so a backlog of one packet's time is on time.
    longest_arrival_ = std::max(longest_arrival_, arriving);
    return writes_.add(now, cells) - longest_arrival_ - read_ahead_;
  }

  /// Returns when the port that reads these cells may start its next packet.
  Time read(Time now, std::uint32_t cells) {
    // If banks of half the speed would keep up, conflicts hold up no port, and are not worked out.
    reads_at_half_speed_.cap(now + 2 * read_ahead_);
    if (reads_at_half_speed_.add(now, cells) <= now + read_ahead_ &&
        booked_until_ <= now + read_ahead_ / 2)
      return now;
    return book(now, cells) - read_ahead_;
  }

  Time writing() const { return writes_.busy(); }
  Time reading() const { return reads_at_half_speed_.busy() / 2; }

 private:
  Time book(Time now, std::uint32_t cells) {
    free_at_.resize(banks_);
    Time done = now;
    std::size_t bank = random_.below(banks_);
    for (std::uint32_t cell = 0; cell < cells; ++cell) {
      free_at_[bank] = std::max(free_at_[bank], now) + period_;
      done = std::max(done, free_at_[bank]);
      if (++bank == banks_) bank = 0;
    }
    booked_until_ = std::max(booked_until_, done);
    return done;
  }

  Time period_;
  Time read_ahead_;
  Time longest_arrival_{0};
  Time booked_until_{0};
  Pacer writes_;
  Pacer reads_at_half_speed_;
  std::uint32_t banks_;
  RandomStream random_;
  std::vector<Time> free_at_;
};

}  // namespace weft

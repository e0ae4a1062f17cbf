#pragma once

#include <cstdint>
#include <deque>
#include <map>

#include "weft/launch/file.h"

namespace weft::launch {

/// The sockets that deliver events to a process. A socket may serve many queues, and events wait
/// here while it is full.
class EventSockets {
 public:
  /// Without a socket, the source's events are dropped from then on.
  void assign(std::uint64_t source, File socket);

  /// Returns whether the source has a socket.
  bool send(std::uint64_t source, std::uint64_t event);
  void send_waiting();

 private:
  struct Outlet {
    void send_waiting();

    File socket;
    std::size_t sources = 0;
    std::deque<std::uint64_t> waiting;
  };

  std::map<ino_t, Outlet> outlets_;
  std::map<std::uint64_t, ino_t> outlet_of_;
};

}  // namespace weft::launch

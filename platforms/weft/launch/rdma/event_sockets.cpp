#include "weft/launch/rdma/event_sockets.h"

#include <sys/socket.h>
#include <sys/stat.h>

namespace weft::launch {

void EventSockets::assign(std::uint64_t source, File socket) {
  if (const auto old = outlet_of_.extract(source); old && --outlets_[old.mapped()].sources == 0)
    outlets_.erase(old.mapped());
  struct stat identity {};
  if (!socket || fstat(socket.get(), &identity) != 0) return;
  outlet_of_[source] = identity.st_ino;
  Outlet& outlet = outlets_[identity.st_ino];
  outlet.socket = std::move(socket);
  ++outlet.sources;
}

bool EventSockets::send(std::uint64_t source, std::uint64_t event) {
  const auto found = outlet_of_.find(source);
  if (found == outlet_of_.end()) return false;
  Outlet& outlet = outlets_[found->second];
  outlet.waiting.push_back(event);
  outlet.send_waiting();
  return true;
}

void EventSockets::send_waiting() {
  for (auto& [identity, outlet] : outlets_) outlet.send_waiting();
}

void EventSockets::Outlet::send_waiting() {
  for (; !waiting.empty(); waiting.pop_front()) {
    const std::uint64_t event = waiting.front();
    if (::send(socket.get(), &event, sizeof event, MSG_NOSIGNAL | MSG_DONTWAIT) < 0 &&
        errno == EAGAIN)
      return;
  }
}

}  // namespace weft::launch

#pragma once

#include <sys/stat.h>

#include "weft/launch/os/one_core.h"
#include "weft/launch/os/timers.h"
#include "weft/launch/rdma/connection_manager.h"
#include "weft/launch/rdma/devices.h"

namespace weft::launch {

/// The operating system of all hosts. It serves each system call that has to do with time, with
/// waiting or with the NICs, and leaves the rest to Linux.
class System final : private Services {
 public:
  struct Listener {
    std::function<void(Process&)> on_exec;
    std::function<void(Process&, int status)> on_end;
  };

  /// For the platform's first `hosts` hosts, once it has been elaborated.
  System(cycle::Platform& platform, std::uint32_t hosts, std::chrono::seconds longest_turn,
         Listener listener);

  GuestHost& host(std::uint32_t index) { return hosts_[index]; }

  bool has_open_nic(std::uint32_t host) const { return devices_[host].is_open(); }

  /// Rises whenever a program prints, or its NIC does anything for it.
  std::uint64_t progress() const;

  Agenda agenda;
  Scheduler scheduler;
  Timelines timelines;

  /// The first call that would have been timed by the wall clock, and its host.
  std::optional<std::pair<std::uint32_t, std::string>> refusal;

 private:
  bool serve(Thread& thread) override;
  void on_call_exit(Thread& thread) override;
  void on_exec(Process& process) override;
  void on_end(Process& process, int status) override;
  void on_thread_end(Process& process) override;
  bool nic_may_write(const Process& process, std::uint64_t address) const override {
    return devices_[process.host.index].may_write(process, address);
  }
  Time next_dma(const GuestHost& host) const override { return devices_[host.index].next_write(); }

  Verdict decide(Thread& thread);
  Verdict serve_other(Thread& thread);
  Verdict serve_write(Thread& thread, int flags);
  Verdict serve_weft_call(Thread& thread);

  const scenario::ProgramSettings& costs_;
  Listener listener_;
  std::vector<GuestHost> hosts_;
  Timers timers_{scheduler};
  std::deque<Devices> devices_;
  ConnectionManager connections_;
  std::set<std::pair<dev_t, ino_t>> outputs_;  // Weft's own
  std::uint64_t output_writes_ = 0;
  OneCore core_;
};

}  // namespace weft::launch

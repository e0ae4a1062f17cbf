#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "weft/launch/file.h"
#include "weft/verbs/channel.h"

/// Linux's namespaces keep programs from the machine's network and processes, and give each
/// simulated host a name, devices and shared memory of its own.
namespace weft::launch {

/// By path. Those under /dev and /sys/class are all that is there. Any other stands in for a real
/// one.
using HostFiles = std::map<std::filesystem::path, std::string>;

struct Command {
  std::vector<std::string> words;
  std::map<std::string, std::string> environment;  ///< on top of Weft's own
  bool prints_to_errors = false;
};

class HostNamespaces {
 public:
  HostNamespaces(const std::string& name, const HostFiles& files);
  HostNamespaces(const HostNamespaces&) = delete;
  HostNamespaces& operator=(const HostNamespaces&) = delete;
  ~HostNamespaces();

  weft_clock* clock() const { return clock_; }

  /// Never waits. What programs of this host write to kRequestsFile comes out here.
  const File& requests() const { return requests_; }
  static constexpr const char* kRequestsFile = WEFT_FOLDER "/requests";

  /// The child stops at each system call, and does not make its first before the file is closed.
  std::pair<pid_t, File> start(const Command& command) const;

 private:
  std::vector<File> namespaces_;
  weft_clock* clock_ = nullptr;
  File requests_;
};

/// Brings up a network namespace's loopback, which then has every address of the fabric too.
void set_up_loopback();
std::uint64_t loopback_bytes();

}  // namespace weft::launch

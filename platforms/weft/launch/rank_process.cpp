#include "weft/launch/rank_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "weft/verbs/channel.h"

extern "C" const unsigned char weft_verbs_library[];
extern "C" const unsigned long weft_verbs_library_size;

namespace weft::launch {
namespace {

constexpr int kCannotRun = 127;

// Well above the descriptors that shell scripts name.
int inherited(const File& file) { return fcntl(file.get(), F_DUPFD, 200); }

[[noreturn]] void become_command(const std::string& command, const File& channel,
                                 const File& library, bool prints_to_errors) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (prints_to_errors) dup2(STDERR_FILENO, STDOUT_FILENO);
  const char* const others = std::getenv("LD_PRELOAD");
  setenv("LD_PRELOAD",
         fmt::format("{} /proc/self/fd/{}", others != nullptr ? others : "", inherited(library))
             .c_str(),
         1);
  // AddressSanitizer would otherwise refuse a program in which another library is loaded first.
  const char* const sanitizer = std::getenv("ASAN_OPTIONS");
  setenv("ASAN_OPTIONS",
         fmt::format("verify_asan_link_order=0:{}", sanitizer != nullptr ? sanitizer : "").c_str(),
         1);
  setenv(WEFT_CHANNEL_VARIABLE, std::to_string(inherited(channel)).c_str(), 1);
  execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
  _exit(kCannotRun);
}

/// Orphans become the keeper's children, so this reaches those that left the process group too.
void end_descendants(pid_t group) {
  kill(-group, SIGKILL);
  do {
    for (const pid_t child : children_of(getpid())) kill(child, SIGKILL);
  } while (wait(nullptr) > 0);
}

[[noreturn]] void keep(pid_t shell, int leash) {
  dup2(leash, STDIN_FILENO);
  close_range(STDOUT_FILENO, ~0U, 0);
  sigset_t ended;
  sigemptyset(&ended);
  sigaddset(&ended, SIGCHLD);
  pollfd waits[] = {{STDIN_FILENO, POLLIN, 0}, {signalfd(-1, &ended, 0), POLLIN, 0}};
  siginfo_t how{};
  for (;;) {
    how.si_pid = 0;
    waitid(P_ALL, 0, &how, WEXITED | WNOHANG | WNOWAIT);  // the shell's id stays its own for now
    if (how.si_pid == shell || waits[0].revents != 0) break;
    if (how.si_pid != 0) {
      waitpid(how.si_pid, nullptr, 0);
    } else if (signalfd_siginfo signal; poll(waits, 2, -1) > 0 && waits[1].revents != 0) {
      if (read(waits[1].fd, &signal, sizeof signal) < 0) break;
    }
  }
  end_descendants(shell);
  const int status = how.si_status + (how.si_code == CLD_EXITED ? 0 : 128);
  send(STDIN_FILENO, &status, sizeof status, MSG_NOSIGNAL);
  _exit(0);
}

}  // namespace

RankProcess::RankProcess(const std::string& command, const File& channel, const File& library,
                         bool prints_to_errors) {
  auto [own_end, keepers_end] = socket_pair();
  std::fflush(nullptr);
  keeper_ = checked(fork(), "fork");
  if (keeper_ > 0) {
    leash_ = std::move(own_end);
    return;
  }
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t shell = fork();
  if (shell == 0) become_command(command, channel, library, prints_to_errors);
  if (shell < 0) _exit(kCannotRun);
  keep(shell, keepers_end.get());
}

RankProcess::~RankProcess() {
  shutdown(leash_.get(), SHUT_RDWR);
  while (waitpid(keeper_, nullptr, 0) < 0 && errno == EINTR) continue;
}

int RankProcess::exit_status() const {
  int status = 0;
  return recv(leash_.get(), &status, sizeof status, 0) == sizeof status ? status : kCannotRun;
}

File verbs_library() {
  File file(checked(memfd_create("weft-verbs", MFD_CLOEXEC), "memfd_create"));
  const std::size_t size = weft_verbs_library_size;
  checked(write(file.get(), weft_verbs_library, size) == static_cast<ssize_t>(size) ? 0 : -1,
          "write");
  return file;
}

}  // namespace weft::launch

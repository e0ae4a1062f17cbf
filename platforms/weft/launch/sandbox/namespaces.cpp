#include "weft/launch/sandbox/namespaces.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "weft/launch/launcher.h"

namespace weft::launch {
namespace {

namespace fs = std::filesystem;

constexpr int kCannotRun = 127;

rlimit users_file_limit;

void write_file(const fs::path& path, std::string_view text) {
  const File file(checked(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0755), path.c_str()));
  checked(static_cast<int>(write(file.get(), text.data(), text.size())), path.c_str());
}

void mount_at(const fs::path& target, const char* source, const char* type,
              unsigned long flags = 0) {
  checked(mount(source, target.c_str(), type, flags, nullptr),
          ("cannot mount " + target.string()).c_str());
}

std::vector<File> own_namespaces() {
  std::vector<File> files;
  for (const char* path : {"/proc/self/ns/uts", "/proc/self/ns/ipc", "/proc/self/ns/mnt"})
    files.emplace_back(checked(open(path, O_RDONLY | O_CLOEXEC), path));
  return files;
}

// A pseudo-terminal passes its bytes on in its own time, so there are none.
void make_devices() {
  const File real(checked(open("/dev", O_PATH | O_CLOEXEC), "/dev"));
  mount_at("/dev", "weft", "tmpfs");
  for (const char* name : {"null", "zero", "full", "random", "urandom", "tty"}) {
    const fs::path source = fmt::format("/proc/self/fd/{}/{}", real.get(), name),
                   target = fs::path("/dev") / name;
    if (!fs::exists(source)) continue;
    write_file(target, "");
    mount_at(target, source.c_str(), nullptr, MS_BIND);
  }
  fs::create_directory("/dev/shm");
  fs::create_directories(WEFT_FOLDER "/files");
  fs::create_symlink("/proc/self/fd", "/dev/fd");
  for (int number = 0; const char* name : {"/dev/stdin", "/dev/stdout", "/dev/stderr"})
    fs::create_symlink(fmt::format("/proc/self/fd/{}", number++), name);
}

void place_file(const fs::path& path, const std::string& text) {
  const bool is_own =
      path.native().starts_with("/dev/") || path.native().starts_with("/sys/class/");
  const fs::path own = is_own ? path : WEFT_FOLDER "/files" / path.filename();
  fs::create_directories(own.parent_path());
  if (own.native().starts_with("/dev/infiniband/")) {  // libraries only look whether it is a device
    write_file(own, "");
    return mount_at(own, "/dev/null", nullptr, MS_BIND);
  }
  write_file(own, text);
  if (!is_own && fs::exists(path)) mount_at(path, own.c_str(), nullptr, MS_BIND);
}

/// Calls that only manage a process's memory and its signal handlers go straight to Linux. So does
/// close(), which some programs call for every descriptor that they could have.
void stop_at_system_calls() {
  constexpr std::uint32_t kUnseen[] = {
      SYS_mmap, SYS_munmap,       SYS_mprotect,       SYS_mremap,       SYS_madvise,
      SYS_brk,  SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_close};
  std::vector<sock_filter> filter = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, __X32_SYSCALL_BIT, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  for (const std::uint32_t call : kUnseen) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  checked(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  checked(prctl(PR_SET_TSC, PR_TSC_SIGSEGV),
          "the time-stamp counter cannot be given simulated time");
  checked(static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                   SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program)),
          "seccomp");
}

void become(const Command& command, const std::vector<File>& namespaces, const File& released) {
  const fs::path folder = fs::current_path();
  for (const File& file : namespaces) checked(setns(file.get(), 0), "setns");
  fs::current_path(folder);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  if (command.prints_to_errors) dup2(STDERR_FILENO, STDOUT_FILENO);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
  setrlimit(RLIMIT_NOFILE, &users_file_limit);
  personality(ADDR_NO_RANDOMIZE);         // addresses would otherwise differ from run to run
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // libraries touch a little of many large buffers
  std::vector<char*> words;
  words.reserve(command.words.size() + 1);
  for (const std::string& word : command.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  char mark = 0;
  checked(static_cast<int>(read(released.get(), &mark, 1)), "read");
  stop_at_system_calls();
  checked(execvp(words[0], words.data()), words[0]);
}

[[noreturn]] void end_as(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

}  // namespace

void enter_namespaces() {
  constexpr int kNamespaces =
      CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWIPC;
  if (unshare(kNamespaces) != 0) {
    const uid_t user = geteuid();
    const gid_t group = getegid();
    checked(unshare(kNamespaces | CLONE_NEWUSER),
            "weft launch needs Linux's namespaces, which this machine or container does not allow "
            "(see docs/guide/launch.md)");
    write_file("/proc/self/setgroups", "deny");
    write_file("/proc/self/uid_map", fmt::format("{0} {0} 1", user));
    write_file("/proc/self/gid_map", fmt::format("{0} {0} 1", group));
  }
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  if (const pid_t child = checked(fork(), "fork"); child > 0) end_as(child);

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_TIMERSLACK, 1000);
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  sigprocmask(SIG_BLOCK, &children, nullptr);
  getrlimit(RLIMIT_NOFILE, &users_file_limit);
  const rlimit raised{users_file_limit.rlim_max, users_file_limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &raised);
  mount_at("/", nullptr, nullptr, MS_REC | MS_PRIVATE);
  mount_at("/proc", "proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC);
  set_up_loopback();
}

HostNamespaces::HostNamespaces(const std::string& name, const HostFiles& files) {
  const std::vector<File> wefts = own_namespaces();
  const File folder(checked(open(".", O_PATH | O_CLOEXEC), "the current folder"));
  checked(unshare(CLONE_NEWNS | CLONE_NEWUTS | CLONE_NEWIPC), "unshare");
  namespaces_ = own_namespaces();
  checked(sethostname(name.data(), name.size()), "sethostname");
  make_devices();
  mount_at("/sys/class", "weft", "tmpfs");
  fs::create_directory("/sys/class/net");  // with no interface, so that UCX does not try TCP
  for (const auto& [path, text] : files) place_file(path, text);

  write_file(WEFT_CLOCK_FILE, std::string(sizeof(weft_clock), '\0'));
  void* const page = mmap(nullptr, sizeof(weft_clock), PROT_READ | PROT_WRITE, MAP_SHARED,
                          File(open(WEFT_CLOCK_FILE, O_RDWR | O_CLOEXEC)).get(), 0);
  checked(page == MAP_FAILED ? -1 : 0, "mmap");
  clock_ = static_cast<weft_clock*>(page);
  checked(mkfifo(kRequestsFile, 0600), "mkfifo");
  requests_ = File(checked(open(kRequestsFile, O_RDWR | O_NONBLOCK | O_CLOEXEC), kRequestsFile));

  for (const File& file : wefts) checked(setns(file.get(), 0), "setns");
  checked(fchdir(folder.get()), "fchdir");
}

HostNamespaces::~HostNamespaces() { munmap(clock_, sizeof(weft_clock)); }

std::pair<pid_t, File> HostNamespaces::start(const Command& command) const {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "pipe");
  File released(ends[0]), release(ends[1]);
  std::fflush(nullptr);
  const pid_t child = checked(fork(), "fork");
  if (child > 0) return {child, std::move(release)};
  release = File();
  try {
    become(command, namespaces_, released);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weft: {}\n", error.what());
  }
  _exit(kCannotRun);
}

}  // namespace weft::launch

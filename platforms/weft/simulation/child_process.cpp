#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "weft/simulation/simulation.h"

namespace weft::simulation {
namespace {

[[noreturn]] void be_the_child(const std::function<std::string()>& work, int pipe_end,
                               pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // it died before the line above
  int status = 1;
  std::string text;
  try {
    text = work();
    status = 0;
  } catch (const std::bad_alloc&) {
    text = "out of memory";
  } catch (const std::exception& error) {
    text = error.what();
  } catch (...) {  // it must not unwind into the parent's code
    text = "the simulation threw an unknown exception";
  }
  std::FILE* const stream = fdopen(pipe_end, "w");
  const bool sent = stream != nullptr &&
                    std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                    std::fclose(stream) == 0;
  _exit(sent ? status : 1);
}

}  // namespace

ChildProcess::ChildProcess(const std::function<std::string()>& work) {
  int ends[2];
  if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  std::fflush(nullptr);
  const pid_t parent = getpid();
  id_ = fork();
  const int error = errno;
  close(ends[id_ == 0 ? 0 : 1]);
  if (id_ == 0) be_the_child(work, ends[1], parent);
  pipe_end_ = ends[0];
  if (id_ > 0) return;
  close(pipe_end_);
  throw std::system_error(error, std::generic_category(), "fork");
}

ChildProcess::~ChildProcess() {
  close(pipe_end_);
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  reap();
}

bool ChildProcess::read_some() {
  char block[65536];
  const ssize_t size = read(pipe_end_, block, sizeof block);
  if (size > 0) text_.append(block, static_cast<std::size_t>(size));
  return size > 0 || (size < 0 && errno == EINTR);
}

std::string ChildProcess::finish() {
  while (read_some()) continue;
  const int status = reap();
  if (WIFSIGNALED(status)) {
    throw std::runtime_error(std::string("the simulation was ended: ") +
                             strsignal(WTERMSIG(status)) +
                             (WTERMSIG(status) == SIGKILL ? ", perhaps for want of memory" : ""));
  }
  if (WEXITSTATUS(status) == 0 && !text_.empty()) return std::move(text_);
  throw std::runtime_error(text_.empty() ? "the simulation ended without results" : text_);
}

int ChildProcess::reap() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return status;
}

}  // namespace weft::simulation

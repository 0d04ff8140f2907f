#include "replayer/testee/keeper.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "core/io/descriptor.h"

namespace wiretape {
namespace {

constexpr int kCommandNotFound = 127;  // The shell's exit status.

// Kills and reaps this process's children, and returns whether it had any. It must not allocate,
// which is why it parses the list by hand.
bool EndChildren() {
  const Descriptor list(open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC));
  if (!list) return false;
  std::array<char, 4096> text{};
  const ssize_t size = read(list.get(), text.data(), text.size() - 1);
  // A space follows each id, so one that the buffer cuts short is left for the next call.
  pid_t pid = 0;
  for (const char c : text) {
    if (c == ' ' && pid > 0) {
      kill(pid, SIGKILL);
      waitpid(pid, nullptr, 0);
    }
    const bool is_digit = c >= '0' && c <= '9';
    pid = is_digit ? 10 * pid + (c - '0') : 0;
  }
  return size > 0;
}

[[noreturn]] void RunCommand(const char* command, const std::array<int, 3>& streams) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
  std::signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  execl("/bin/sh", "sh", "-c", command, nullptr);
  _exit(kCommandNotFound);
}

// Returns once the lifeline is cut. The command is left unreaped, so that its id and its group's
// stay ours to signal.
void WatchCommand(pid_t command, int lifeline) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const Descriptor exits(signalfd(-1, &child_signal, 0));
  std::array<pollfd, 2> waits = {{{lifeline, POLLIN}, {exits.get(), POLLIN}}};
  while (poll(waits.data(), waits.size(), -1) < 0 || waits[0].revents == 0) {
    signalfd_siginfo ignored{};
    if (waits[1].revents == 0 || read(exits.get(), &ignored, sizeof ignored) < 0) continue;
    siginfo_t info{};
    if (waitid(P_PID, command, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
      continue;
    const CommandEnd end{info.si_code, info.si_status};
    send(lifeline, &end, sizeof end, MSG_NOSIGNAL);
    waits[1].fd = -1;
  }
}

}  // namespace

void KeepCommand(const char* command, std::array<int, 3> streams, int lifeline) {
  // Only the lifeline may end the keeper, and not a signal that is meant for wiretape.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  const pid_t pid = fork();
  if (pid == 0) RunCommand(command, streams);
  if (pid < 0) _exit(1);
  // Both sides set the group, so that it exists whichever of them runs first.
  setpgid(pid, pid);
  // A copy of any pipe would keep its reader waiting.
  close_range(0, lifeline - 1, 0);
  close_range(lifeline + 1, ~0U, 0);

  WatchCommand(pid, lifeline);
  kill(-pid, SIGKILL);
  // Each process that dies leaves its children to us, so this takes a round for each generation.
  bool had_children = true;
  while (had_children) had_children = EndChildren();
  _exit(0);
}

}  // namespace wiretape

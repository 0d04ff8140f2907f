#include "replayer/testee/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace wiretape {
namespace {

constexpr size_t kKeptErrorBytes = 600;
constexpr int kExitPollMs = 50;

volatile sig_atomic_t running_group = 0;

// Ends the command's process group, then whatever left the group and so became our child. It is
// safe in a signal handler.
void EndDescendants() {
  if (running_group != 0) kill(-running_group, SIGKILL);
  running_group = 0;
  for (bool found = true; found;) {
    std::array<char, 4096> text{};
    const Descriptor list(open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC));
    found = list && read(list.get(), text.data(), text.size() - 1) > 0;
    pid_t pid = 0;
    for (const char c : text) {
      if (c == ' ' && pid > 0) {
        kill(pid, SIGKILL);
        waitpid(pid, nullptr, 0);
      }
      pid = c >= '0' && c <= '9' ? 10 * pid + (c - '0') : 0;
    }
  }
}

extern "C" void EndDescendantsAndDie(int signal_number) {
  EndDescendants();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

// Reads what is there, and closes the descriptor at its end. Returns whether anything came.
bool Drain(Descriptor& from, std::string& into) {
  std::array<char, 65536> bytes;
  const ssize_t size = read(from.get(), bytes.data(), bytes.size());
  if (size > 0) into.append(bytes.data(), size);
  if (size == 0) from = Descriptor();
  return size > 0;
}

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::Start(const std::string& command) {
  std::unique_ptr<ChildProcess> child(new ChildProcess);
  const std::array ours = {&child->input_, &child->output_, &child->error_};
  std::array<Descriptor, 3> theirs;
  for (int stream = 0; stream < 3; ++stream) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return Fail("cannot make a pipe: {}", SystemError());
    theirs[stream] = Descriptor(ends[stream == STDIN_FILENO ? 0 : 1]);
    *ours[stream] = Descriptor(ends[stream == STDIN_FILENO ? 1 : 0]);
    fcntl(ours[stream]->get(), F_SETFL, O_NONBLOCK);
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGPIPE, SIG_IGN);
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal_number, EndDescendantsAndDie);

  const pid_t pid = fork();
  if (pid < 0) return Fail("cannot start a process: {}", SystemError());
  if (pid == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    for (int stream = 0; stream < 3; ++stream) dup2(theirs[stream].get(), stream);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  setpgid(pid, pid);
  running_group = child->pid_ = pid;
  return child;
}

ChildProcess::~ChildProcess() {
  EndDescendants();
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
}

bool ChildProcess::Exchange(int timeout_ms) {
  std::array<pollfd, 3> waits = {{{unsent_.empty() ? -1 : input_.get(), POLLOUT, 0},
                                  {output_.get(), POLLIN, 0},
                                  {error_.get(), POLLIN, 0}}};
  poll(waits.data(), waits.size(), timeout_ms);
  if (waits[0].revents != 0) {
    const ssize_t written = write(input_.get(), unsent_.data(), unsent_.size());
    unsent_.erase(0, written >= 0 ? written : errno == EAGAIN ? 0 : unsent_.size());
  }
  if (waits[2].revents != 0 && Drain(error_, error_output_)) {
    error_output_.erase(0, error_output_.size() - std::min(error_output_.size(), kKeptErrorBytes));
  }
  return waits[1].revents != 0 && Drain(output_, received_);
}

// It is left unreaped, so that its id and its group's stay ours to signal.
bool ChildProcess::HasExited() {
  siginfo_t info{};
  if (exit_.empty() && waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0) {
    exit_ = info.si_code == CLD_EXITED ? fmt::format("exited with status {}", info.si_status)
                                       : fmt::format("was killed by signal {}", info.si_status);
  }
  return !exit_.empty();
}

ChildProcess::Reading ChildProcess::ReadLine(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (true) {
    if (const size_t end = received_.find('\n', searched_); end != std::string::npos) {
      Reading reading{Reading::kLine, received_.substr(0, end)};
      received_.erase(0, end + 1);
      searched_ = 0;
      return reading;
    }
    searched_ = received_.size();
    if (received_.size() > kMaxLineBytes) return {Reading::kTooLong, received_};
    if (std::chrono::steady_clock::now() > deadline) return {Reading::kSilent, received_};
    // A child of the command can hold the pipe open after the command has gone.
    const bool exited = HasExited();
    if (!Exchange(exited || !output_ ? 0 : kExitPollMs) && (exited || !output_))
      return {Reading::kEnded, received_};
  }
}

std::string ChildProcess::HowItEnded() {
  constexpr int kPolls = 20;
  for (int i = 0; i < kPolls && !HasExited(); ++i) Exchange(kExitPollMs / 5);
  Exchange(0);
  return HasExited() ? exit_ : "closed its output";
}

}  // namespace wiretape

#include "replayer/testee/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace wiretape {
namespace {

constexpr size_t kKeptErrorBytes = 600;
constexpr int kExitPollMs = 50;
constexpr int kCommandNotFound = 127;  // The shell's exit status.

// The command's process group, for the signal handler. It is 0 while there is none.
volatile sig_atomic_t running_group = 0;

// Kills and reaps this thread's children, and returns whether it had any. It is safe in a signal
// handler, which is why it parses the list by hand.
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

// Ends the command's process group, then whatever left the group. As we are a subreaper, each
// process that dies leaves its children to us, so this takes a round for each generation.
void EndDescendants() {
  if (running_group != 0) kill(-running_group, SIGKILL);
  running_group = 0;
  bool had_children = true;
  while (had_children) had_children = EndChildren();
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
    const auto [read_end, write_end] = ends;
    const bool they_read = stream == STDIN_FILENO;
    theirs[stream] = Descriptor(they_read ? read_end : write_end);
    *ours[stream] = Descriptor(they_read ? write_end : read_end);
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
    _exit(kCommandNotFound);
  }
  // Both sides set the group, so that it exists whichever of them runs first.
  setpgid(pid, pid);
  child->pid_ = pid;
  running_group = pid;
  return child;
}

ChildProcess::~ChildProcess() {
  EndDescendants();
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
}

void ChildProcess::WriteQueued() {
  const ssize_t written = write(input_.get(), unsent_.data(), unsent_.size());
  if (written >= 0) {
    unsent_.erase(0, written);
  } else if (errno != EAGAIN) {
    unsent_.clear();  // The command has closed its input.
  }
}

bool ChildProcess::ServePipes(int timeout_ms) {
  // poll skips a descriptor of -1.
  std::array<pollfd, 3> waits = {{{.fd = unsent_.empty() ? -1 : input_.get(), .events = POLLOUT},
                                  {.fd = output_.get(), .events = POLLIN},
                                  {.fd = error_.get(), .events = POLLIN}}};
  poll(waits.data(), waits.size(), timeout_ms);
  if (waits[STDIN_FILENO].revents != 0) WriteQueued();
  if (waits[STDERR_FILENO].revents != 0) {
    Drain(error_, error_output_);
    const size_t kept = std::min(error_output_.size(), kKeptErrorBytes);
    error_output_.erase(0, error_output_.size() - kept);
  }
  if (waits[STDOUT_FILENO].revents == 0) return false;
  return Drain(output_, received_);
}

// It is left unreaped, so that its id and its group's stay ours to signal.
bool ChildProcess::HasExited() {
  if (!exit_.empty()) return true;
  siginfo_t info{};
  const int failed = waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
  if (failed != 0 || info.si_pid == 0) return false;
  exit_ = info.si_code == CLD_EXITED ? fmt::format("exited with status {}", info.si_status)
                                     : fmt::format("was killed by signal {}", info.si_status);
  return true;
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
    const bool is_done = HasExited() || !output_;
    const bool got_output = ServePipes(is_done ? 0 : kExitPollMs);
    if (is_done && !got_output) return {Reading::kEnded, received_};
  }
}

std::string ChildProcess::HowItEnded() {
  // A process closes its output a moment before it can be waited for.
  constexpr int kPolls = 20;
  constexpr int kPollMs = 10;
  for (int i = 0; i < kPolls && !HasExited(); ++i) ServePipes(kPollMs);
  ServePipes(0);
  return HasExited() ? exit_ : "closed its output";
}

}  // namespace wiretape

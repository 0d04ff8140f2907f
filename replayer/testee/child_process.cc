#include "replayer/testee/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "replayer/testee/keeper.h"

namespace wiretape {
namespace {

constexpr size_t kKeptErrorBytes = 4000;
constexpr int kExitPollMs = 50;

// For the signal handler. The keeper is 0 while there is none.
volatile sig_atomic_t running_keeper = 0;
volatile sig_atomic_t running_lifeline = -1;

// Returns once the command and all that it started are gone. It is safe in a signal handler.
void EndKeeper() {
  const pid_t keeper = running_keeper;
  if (keeper == 0) return;
  shutdown(running_lifeline, SHUT_RDWR);
  TEMP_FAILURE_RETRY(waitpid(keeper, nullptr, 0));
  running_keeper = 0;
}

extern "C" void EndKeeperAndDie(int signal_number) {
  EndKeeper();
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

// The keeper would clean up anyway, but whoever waits for this program could look before it has.
void EndKeeperOnSignals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction present{};
    sigaction(signal_number, nullptr, &present);
    if (present.sa_handler == SIG_DFL) std::signal(signal_number, EndKeeperAndDie);
  }
}

// Takes the two ends that pipe2 or socketpair has made. If a standard stream is closed they may
// have its number, so they are moved out of the way.
std::array<Descriptor, 2> AboveStandardStreams(std::array<int, 2> ends) {
  std::array<Descriptor, 2> moved;
  for (const int i : {0, 1}) {
    const Descriptor end(ends[i]);
    moved[i] = Descriptor(fcntl(end.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  }
  return moved;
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
    auto [read_end, write_end] = AboveStandardStreams(ends);
    const bool they_read = stream == STDIN_FILENO;
    theirs[stream] = std::move(they_read ? read_end : write_end);
    *ours[stream] = std::move(they_read ? write_end : read_end);
    fcntl(ours[stream]->get(), F_SETFL, O_NONBLOCK);
  }
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return Fail("cannot make a socket: {}", SystemError());
  auto [our_lifeline, their_lifeline] = AboveStandardStreams(ends);
  child->lifeline_ = std::move(our_lifeline);
  std::signal(SIGPIPE, SIG_IGN);

  const pid_t keeper = fork();
  if (keeper < 0) return Fail("cannot start a process: {}", SystemError());
  if (keeper == 0) {
    KeepCommand(command.c_str(), {theirs[0].get(), theirs[1].get(), theirs[2].get()},
                their_lifeline.get());
  }
  running_lifeline = child->lifeline_.get();
  running_keeper = keeper;
  EndKeeperOnSignals();
  return child;
}

ChildProcess::~ChildProcess() {
  if (lifeline_.get() == running_lifeline) EndKeeper();
}

// The command can start on the first requests while the rest are being made.
void ChildProcess::Queue(std::string_view text) {
  constexpr size_t kWorthWriting = 4096;
  unsent_ += text;
  if (unsent_.size() >= kWorthWriting) WriteQueued();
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

bool ChildProcess::HasExited() {
  if (!exit_.empty()) return true;
  CommandEnd end{};
  if (recv(lifeline_.get(), &end, sizeof end, MSG_DONTWAIT) != sizeof end) return false;
  exit_ = end.code == CLD_EXITED ? fmt::format("exited with status {}", end.status)
                                 : fmt::format("was killed by signal {}", end.status);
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

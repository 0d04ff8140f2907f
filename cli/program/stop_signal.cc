#include "cli/program/stop_signal.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>
#include <csignal>

namespace wiretape::cli {
namespace {

std::atomic<int> event_to_raise = -1;

void SetHandler(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void OnHangUp(int /*number*/) {
  const int saved = errno;
  eventfd_write(event_to_raise, 1);
  errno = saved;
}

void OnSignal(int /*number*/) {
  const int saved = errno;
  SetHandler(SIG_DFL);
  eventfd_write(event_to_raise, 1);
  errno = saved;
}

}  // namespace

StopSignal::StopSignal() : event_(eventfd(0, EFD_CLOEXEC)) {
  event_to_raise = event_.get();
  SetHandler(OnSignal);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  heeds_hang_up_ = hang_up.sa_handler != SIG_IGN;
  if (heeds_hang_up_) std::signal(SIGHUP, OnHangUp);
}

StopSignal::~StopSignal() {
  SetHandler(SIG_DFL);
  if (heeds_hang_up_) std::signal(SIGHUP, SIG_DFL);
}

void StopSignal::Raise() const { eventfd_write(event_.get(), 1); }

bool StopSignal::Wait(std::chrono::milliseconds longest) const {
  pollfd wait{event_.get(), POLLIN};
  return poll(&wait, 1, static_cast<int>(longest.count())) > 0;
}

}  // namespace wiretape::cli

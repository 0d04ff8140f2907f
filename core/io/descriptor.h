// Ownership of a file descriptor.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace wiretape {

// Closes its descriptor when it is destroyed. It can be moved but not copied. A negative number
// means none, so the result of open() can be passed straight in and tested afterwards.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_;
};

// Makes a call of read or write until it neither is interrupted nor would block. A pipe may have
// been made non-blocking by the process at its other end. `events` is POLLIN or POLLOUT.
template <typename Call>
ssize_t Patiently(int descriptor, short events, Call call) {
  while (true) {
    const ssize_t size = call();
    if (size >= 0 || (errno != EINTR && errno != EAGAIN)) return size;
    pollfd wait{.fd = descriptor, .events = events};
    poll(&wait, 1, -1);
  }
}

// What errno says, in words. Call it before anything else can change errno.
inline std::string SystemError() { return std::generic_category().message(errno); }

}  // namespace wiretape

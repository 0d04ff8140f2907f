// A Beta echo server and its clients, on loopback.
//
//   load serve                                  prints its port, and echoes until it is ended
//   load drive PORT CONNECTIONS RATE SECONDS    sends RATE packets a second, and times the echoes

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "core/base/text.h"
#include "core/io/output.h"
#include "core/wire/byte_writer.h"

namespace wiretape {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint8_t kHandshake = 2;
constexpr uint8_t kChat = 3;
constexpr size_t kCharacters = 16;
constexpr size_t kPacketBytes = 3 + 2 * kCharacters;

void ExitUnless(bool holds, std::string_view what) {
  if (holds) return;
  fmt::print(stderr, "load: {} ({})\n", what, SystemError());
  std::exit(1);
}

// A handshake first and then chat, with the packet's number as its text.
Buffer Packet(size_t number, bool first) {
  ByteWriter out;
  out.Write(first ? kHandshake : kChat);
  out.WriteBig<uint16_t>(kCharacters);
  for (const char digit : fmt::format("{:016}", number)) out.WriteBig<uint16_t>(digit);
  return ToBuffer(out.bytes());
}

sockaddr_in Loopback(uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

class Sockets {
 public:
  void Add(int socket) const {
    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    epoll_event event{EPOLLIN, {.fd = socket}};
    ExitUnless(epoll_ctl(poller_.get(), EPOLL_CTL_ADD, socket, &event) == 0,
               "cannot watch a socket");
  }

  void ForEachReadable(Clock::duration longest, auto visit) const {
    const int64_t ns = std::max<int64_t>(longest.count(), 0);
    const timespec timeout{ns / 1'000'000'000, ns % 1'000'000'000};
    std::array<epoll_event, 256> events{};
    const int count = epoll_pwait2(poller_.get(), events.data(), events.size(), &timeout, nullptr);
    for (int i = 0; i < count; ++i) visit(events[i].data.fd);
  }

  ByteView Read(int socket) {
    return ByteView(buffer_).first(
        std::max<ssize_t>(read(socket, buffer_.data(), buffer_.size()), 0));
  }

 private:
  Descriptor poller_{epoll_create1(0)};
  Buffer buffer_ = Buffer(64 * kKiB);
};

void Serve() {
  const Descriptor listener(socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address = Loopback(0);
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  ExitUnless(bind(listener.get(), any, size) == 0 && listen(listener.get(), 1024) == 0 &&
                 getsockname(listener.get(), any, &size) == 0,
             "cannot listen");
  ExitUnless(
      WriteAll(STDOUT_FILENO, AsBytes(fmt::format("{}\n", ntohs(address.sin_port)))).has_value(),
      "cannot print");
  Sockets sockets;
  sockets.Add(listener.get());
  for (const auto end = Clock::now() + std::chrono::minutes(10); Clock::now() < end;) {
    sockets.ForEachReadable(std::chrono::seconds(1), [&](int socket) {
      if (socket == listener.get()) return sockets.Add(accept(socket, nullptr, nullptr));
      const ByteView bytes = sockets.Read(socket);
      if (bytes.empty() || !WriteAll(socket, bytes)) close(socket);
    });
  }
}

// Packet n goes on connection n modulo their number, so each knows which echo is due.
void Drive(uint16_t port, size_t connections, size_t rate, size_t seconds) {
  struct Stream {
    size_t due;
    Buffer pending;
  };
  Sockets sockets;
  std::vector<Descriptor> clients;
  std::map<int, Stream> streams;
  for (size_t i = 0; i < connections; ++i) {
    const int client = clients.emplace_back(socket(AF_INET, SOCK_STREAM, 0)).get();
    const sockaddr_in address = Loopback(port);
    ExitUnless(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
               "cannot connect");
    sockets.Add(client);
    streams[client] = {i};
  }
  sleep(1);  // A relay may still be connecting onwards.

  const size_t total = rate * seconds;
  std::vector<Clock::time_point> sent_at;
  std::vector<Clock::duration> round_trips;
  const auto start = Clock::now();
  const auto due_at = [&](size_t n) {
    return start + std::chrono::nanoseconds(n * 1'000'000'000 / rate);
  };
  while (round_trips.size() < total) {
    ExitUnless(Clock::now() < due_at(total + 30 * rate), "echoes are missing");
    for (size_t n = sent_at.size(); n < total && due_at(n) <= Clock::now(); ++n) {
      const Buffer packet = Packet(n, n < connections);
      sent_at.push_back(Clock::now());
      ExitUnless(WriteAll(clients[n % connections].get(), packet).has_value(), "cannot send");
    }
    sockets.ForEachReadable(due_at(sent_at.size()) - Clock::now(), [&](int socket) {
      auto& [due, pending] = streams[socket];
      Append(pending, sockets.Read(socket));
      for (const auto now = Clock::now(); pending.size() >= kPacketBytes; due += connections) {
        ExitUnless(Equal(ByteView(pending).first(kPacketBytes), Packet(due, due < connections)),
                   "an echo was altered");
        round_trips.push_back(now - sent_at[due]);
        pending.erase(pending.begin(), pending.begin() + kPacketBytes);
      }
    });
  }
  const std::chrono::duration<double> took = Clock::now() - start;
  std::ranges::sort(round_trips);
  fmt::print("{{\"echoed\":{},\"seconds\":{},\"median_ns\":{},\"p99_ns\":{}}}\n", total,
             took.count(), round_trips[total / 2].count(), round_trips[total * 99 / 100].count());
}

}  // namespace
}  // namespace wiretape

int main(int argc, char** argv) {
  const auto number = [&](int place) {
    const size_t parsed =
        wiretape::ParseNumber<size_t>(place < argc ? argv[place] : "").value_or(0);
    wiretape::ExitUnless(parsed > 0,
                         "usage: load serve | load drive PORT CONNECTIONS RATE SECONDS");
    return parsed;
  };
  if (argc == 2) {
    wiretape::Serve();
  } else {
    wiretape::Drive(number(2), number(3), number(4), number(5));
  }
}

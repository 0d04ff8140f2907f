#include "core/io/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <array>
#include <cstring>
#include <memory>
#include <optional>

#include "core/base/text.h"

namespace wiretape {
namespace {

constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

void TurnOn(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

// Returns whether the socket became ready in time.
Result<bool> AwaitSocket(const Descriptor& socket, short events, std::chrono::milliseconds patience,
                         int stop) {
  std::array<pollfd, 2> waits = {
      {{.fd = socket.get(), .events = events}, {.fd = stop, .events = POLLIN}}};
  TEMP_FAILURE_RETRY(poll(waits.data(), waits.size(), static_cast<int>(patience.count())));
  if (waits[1].revents != 0) return Fail("it was stopped by a signal");
  return waits[0].revents != 0;
}

}  // namespace

Result<SocketAddress> SocketAddress::Resolve(std::string_view text) {
  std::string_view host = "127.0.0.1";
  std::string_view port_text = text;
  if (const size_t colon = text.rfind(':'); colon != text.npos) {
    host = text.substr(0, colon);
    port_text = text.substr(colon + 1);
  }
  const std::optional<uint16_t> port = ParseNumber<uint16_t>(port_text);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (!port || host.empty() || (!bracketed && host.contains(':')))
    return Fail("{} is not PORT, HOST:PORT or [IPV6]:PORT", Quoted(text));

  SocketAddress address{.host = std::string(host)};
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error =
      getaddrinfo(address.host.c_str(), std::to_string(*port).c_str(), &hints, &found);
  if (error != 0) return Fail("{}: {}", Quoted(host), gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const addrinfo* chosen = found;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    if (chosen->ai_family != AF_INET && each->ai_family == AF_INET) chosen = each;
  }
  std::memcpy(&address.storage, chosen->ai_addr, chosen->ai_addrlen);
  address.size = chosen->ai_addrlen;
  return address;
}

SocketAddress SocketAddress::LocalOf(const Descriptor& socket) {
  SocketAddress address;
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address.storage), &address.size);
  return address;
}

SocketAddress SocketAddress::PeerOf(const Descriptor& socket) {
  SocketAddress address;
  getpeername(socket.get(), reinterpret_cast<sockaddr*>(&address.storage), &address.size);
  return address;
}

// Both families have the port in the same place.
uint16_t SocketAddress::port() const {
  return ntohs(reinterpret_cast<const sockaddr_in*>(&storage)->sin_port);
}

std::string SocketAddress::ToString() const {
  std::array<char, NI_MAXHOST> number{};
  getnameinfo(get(), size, number.data(), number.size(), nullptr, 0, NI_NUMERICHOST);
  if (storage.ss_family == AF_INET6) return fmt::format("[{}]:{}", number.data(), port());
  return fmt::format("{}:{}", number.data(), port());
}

Result<Descriptor> ConnectTo(const SocketAddress& address, std::chrono::milliseconds patience,
                             int stop) {
  const auto failure = [&](std::string_view why) {
    return Fail("cannot connect to {}: {}", address.ToString(), why);
  };
  Descriptor connection(socket(address.storage.ss_family, SOCK_STREAM | kSocketFlags, 0));
  if (!connection) return failure(SystemError());
  if (connect(connection.get(), address.get(), address.size) != 0 && errno != EINPROGRESS)
    return failure(SystemError());
  const Result<bool> is_ready = AwaitSocket(connection, POLLOUT, patience, stop);
  if (!is_ready) return failure(is_ready.error().message);
  int error = ETIMEDOUT;
  socklen_t size = sizeof error;
  if (*is_ready) getsockopt(connection.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  if (error != 0) return failure(std::generic_category().message(error));
  TurnOn(connection, IPPROTO_TCP, TCP_NODELAY);
  return connection;
}

Result<Descriptor> ListenOn(const SocketAddress& address) {
  Descriptor listener(socket(address.storage.ss_family, SOCK_STREAM | kSocketFlags, 0));
  if (listener) TurnOn(listener, SOL_SOCKET, SO_REUSEADDR);
  if (!listener || bind(listener.get(), address.get(), address.size) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    const std::string why = SystemError();
    return Fail("cannot listen on {}: {}", address.ToString(), why);
  }
  return listener;
}

Result<Descriptor> AcceptOn(const Descriptor& listener, std::chrono::milliseconds patience,
                            int stop) {
  const Result<bool> is_ready = AwaitSocket(listener, POLLIN, patience, stop);
  if (!is_ready) return Forward(is_ready);
  Descriptor connection(accept4(listener.get(), nullptr, nullptr, kSocketFlags));
  if (connection) TurnOn(connection, IPPROTO_TCP, TCP_NODELAY);
  if (connection || errno == EAGAIN || errno == ECONNABORTED) return connection;
  return Fail("cannot accept a connection: {}", SystemError());
}

}  // namespace wiretape

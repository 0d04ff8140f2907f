// Addresses as the user gives them, and TCP sockets that never block.
#pragma once

#include <sys/socket.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/result.h"
#include "core/io/descriptor.h"

namespace wiretape {

// An IPv4 or IPv6 address, and a port.
struct SocketAddress {
  // "PORT" on loopback, "HOST:PORT" or "[IPV6]:PORT". Of a name's addresses it prefers IPv4, as
  // game servers do.
  static Result<SocketAddress> Resolve(std::string_view text);

  // Of a socket's own end, and of the other.
  static SocketAddress LocalOf(const Descriptor& socket);
  static SocketAddress PeerOf(const Descriptor& socket);

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  uint16_t port() const;
  // "127.0.0.1:25565" or "[::1]:25565".
  std::string ToString() const;

  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  std::string host;  // As it was given to Resolve.
};

// Each of these that waits also ends, with an error, once `stop` is readable. That may be -1.
Result<Descriptor> ConnectTo(const SocketAddress& address, std::chrono::milliseconds patience,
                             int stop);
Result<Descriptor> ListenOn(const SocketAddress& address);
// Gives no descriptor if nobody has connected in that time.
Result<Descriptor> AcceptOn(const Descriptor& listener, std::chrono::milliseconds patience,
                            int stop);

}  // namespace wiretape

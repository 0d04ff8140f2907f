// The two halves of the proxy. Each runs on its socket's executor until that stops.
#pragma once

#include <asio/ip/tcp.hpp>
#include <asio/ip/udp.hpp>

#include "recorder/live/feed.h"
#include "recorder/proxy/proxy.h"
#include "recorder/proxy/tap.h"

namespace wiretape {

// What the relays share. It is alive whenever one of their handlers runs. The handlers are
// destroyed after it, so their destructors must not use it.
struct RelayContext {
  const ProtocolList& protocols;
  const ProxyOptions& options;
  asio::ip::address upstream;
  uint16_t upstream_port;
  Tap& tap;
  Notices& notices;

  void NoteUpstreamFailure(const asio::error_code& error) const {
    notices.Post(fmt::format("cannot reach the server at {}: {}",
                             AddressOf(upstream, upstream_port).ToString(), error.message()));
  }

  // `client` is a TCP or UDP endpoint.
  Tap::TappedFlow TappedFlowOf(Transport transport, const auto& client) const {
    return {transport,
            {AddressOf(client.address(), client.port()), AddressOf(upstream, upstream_port)}};
  }

  static Address AddressOf(const asio::ip::address& ip, uint16_t port) {
    return ip.is_v4() ? Address::Of(ip.to_v4().to_bytes(), port)
                      : Address::Of(ip.to_v6().to_bytes(), port);
  }
};

// Gives each client that connects a connection of its own to the server. It returns at once.
void RelayTcp(asio::ip::tcp::acceptor acceptor, const RelayContext& context);

// Gives each client that sends a datagram a socket of its own towards the server, until the client
// falls silent. It returns at once.
void RelayUdp(asio::ip::udp::socket socket, const RelayContext& context);

}  // namespace wiretape

// What networks and proxies wrap around a game's traffic, in hex, built from the RFCs and the
// vendors' descriptions without any of the code under test.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "recorder/network/test_packets.h"

namespace wiretape {

constexpr uint32_t kEthernetLink = 1;

// An Ethernet frame around an IPv4 packet.
std::string EthernetFrame(const std::string& ip_packet);

// Turns an IPv4 packet into another that carries it.
struct Tunnel {
  std::string_view name;
  std::function<std::string(const std::string& ip_packet)> wrap;
};
std::span<const Tunnel> AllTunnels();

// The same, but the result is a frame of Ethernet's link type.
std::span<const Tunnel> AllLinkHeaders();

// The headers of the PROXY protocol, for a client at 198.51.100.7:40000.
std::string TextProxyHeader();
std::string BinaryProxyHeader();

}  // namespace wiretape

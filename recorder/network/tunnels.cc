#include "recorder/network/tunnels.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"
#include "recorder/network/traffic_names.h"

namespace wiretape {
namespace {

constexpr size_t kMostPadding = 32;
constexpr size_t kShortestTunnelledPacket = 28;

std::optional<Layer> RestAs(uint16_t type, const ByteReader& in) {
  if (in.failed()) return std::nullopt;
  return Layer{type, in.rest()};
}

// RFC 7348, and its generic extension, which says what it carries.
std::optional<Layer> VxlanPayload(ByteView bytes) {
  constexpr uint8_t kHasNetworkId = 0x08;
  constexpr uint8_t kHasNextProtocol = 0x04;
  constexpr uint8_t kNextIsEthernet = 3;
  constexpr size_t kHeaderSize = 8;
  if (bytes.size() < kHeaderSize || (bytes[0] & kHasNetworkId) == 0) return std::nullopt;
  const ByteView rest = bytes.subspan(kHeaderSize);
  if ((bytes[0] & kHasNextProtocol) != 0 && bytes[3] != kNextIsEthernet) return IpLayer(rest);
  return Layer{ether_type::kEthernet, rest};
}

// RFC 8926.
std::optional<Layer> GenevePayload(ByteView bytes) {
  ByteReader in(bytes);
  const auto first = in.Read<uint8_t>();
  const int version = first >> 6;
  if (version != 0) return std::nullopt;
  in.Take(1);  // The flags.
  const auto type = in.ReadBig<uint16_t>();
  in.Take(4);                  // The network's id.
  in.Take(size_t{4} * first);  // The options.
  return RestAs(type, in);
}

// The TaZmen Sniffer Protocol, in which MikroTik's routers stream what they capture.
std::optional<Layer> TzspPayload(ByteView bytes) {
  constexpr uint8_t kVersion = 1;
  constexpr uint8_t kLastTypeWithAFrame = 1;
  constexpr uint16_t kOfEthernet = 1;
  constexpr uint16_t kOfWireless = 18;
  constexpr uint8_t kPaddingTag = 0;
  constexpr uint8_t kEndTag = 1;
  ByteReader in(bytes);
  if (in.Read<uint8_t>() != kVersion || in.Read<uint8_t>() > kLastTypeWithAFrame)
    return std::nullopt;
  const auto medium = in.ReadBig<uint16_t>();
  if (medium != kOfEthernet && medium != kOfWireless) return std::nullopt;
  while (!in.failed()) {
    const auto tag = in.Read<uint8_t>();
    if (tag == kEndTag) break;
    if (tag != kPaddingTag) in.Take(in.Read<uint8_t>());
  }
  if (medium == kOfWireless && !in.failed()) return WirelessPayload(in.rest());
  return RestAs(ether_type::kEthernet, in);
}

struct UdpTunnel {
  std::optional<Layer> (*payload)(ByteView bytes);
  std::array<uint16_t, 3> usual_ports;  // 0 is none.
};

constexpr std::array<UdpTunnel, 3> kUdpTunnels = {{
    {VxlanPayload, {4789, 4790, 8472}},
    {GenevePayload, {6081}},
    {TzspPayload, {37008}},
}};

// The size that the layer states, if it is an IP packet.
std::optional<size_t> StatedIpSize(Layer layer) {
  constexpr size_t kShortestHeader = 20;
  constexpr size_t kIpv6HeaderSize = 40;
  if (!layer.is_ip() || layer.bytes.size() < kShortestHeader) return std::nullopt;
  if (IpLayer(layer.bytes).type != layer.type) return std::nullopt;
  const size_t stated = layer.type == ether_type::kIpv4
                            ? LoadBig<uint16_t>(&layer.bytes[2])
                            : LoadBig<uint16_t>(&layer.bytes[4]) + kIpv6HeaderSize;
  return stated >= kShortestHeader ? std::optional(stated) : std::nullopt;
}

// Whether the layer is an IP packet that is as long as it says, give or take Ethernet's padding.
bool IsWholeIpPacket(Layer layer, size_t uncaptured) {
  const std::optional<size_t> stated = StatedIpSize(layer);
  const size_t size = layer.bytes.size() + uncaptured;
  return stated && *stated <= size && size - *stated <= kMostPadding;
}

}  // namespace

std::optional<Layer> GrePayload(ByteView packet) {
  // The bits of the first two bytes. Each of the three options takes four bytes.
  constexpr uint16_t kHasChecksum = 0x8000;
  constexpr uint16_t kHasKey = 0x2000;
  constexpr uint16_t kHasSequence = 0x1000;
  constexpr uint16_t kRoutingAndVersion = 0x4007;
  constexpr uint16_t kErspan1Or2 = 0x88be;
  constexpr uint16_t kErspan3 = 0x22eb;

  ByteReader in(packet);
  const auto flags = in.ReadBig<uint16_t>();
  const auto type = in.ReadBig<uint16_t>();
  if ((flags & kRoutingAndVersion) != 0) return std::nullopt;
  for (const uint16_t option : {kHasChecksum, kHasKey, kHasSequence}) {
    if ((flags & option) != 0) in.Take(4);
  }
  if (type == kErspan1Or2) {
    const bool is_type_2 = (flags & kHasSequence) != 0;  // Type I has no header of its own.
    if (is_type_2) in.Take(8);
    return RestAs(ether_type::kEthernet, in);
  }
  if (type != kErspan3) return RestAs(type, in);

  constexpr uint16_t kHasSubheader = 0x0001;
  constexpr uint16_t kFrameType = 0x7c00;  // 0 for Ethernet.
  in.Take(10);
  const auto last = in.ReadBig<uint16_t>();
  if ((last & kHasSubheader) != 0) in.Take(8);
  if ((last & kFrameType) != 0 && !in.failed()) return IpLayer(in.rest());
  return RestAs(ether_type::kEthernet, in);
}

size_t SizeOfFirstTunnelDatagram(ByteView bytes) {
  constexpr size_t kBytesThatRepeat = 4;  // Of any of the tunnels' headers.
  if (bytes.size() < 2 * kShortestTunnelledPacket) return bytes.size();
  for (const UdpTunnel& tunnel : kUdpTunnels) {
    const Layer inner = SkipLinkHeaders(tunnel.payload(bytes).value_or(Layer()));
    const std::optional<size_t> stated = StatedIpSize(inner);
    if (!stated || *stated + kShortestTunnelledPacket > inner.bytes.size()) continue;
    const size_t end = bytes.size() - inner.bytes.size() + *stated;
    const size_t padding = AsText(bytes)
                               .substr(end, kMostPadding + kBytesThatRepeat)
                               .find(AsText(bytes.first(kBytesThatRepeat)));
    if (padding != std::string_view::npos) return end + padding;
  }
  return bytes.size();
}

std::optional<Layer> UdpTunnelPayload(const Segment& datagram) {
  if (datagram.payload.size() < kShortestTunnelledPacket) return std::nullopt;
  for (const UdpTunnel& tunnel : kUdpTunnels) {
    const std::optional<Layer> payload = tunnel.payload(datagram.payload);
    if (!payload) continue;
    const Layer inner = SkipLinkHeaders(*payload);
    if (IsWholeIpPacket(inner, datagram.uncaptured)) return inner;
    const uint16_t port = datagram.to.port;
    const bool on_usual_port = port != 0 && std::ranges::count(tunnel.usual_ports, port) > 0;
    if (on_usual_port && (inner.is_ip() || IsKnownEtherType(inner.type))) return inner;
  }
  return std::nullopt;
}

}  // namespace wiretape

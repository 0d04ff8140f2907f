#include "recorder/network/network_stack.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "recorder/network/tunnels.h"

namespace wiretape {
namespace {

enum IpProtocol : uint8_t {
  kHopByHop = 0,
  kIpv4InIp = 4,
  kTcp = 6,
  kUdp = 17,
  kIpv6InIp = 41,
  kRouting = 43,
  kFragment = 44,
  kGre = 47,
  kAuthentication = 51,
  kDestinationOptions = 60,
};

constexpr size_t kMinIpv4HeaderSize = 20;
constexpr size_t kMinTcpHeaderSize = 20;
constexpr size_t kUdpHeaderSize = 8;

// Skips IPv6 extension headers up to a fragment header or the transport, and returns which it is.
uint8_t SkipExtensions(uint8_t next, ByteReader& in) {
  while (!in.failed() && (next == kHopByHop || next == kRouting || next == kDestinationOptions ||
                          next == kAuthentication)) {
    // A header states its length beyond the first 8 bytes, of which 2 are read here.
    const size_t unit = next == kAuthentication ? 4 : 8;
    next = in.Read<uint8_t>();
    in.Take(unit * in.Read<uint8_t>() + 6);
  }
  return next;
}

// This and ReadTcp start after the two ports, and return false for a cut or invalid header.
bool ReadUdp(ByteReader& in, Segment& segment) {
  const size_t length = in.ReadBig<uint16_t>();
  in.Take(2);  // The checksum.
  // A length of 0 is left by segmentation offload. Otherwise it overrides IP's.
  if (length > 0 && length < kUdpHeaderSize) return false;
  const size_t size = length == 0 ? in.remaining() + segment.uncaptured : length - kUdpHeaderSize;
  segment.payload = in.Take(std::min(size, in.remaining()));
  segment.uncaptured = size - segment.payload.size();
  return !in.failed();
}

// The value of that option, or 0 if it is not among them.
uint8_t WindowScaleIn(ByteView options) {
  enum Option : uint8_t { kEnd = 0, kPadding = 1, kWindowScale = 3 };
  ByteReader in(options);
  while (in.remaining() > 0 && !in.failed()) {
    const auto kind = in.Read<uint8_t>();
    if (kind == kEnd) break;
    if (kind == kPadding) continue;
    const ByteView value = in.Take(in.Read<uint8_t>() - size_t{2});
    if (kind == kWindowScale && value.size() == 1) return value[0];
  }
  return 0;
}

bool ReadTcp(ByteReader& in, Segment& segment) {
  segment.transport = Transport::kTcp;
  segment.sequence = in.ReadBig<uint32_t>();
  segment.acknowledgement = in.ReadBig<uint32_t>();
  const size_t header_size = size_t{4} * (in.Read<uint8_t>() >> 4);
  segment.flags = in.Read<uint8_t>();
  segment.window = in.ReadBig<uint16_t>();
  in.Take(4);  // The checksum and the urgent pointer.
  if (header_size < kMinTcpHeaderSize) return false;
  const ByteView options = in.Take(header_size - kMinTcpHeaderSize);
  if (segment.has(Segment::kSyn)) segment.window_scale = WindowScaleIn(options);
  segment.payload = in.TakeRest();
  return !in.failed();
}

// Fills in the ports and all that follows them. Returns false for a cut or invalid header.
bool ReadTransport(uint8_t protocol, ByteView bytes, Segment& segment) {
  ByteReader in(bytes);
  segment.from.port = in.ReadBig<uint16_t>();
  segment.to.port = in.ReadBig<uint16_t>();
  return protocol == kUdp ? ReadUdp(in, segment) : ReadTcp(in, segment);
}

// What an IP packet carries, if its protocol is that of a tunnel.
std::optional<Layer> IpTunnelPayload(uint8_t protocol, ByteView bytes) {
  if (protocol == kGre) return GrePayload(bytes);
  if (protocol == kIpv4InIp || protocol == kIpv6InIp) return IpLayer(bytes);
  return std::nullopt;
}

}  // namespace

void NetworkStack::Add(const Packet& packet, Visitor visit) {
  if (packet.time_ns) time_ns_ = *packet.time_ns;
  const std::optional<Layer> layer = FirstLayer(packet.link_type, packet.bytes);
  if (!layer) {
    Skip(fmt::format(
        "of link type {}, which is not supported; capture on an Ethernet, loopback, raw IP or "
        "\"any\" interface",
        packet.link_type));
    return;
  }
  const size_t cut = packet.wire_size - std::min(packet.wire_size, packet.bytes.size());
  Unwrap(*layer, cut, /*tunnels=*/0, visit);
}

void NetworkStack::Unwrap(Layer layer, size_t cut, int tunnels, Visitor visit) {
  if (tunnels > kMaxTunnels) {
    Skip(fmt::format("inside more than {} tunnels", kMaxTunnels));
    return;
  }
  Segment segment{.time_ns = time_ns_};
  const std::optional<IpPayload> ip = ReadIp(layer, cut, segment);
  if (!ip) return;
  segment.uncaptured = ip->uncaptured;
  if (const std::optional<Layer> inner = IpTunnelPayload(ip->protocol, ip->bytes)) {
    Unwrap(*inner, ip->uncaptured, tunnels + 1, visit);
  } else if (ip->protocol != kUdp && ip->protocol != kTcp) {
    Skip("of " + NameOfIpProtocol(ip->protocol));
  } else if (!ReadTransport(ip->protocol, ip->bytes, segment)) {
    SkipUnreadable();
  } else if (ip->protocol == kTcp) {
    visit(segment);
  } else {
    UnwrapDatagram(segment, tunnels, visit);
  }
}

void NetworkStack::UnwrapDatagram(const Segment& segment, int tunnels, Visitor visit) {
  if (SizeOfFirstTunnelDatagram(segment.payload) < segment.payload.size()) {
    UnwrapJoinedDatagrams(OwnedSegment(segment), tunnels, visit);
  } else if (const std::optional<Layer> carried = UdpTunnelPayload(segment)) {
    Unwrap(*carried, segment.uncaptured, tunnels + 1, visit);
  } else {
    visit(segment);
  }
}

void NetworkStack::UnwrapJoinedDatagrams(const OwnedSegment& joined, int tunnels, Visitor visit) {
  ByteView rest = joined.view().payload;
  while (!rest.empty()) {
    Segment datagram = joined.view();
    datagram.payload = rest.first(SizeOfFirstTunnelDatagram(rest));
    rest = rest.subspan(datagram.payload.size());
    if (!rest.empty()) datagram.uncaptured = 0;
    if (const std::optional<Layer> inner = UdpTunnelPayload(datagram)) {
      Unwrap(*inner, datagram.uncaptured, tunnels + 1, visit);
    } else {
      SkipUnreadable();
    }
  }
}

std::optional<NetworkStack::IpPayload> NetworkStack::ReadIp(Layer layer, size_t cut,
                                                            Segment& segment) {
  layer = SkipLinkHeaders(layer);
  if (layer.bytes.empty()) return SkipUnreadable();
  if (!layer.is_ip()) return Skip("of " + NameOfEtherType(layer.type));
  // The packet's own version counts, since some drivers label both alike.
  const uint16_t type = IpLayer(layer.bytes).type;
  ByteReader in(layer.bytes);
  if (type == ether_type::kIpv4) return ReadIpv4(in, cut, segment);
  if (type == ether_type::kIpv6) return ReadIpv6(in, cut, segment);
  return SkipUnreadable();
}

std::optional<NetworkStack::IpPayload> NetworkStack::ReadIpv4(ByteReader& in, size_t cut,
                                                              Segment& segment) {
  constexpr uint16_t kMoreFragments = 0x2000;
  constexpr uint16_t kOffsetBits = 0x1fff;  // The offset counts units of 8 bytes.
  const size_t on_wire = in.remaining() + cut;
  const size_t header_size = size_t{4} * (in.Read<uint8_t>() & 15);
  in.Take(1);  // The type of service.
  const size_t stated = in.ReadBig<uint16_t>();
  const size_t total = stated == 0 ? on_wire : stated;  // 0 is left by segmentation offload.
  const auto id = in.ReadBig<uint16_t>();
  segment.ip_id = id;
  const auto placement = in.ReadBig<uint16_t>();
  in.Take(1);  // The time to live.
  const auto protocol = in.Read<uint8_t>();
  in.Take(2);  // The checksum.
  segment.from = Address::Of(in.Take(4));
  segment.to = Address::Of(in.Take(4));
  if (header_size < kMinIpv4HeaderSize || total < header_size) return SkipUnreadable();
  in.Take(header_size - kMinIpv4HeaderSize);  // The options.
  if (in.failed()) return SkipUnreadable();

  const ByteView bytes = in.Take(std::min(total - header_size, in.remaining()));
  const Fragment fragment{.id = id,
                          .offset = size_t{8} * (placement & kOffsetBits),
                          .more = (placement & kMoreFragments) != 0};
  return Reassemble(
      segment, fragment,
      {.protocol = protocol, .bytes = bytes, .uncaptured = total - header_size - bytes.size()});
}

std::optional<NetworkStack::IpPayload> NetworkStack::ReadIpv6(ByteReader& in, size_t cut,
                                                              Segment& segment) {
  constexpr uint16_t kMoreFragments = 1;
  constexpr uint16_t kOffsetBits = 0xfff8;  // Left in place, they count bytes.
  constexpr uint32_t kFlowLabelBits = 0xfffff;
  segment.ip_id = in.ReadBig<uint32_t>() & kFlowLabelBits;
  const size_t stated = in.ReadBig<uint16_t>();
  const auto next = in.Read<uint8_t>();
  in.Take(1);  // The hop limit.
  segment.from = Address::Of(in.Take(16));
  segment.to = Address::Of(in.Take(16));
  const size_t size = stated == 0 ? in.remaining() + cut : stated;
  ByteReader body(in.Take(std::min(size, in.remaining())));
  const size_t uncaptured = size - body.remaining();

  uint8_t protocol = SkipExtensions(next, body);
  Fragment fragment{};
  if (protocol == kFragment) {
    protocol = body.Read<uint8_t>();
    body.Take(1);  // Reserved.
    const auto placement = body.ReadBig<uint16_t>();
    fragment.offset = placement & kOffsetBits;
    fragment.more = (placement & kMoreFragments) != 0;
    fragment.id = body.ReadBig<uint32_t>();
  }
  if (in.failed() || body.failed()) return SkipUnreadable();

  std::optional<IpPayload> whole =
      Reassemble(segment, fragment, {protocol, body.rest(), uncaptured});
  if (!whole) return std::nullopt;
  // More extension headers may follow the fragment header.
  ByteReader inner(whole->bytes);
  whole->protocol = SkipExtensions(whole->protocol, inner);
  whole->bytes = inner.rest();
  return whole;
}

std::optional<NetworkStack::IpPayload> NetworkStack::Reassemble(const Segment& segment,
                                                                Fragment fragment,
                                                                IpPayload piece) {
  if (fragment.offset == 0 && !fragment.more) return piece;
  // A cut fragment leaves a hole for good, but the first still tells whose datagram it was.
  if (piece.uncaptured > 0) {
    if (fragment.offset == 0) return piece;
    return SkipUnreadable();
  }
  const std::optional<ByteView> whole =
      defragmenter_.Add({segment.from, segment.to, fragment.id, piece.protocol}, segment.time_ns,
                        fragment.offset, fragment.more, piece.bytes);
  if (!whole) return std::nullopt;
  return IpPayload{piece.protocol, *whole};
}

std::nullopt_t NetworkStack::Skip(std::string which) {
  skipped_.Add("packet", std::move(which));
  return std::nullopt;
}

std::nullopt_t NetworkStack::SkipUnreadable() {
  return Skip("with cut or invalid headers; capture whole packets (tcpdump -s 0)");
}

std::vector<std::string> NetworkStack::Skipped() const {
  SkipCounts all = skipped_;
  all.Add("IP datagram",
          "with a missing fragment; a filter on ports misses all fragments but the first",
          defragmenter_.incomplete());
  return all.Phrases();
}

}  // namespace wiretape

#include "recorder/network/network_stack.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/text.h"

namespace wiretape {
namespace {

enum LinkType : uint32_t {
  kBsdLoopback = 0,
  kEthernet = 1,
  kRawIpOfLinux = 12,  // What libpcap reports for a live interface.
  kRawIpOfOpenBsd = 14,
  kRawIp = 101,
  kOpenBsdLoopback = 108,
  kLinuxCooked = 113,
  kRawIpv4 = 228,
  kRawIpv6 = 229,
  kLinuxCooked2 = 276,
};

enum IpProtocol : uint8_t {
  kHopByHop = 0,
  kTcp = 6,
  kUdp = 17,
  kRouting = 43,
  kFragment = 44,
  kAuthentication = 51,
  kDestinationOptions = 60,
};

constexpr uint16_t kEtherTypeIpv4 = 0x0800;
constexpr uint16_t kEtherTypeIpv6 = 0x86dd;

constexpr size_t kMinIpv4HeaderSize = 20;
constexpr size_t kMinTcpHeaderSize = 20;
constexpr size_t kUdpHeaderSize = 8;

// 802.1Q, 802.1ad, and the type that stacked tags had before 802.1ad.
bool IsVlanTag(uint16_t ether_type) {
  return ether_type == 0x8100 || ether_type == 0x88a8 || ether_type == 0x9100;
}

// Skips the link header. Returns whether IP follows, or nothing for an unknown link type.
std::optional<bool> SkipLinkHeader(uint32_t link_type, ByteReader& in) {
  uint16_t ether_type = 0;
  switch (link_type) {
    case kRawIp:
    case kRawIpOfLinux:
    case kRawIpOfOpenBsd:
    case kRawIpv4:
    case kRawIpv6:
      return true;
    case kBsdLoopback:
    case kOpenBsdLoopback:
      in.Take(4);  // The family's number and byte order vary by system; IP names its own version.
      return true;
    case kEthernet:
      in.Take(12);  // The two MAC addresses.
      ether_type = in.ReadBig<uint16_t>();
      break;
    case kLinuxCooked:
      in.Take(14);  // The packet's direction, the kind of device, and its address.
      ether_type = in.ReadBig<uint16_t>();
      break;
    case kLinuxCooked2:
      ether_type = in.ReadBig<uint16_t>();
      in.Take(18);  // The interface, the kind of device, the direction and the address.
      break;
    default:
      return std::nullopt;
  }
  while (IsVlanTag(ether_type)) {
    in.Take(2);  // The priority and the VLAN's id.
    ether_type = in.ReadBig<uint16_t>();
  }
  return ether_type == kEtherTypeIpv4 || ether_type == kEtherTypeIpv6;
}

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

bool ReadTcp(ByteReader& in, Segment& segment) {
  segment.transport = Transport::kTcp;
  segment.sequence = in.ReadBig<uint32_t>();
  in.Take(4);  // The acknowledgement number.
  const size_t header_size = size_t{4} * (in.Read<uint8_t>() >> 4);
  segment.flags = in.Read<uint8_t>();
  if (header_size < kMinTcpHeaderSize) return false;
  in.Take(header_size - in.offset());
  segment.payload = in.TakeRest();
  return !in.failed();
}

}  // namespace

std::optional<Segment> NetworkStack::Add(const Packet& packet) {
  if (packet.time_ns) time_ns_ = *packet.time_ns;
  Segment segment{.time_ns = time_ns_};
  ByteReader frame(packet.bytes);
  const std::optional<bool> is_ip = SkipLinkHeader(packet.link_type, frame);
  if (!is_ip) {
    ++unknown_link_types_[packet.link_type];
    return std::nullopt;
  }
  if (frame.remaining() == 0) return SkipUnreadable();

  const int version = *is_ip ? frame.rest()[0] >> 4 : 0;
  const size_t cut = packet.wire_size - std::min(packet.wire_size, packet.bytes.size());
  if (version != 4 && version != 6) {
    ++other_protocols_;
    return std::nullopt;
  }
  const std::optional<IpPayload> ip =
      version == 4 ? ReadIpv4(frame, cut, segment) : ReadIpv6(frame, cut, segment);
  if (!ip) return std::nullopt;
  if (ip->protocol != kUdp && ip->protocol != kTcp) {
    ++other_protocols_;
    return std::nullopt;
  }
  ByteReader in(ip->bytes);
  segment.from.port = in.ReadBig<uint16_t>();
  segment.to.port = in.ReadBig<uint16_t>();
  segment.uncaptured = ip->uncaptured;
  const bool readable = ip->protocol == kUdp ? ReadUdp(in, segment) : ReadTcp(in, segment);
  if (!readable) return SkipUnreadable();
  return segment;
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
  in.Take(4);                               // The version, the traffic class and the flow label.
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

std::nullopt_t NetworkStack::SkipUnreadable() {
  ++unreadable_;
  return std::nullopt;
}

std::vector<std::string> NetworkStack::Skipped() const {
  std::vector<std::string> notes;
  const auto note = [&](uint64_t count, std::string_view noun, std::string_view why) {
    if (count > 0) notes.push_back(fmt::format("{} {}", Count(count, noun), why));
  };
  for (const auto& [link_type, count] : unknown_link_types_) {
    note(count, "packet",
         fmt::format(
             "of link type {}, which is not supported; capture on an Ethernet, loopback, raw "
             "IP or \"any\" interface",
             link_type));
  }
  note(other_protocols_, "packet", "of neither UDP nor TCP");
  note(unreadable_, "packet", "with cut or invalid headers; capture whole packets (tcpdump -s 0)");
  note(defragmenter_.incomplete(), "IP datagram",
       "with a missing fragment; a filter on ports misses all fragments but the first");
  return notes;
}

}  // namespace wiretape

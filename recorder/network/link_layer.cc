#include "recorder/network/link_layer.h"

#include <optional>
#include <string_view>

#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"

namespace wiretape {
namespace {

enum LinkType : uint32_t {
  kBsdLoopback = 0,
  kEthernet = 1,
  kRawIpOfLinux = 12,  // What libpcap reports for a live interface.
  kRawIpOfOpenBsd = 14,
  kRawIp = 101,
  kWireless = 105,
  kOpenBsdLoopback = 108,
  kLinuxCooked = 113,
  kRadiotap = 127,
  kRawIpv4 = 228,
  kRawIpv6 = 229,
  kLinuxCooked2 = 276,
};

// What `in` has left, which is nothing once it has failed.
ByteView Rest(const ByteReader& in) { return in.failed() ? ByteView() : in.rest(); }

// Skips `size` bytes, and reads the EtherType that follows them.
Layer TypedAfter(size_t size, ByteView bytes) {
  ByteReader in(bytes);
  in.Take(size);
  const auto type = in.ReadBig<uint16_t>();
  return {type, Rest(in)};
}

Layer EthernetPayload(ByteView frame) {
  // Some wireless drivers deliver their own frames under Ethernet's link type.
  const Layer wireless = WirelessPayload(frame);
  if (wireless.type != ether_type::kUnknown) return wireless;
  constexpr size_t kTwoAddresses = 12;
  return TypedAfter(kTwoAddresses, frame);
}

Layer MplsPayload(ByteView bytes) {
  constexpr uint32_t kBottomOfStack = 0x100;
  ByteReader in(bytes);
  bool is_last = false;
  while (!is_last && !in.failed()) is_last = (in.ReadBig<uint32_t>() & kBottomOfStack) != 0;
  return IpLayer(Rest(in));
}

Layer PppoePayload(ByteView bytes) {
  constexpr size_t kHeaderSize = 6;  // The version, a code, the session and a length.
  constexpr uint16_t kPppIpv4 = 0x21;
  constexpr uint16_t kPppIpv6 = 0x57;
  const Layer ppp = TypedAfter(kHeaderSize, bytes);
  if (ppp.type == kPppIpv4 || ppp.type == kPppIpv6) return IpLayer(ppp.bytes);
  return {ether_type::kUnknown, ppp.bytes};
}

}  // namespace

Layer IpLayer(ByteView bytes) {
  const int version = bytes.empty() ? 0 : bytes[0] >> 4;
  if (version == 4) return {ether_type::kIpv4, bytes};
  if (version == 6) return {ether_type::kIpv6, bytes};
  return {ether_type::kUnknown, bytes};
}

Layer WirelessPayload(ByteView frame) {
  // The bits of the first two bytes.
  constexpr uint8_t kVersionAndType = 0x0f;
  constexpr uint8_t kData = 0x08;
  constexpr uint8_t kQualityOfService = 0x80;
  constexpr uint8_t kBetweenAccessPoints = 0x03;
  constexpr uint8_t kOrder = 0x80;
  constexpr std::string_view kSnap("\xaa\xaa\x03\0\0\0", 6);  // An EtherType follows it.
  constexpr size_t kCipherHeaderSize = 8;

  size_t size = 24;
  if (frame.size() < size || (frame[0] & kVersionAndType) != kData) return {.bytes = frame};
  if ((frame[1] & kBetweenAccessPoints) == kBetweenAccessPoints) size += 6;
  if ((frame[0] & kQualityOfService) != 0) size += (frame[1] & kOrder) != 0 ? 6 : 2;
  // A driver may pad the header to 4 bytes, or decrypt the frame and leave the cipher's header.
  for (const size_t start : {size, size + size % 4, size + kCipherHeaderSize}) {
    if (start <= frame.size() && AsText(frame).substr(start).starts_with(kSnap))
      return TypedAfter(start + kSnap.size(), frame);
  }
  return {.bytes = frame};
}

std::optional<Layer> FirstLayer(uint32_t link_type, ByteView frame) {
  ByteReader in(frame);
  switch (link_type) {
    case kRawIp:
    case kRawIpOfLinux:
    case kRawIpOfOpenBsd:
    case kRawIpv4:
    case kRawIpv6:
      return IpLayer(frame);
    case kBsdLoopback:
    case kOpenBsdLoopback:
      in.Take(4);  // The family's number and byte order vary by system; IP names its own version.
      return IpLayer(Rest(in));
    case kEthernet:
      return Layer{ether_type::kEthernet, frame};
    case kLinuxCooked:
      return TypedAfter(14, frame);  // The direction, the kind of device, and its address.
    case kLinuxCooked2: {
      const auto type = in.ReadBig<uint16_t>();
      in.Take(18);  // The interface, the kind of device, the direction and the address.
      return Layer{type, Rest(in)};
    }
    case kWireless:
      return WirelessPayload(frame);
    case kRadiotap:
      in.Take(2);                        // The version, and padding.
      in.Take(in.Read<uint16_t>() - 4);  // The header's length counts these four bytes too.
      return WirelessPayload(Rest(in));
    default:
      return std::nullopt;
  }
}

Layer SkipLinkHeaders(Layer layer) {
  while (true) {
    switch (layer.type) {
      case ether_type::kEthernet:
        layer = EthernetPayload(layer.bytes);
        break;
      case ether_type::kVlan:
      case ether_type::kStackedVlan:
      case ether_type::kOldStackedVlan:
        layer = TypedAfter(2, layer.bytes);  // The priority and the VLAN's id.
        break;
      case ether_type::kMpls:
        return MplsPayload(layer.bytes);
      case ether_type::kPppoe:
        return PppoePayload(layer.bytes);
      default:
        return layer;
    }
  }
}

}  // namespace wiretape

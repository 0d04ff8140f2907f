// The headers that stand between the start of a frame and its IP packet.
#pragma once

#include <cstdint>
#include <optional>

#include "core/base/bytes.h"

namespace wiretape {

// The EtherTypes that can be read. Tunnels use the same numbers to say what they carry.
namespace ether_type {
constexpr uint16_t kUnknown = 0;  // Stands for content that has no EtherType.
constexpr uint16_t kIpv4 = 0x0800;
constexpr uint16_t kIpv6 = 0x86dd;
constexpr uint16_t kEthernet = 0x6558;
constexpr uint16_t kVlan = 0x8100;
constexpr uint16_t kStackedVlan = 0x88a8;
constexpr uint16_t kOldStackedVlan = 0x9100;
constexpr uint16_t kMpls = 0x8847;
constexpr uint16_t kPppoe = 0x8864;
}  // namespace ether_type

// Some bytes, and the EtherType of what they start with.
struct Layer {
  uint16_t type = ether_type::kUnknown;
  ByteView bytes;

  bool is_ip() const { return type == ether_type::kIpv4 || type == ether_type::kIpv6; }
};

// The layer of an IP packet of either version. Its type is kUnknown if the bytes are neither.
Layer IpLayer(ByteView bytes);

// What an 802.11 frame carries. Its type is kUnknown unless it is a data frame in the clear.
Layer WirelessPayload(ByteView frame);

// The outermost layer of a frame with that LINKTYPE_ number, or nothing if the number is unknown.
std::optional<Layer> FirstLayer(uint32_t link_type, ByteView frame);

// Takes off Ethernet headers, VLAN tags, MPLS labels and PPPoE, and returns the first layer that is
// none of them. It has no bytes if a header was cut.
Layer SkipLinkHeaders(Layer layer);

}  // namespace wiretape

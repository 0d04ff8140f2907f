// A captured frame, and the UDP datagram or TCP segment inside it.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/base/bytes.h"

namespace wiretape {

// One frame, from its link header on. The bytes belong to whatever captured it.
struct Packet {
  std::optional<int64_t> time_ns;  // Since 1970. A "simple" block of pcapng has no time.
  uint32_t link_type = 0;          // A LINKTYPE_ number.
  ByteView bytes;
  size_t wire_size = 0;  // More than bytes.size() if it was captured in part.
};

// An IP address and a port.
struct Address {
  std::array<uint8_t, 16> ip{};  // IPv4 is mapped into IPv6.
  uint16_t port = 0;

  // `ip` must have 4 or 16 bytes, in network order.
  static Address Of(ByteView ip, uint16_t port = 0);

  // "192.0.2.1:7000" or "[2001:db8::1]:7000".
  std::string ToString() const;

  auto operator<=>(const Address&) const = default;
};

enum class Transport : uint8_t { kUdp, kTcp };

// A UDP datagram or a TCP segment, without its headers. It does not own its payload.
struct Segment {
  // The bits of `flags`.
  static constexpr uint8_t kFin = 1;
  static constexpr uint8_t kSyn = 2;
  static constexpr uint8_t kReset = 4;
  static constexpr uint8_t kAck = 16;

  int64_t time_ns = 0;
  Transport transport = Transport::kUdp;
  Address from;
  Address to;
  ByteView payload;
  size_t uncaptured = 0;  // How many more bytes the payload had.
  uint32_t sequence = 0;  // TCP only, like the flags.
  uint8_t flags = 0;
};

}  // namespace wiretape

// A captured frame, and the UDP datagram or TCP segment inside it.
#pragma once

#include <array>
#include <functional>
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
  uint32_t ip_id = 0;     // IPv4's identification, or IPv6's flow label. NAT keeps both.

  // TCP only.
  uint32_t sequence = 0;
  uint32_t acknowledgement = 0;
  uint16_t window = 0;
  uint8_t window_scale = 0;  // The option of a SYN: by how many bits later windows are shifted.
  uint8_t flags = 0;

  bool has(uint8_t flag) const { return (flags & flag) != 0; }

  // The size that the payload had on the wire.
  size_t size() const { return payload.size() + uncaptured; }
};

// A Segment that owns its payload.
class OwnedSegment {
 public:
  explicit OwnedSegment(const Segment& segment)
      : segment_(segment), payload_(ToBuffer(segment.payload)) {}

  // The view lasts as long as this object.
  Segment view() const {
    Segment segment = segment_;
    segment.payload = payload_;
    return segment;
  }

  // The memory that it takes.
  size_t cost() const { return sizeof *this + payload_.size(); }

 private:
  Segment segment_;
  Buffer payload_;
};

// Names a flow. It is the same for both directions.
struct FlowKey {
  Address low;
  Address high;
  uint16_t transport = 0;  // As wide as a port, so that the struct has no padding to hash.

  static FlowKey Of(const Segment& segment);

  auto operator<=>(const FlowKey&) const = default;
};

}  // namespace wiretape

template <>
struct std::hash<wiretape::FlowKey> {
  size_t operator()(const wiretape::FlowKey& key) const;
};

#include "recorder/litenetlib/litenetlib.h"

#include <algorithm>

#include "core/wire/byte_reader.h"

namespace wiretape::litenetlib {
namespace {

constexpr PacketType kLastType{17};
constexpr uint8_t kFragmentBit = 0x80;
constexpr int32_t kProtocolId = 13;
constexpr size_t kConnectAcceptSize = 15;

bool VisitPacket(ByteView bytes, bool cut, FunctionRef<void(const LitePacket&)> visit) {
  ByteReader in(bytes);
  const auto first = in.Read<uint8_t>();
  LitePacket packet{.type = TypeInFirstByte(first),
                    .connection = static_cast<uint8_t>(first >> 5 & 3),
                    .cut = cut};
  bool valid = packet.type <= kLastType;
  switch (packet.type) {
    case PacketType::kChanneled:
    case PacketType::kAck:
      packet.sequence = in.Read<uint16_t>();
      packet.channel = in.Read<uint8_t>();
      if ((first & kFragmentBit) != 0) {
        packet.part = Part{.message = in.Read<uint16_t>(),
                           .index = in.Read<uint16_t>(),
                           .count = in.Read<uint16_t>()};
      }
      valid = packet.sequence < kSequenceCount &&
              (!packet.part || packet.part->index < packet.part->count);
      break;
    case PacketType::kConnectRequest:
      valid = in.Read<int32_t>() == kProtocolId;
      packet.connect_time = in.Read<int64_t>();
      in.Take(4);                   // The dialer's peer id.
      in.Take(in.Read<uint8_t>());  // The listener's address.
      break;
    case PacketType::kConnectAccept:
      valid = bytes.size() == kConnectAcceptSize;
      packet.connect_time = in.Read<int64_t>();
      packet.connection = in.Read<uint8_t>();
      break;
    case PacketType::kDisconnect:
      packet.connect_time = in.Read<int64_t>();
      break;
    default:
      break;
  }
  if (!valid || in.failed()) return false;
  packet.payload = in.rest();
  visit(packet);
  return true;
}

}  // namespace

bool ForEachPacket(ByteView datagram, bool cut, FunctionRef<void(const LitePacket&)> visit) {
  if (datagram.empty() || TypeInFirstByte(datagram[0]) != PacketType::kMerged) {
    return VisitPacket(datagram, cut, visit);
  }
  ByteReader in(datagram.subspan(1));
  bool whole = !cut;
  while (in.remaining() > 0) {
    const size_t size = in.Read<uint16_t>();
    const bool short_of_bytes = size > in.remaining();
    if (in.failed() || (short_of_bytes && !cut)) return false;
    const ByteView packet = in.Take(std::min(size, in.remaining()));
    const bool valid = VisitPacket(packet, short_of_bytes, visit);
    if (!valid) whole = false;
  }
  return whole;
}

}  // namespace wiretape::litenetlib

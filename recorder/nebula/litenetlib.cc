#include "recorder/nebula/litenetlib.h"

#include "core/wire/byte_reader.h"

namespace wiretape::nebula {
namespace {

constexpr uint8_t kTypeBits = 0x1f;
constexpr uint8_t kLastType = 17;
constexpr int32_t kProtocolId = 13;

bool VisitPacket(ByteView bytes, bool cut, FunctionRef<void(const LitePacket&)> visit) {
  ByteReader in(bytes);
  const auto first = in.Read<uint8_t>();
  LitePacket packet{.type = static_cast<PacketType>(first & kTypeBits),
                    .connection = static_cast<uint8_t>(first >> 5 & 3),
                    .cut = cut};
  bool valid = (first & kTypeBits) <= kLastType;
  switch (packet.type) {
    case PacketType::kChanneled:
    case PacketType::kAck:
      packet.sequence = in.Read<uint16_t>();
      packet.channel = in.Read<uint8_t>();
      if (first >= 0x80)
        packet.part = {in.Read<uint16_t>(), in.Read<uint16_t>(), in.Read<uint16_t>()};
      valid = packet.sequence < kSequenceCount &&
              (!packet.part || packet.part->index < packet.part->count);
      break;
    case PacketType::kConnectRequest:
      valid = in.Read<int32_t>() == kProtocolId;
      packet.connect_time = in.Read<int64_t>();
      in.Take(4);
      in.Take(in.Read<uint8_t>());  // The listener's address.
      break;
    case PacketType::kConnectAccept:
      valid = bytes.size() == 15;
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
  if (datagram.empty() || static_cast<PacketType>(datagram[0] & kTypeBits) != PacketType::kMerged) {
    return VisitPacket(datagram, cut, visit);
  }
  ByteReader in(datagram.subspan(1));
  bool whole = !cut;
  while (in.remaining() > 0) {
    const size_t size = in.Read<uint16_t>();
    const bool short_of_bytes = size > in.remaining();
    if (in.failed() || (short_of_bytes && !cut)) return false;
    whole = VisitPacket(in.Take(std::min(size, in.remaining())), short_of_bytes, visit) && whole;
  }
  return whole;
}

}  // namespace wiretape::nebula

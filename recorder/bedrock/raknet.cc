#include "recorder/bedrock/raknet.h"

#include <array>

#include "core/wire/byte_reader.h"

namespace wiretape::bedrock {
namespace {

constexpr std::string_view kMagic(
    "\x00\xff\xff\x00\xfe\xfe\xfe\xfe\xfd\xfd\xfd\xfd\x12\x34\x56\x78", 16);
constexpr uint8_t kChannels = 32;

uint32_t ReadU24(ByteReader& in) {
  const uint32_t low = in.Read<uint16_t>();
  return low | uint32_t{in.Read<uint8_t>()} << 16;
}

}  // namespace

std::optional<OfflineMessage> OfflineId(ByteView datagram) {
  constexpr size_t kLastMagicEnd = 33;
  if (datagram.empty() || datagram[0] >= 0x80 ||
      !AsText(datagram).substr(0, kLastMagicEnd).contains(kMagic))
    return std::nullopt;
  return static_cast<OfflineMessage>(datagram[0]);
}

bool IsAcknowledgement(ByteView datagram) {
  return datagram.size() >= 3 && datagram[0] >= 0x80 && (datagram[0] & 0x60) != 0;
}

bool ForEachFrame(ByteView datagram, FunctionRef<void(const Frame&)> visit) {
  ByteReader in(datagram);
  if ((in.Read<uint8_t>() & 0xe0) != 0x80) return false;
  ReadU24(in);  // A resent frame travels under a new number, so a missing one proves nothing.
  while (in.remaining() > 0) {
    const auto flags = in.Read<uint8_t>();
    // The three kinds "with a receipt" have the fields of those without.
    constexpr std::array kReliability = {0, 1, 2, 3, 4, 0, 2, 3};
    const int reliability = kReliability[flags >> 5];
    const size_t size = (in.ReadBig<uint16_t>() + 7) / 8;
    Frame frame;
    if (reliability >= 2) frame.reliable_index = ReadU24(in);
    if (reliability == 1 || reliability == 4) frame.sequence_index = ReadU24(in);
    if (reliability == 3 || frame.sequence_index) {
      frame.order_index = ReadU24(in);
      frame.channel = in.Read<uint8_t>();
    }
    if ((flags & 0x10) != 0)
      frame.split = {in.ReadBig<uint32_t>(), in.ReadBig<uint16_t>(), in.ReadBig<uint32_t>()};
    frame.body = in.Take(size);
    if (in.failed() || size == 0 || frame.channel >= kChannels ||
        (frame.split && frame.split->index >= frame.split->count))
      return false;
    visit(frame);
  }
  return !in.failed();
}

}  // namespace wiretape::bedrock

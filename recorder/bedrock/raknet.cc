#include "recorder/bedrock/raknet.h"

#include <array>
#include <string_view>

#include "core/wire/byte_reader.h"

namespace wiretape::bedrock {
namespace {

constexpr std::string_view kMagic(
    "\x00\xff\xff\x00\xfe\xfe\xfe\xfe\xfd\xfd\xfd\xfd\x12\x34\x56\x78", 16);
constexpr uint8_t kChannels = 32;

// The bits of a datagram's first byte.
constexpr uint8_t kConnectedBit = 0x80;
constexpr uint8_t kAckOrNakBits = 0x60;

// A frame's first byte has this bit, and its reliability in the top three.
constexpr uint8_t kSplitBit = 0x10;

// Which indices a frame has.
struct Reliability {
  bool reliable = false;
  bool sequenced = false;
  bool ordered = false;
};

constexpr std::array<Reliability, 8> kReliabilities = {{
    {},
    {.sequenced = true, .ordered = true},
    {.reliable = true},
    {.reliable = true, .ordered = true},
    {.reliable = true, .sequenced = true, .ordered = true},
    // The three kinds "with a receipt" have the fields of those without.
    {},
    {.reliable = true},
    {.reliable = true, .ordered = true},
}};

uint32_t ReadU24(ByteReader& in) {
  const uint32_t low = in.Read<uint16_t>();
  return low | uint32_t{in.Read<uint8_t>()} << 16;
}

}  // namespace

std::optional<OfflineMessage> OfflineId(ByteView datagram) {
  // The magic's place depends on the message. It is latest in a pong.
  constexpr size_t kLastMagicEnd = 33;
  if (datagram.empty() || (datagram[0] & kConnectedBit) != 0 ||
      !AsText(datagram).substr(0, kLastMagicEnd).contains(kMagic))
    return std::nullopt;
  return static_cast<OfflineMessage>(datagram[0]);
}

bool IsAcknowledgement(ByteView datagram) {
  constexpr size_t kMinSize = 3;  // The first byte, and a u16 count of ranges.
  return datagram.size() >= kMinSize && (datagram[0] & kConnectedBit) != 0 &&
         (datagram[0] & kAckOrNakBits) != 0;
}

bool ForEachFrame(ByteView datagram, FunctionRef<void(const Frame&)> visit) {
  ByteReader in(datagram);
  const auto first = in.Read<uint8_t>();
  if ((first & kConnectedBit) == 0 || (first & kAckOrNakBits) != 0) return false;
  ReadU24(in);  // A resent frame travels under a new number, so a missing one proves nothing.
  while (in.remaining() > 0) {
    const auto flags = in.Read<uint8_t>();
    const Reliability reliability = kReliabilities[flags >> 5];
    const size_t size = (in.ReadBig<uint16_t>() + 7) / 8;  // It is stated in bits.
    Frame frame;
    if (reliability.reliable) frame.reliable_index = ReadU24(in);
    if (reliability.sequenced) frame.sequence_index = ReadU24(in);
    if (reliability.ordered) {
      frame.order_index = ReadU24(in);
      frame.channel = in.Read<uint8_t>();
    }
    if ((flags & kSplitBit) != 0) {
      frame.split = Frame::Split{.count = in.ReadBig<uint32_t>(),
                                 .id = in.ReadBig<uint16_t>(),
                                 .index = in.ReadBig<uint32_t>()};
    }
    frame.body = in.Take(size);
    if (in.failed() || size == 0 || frame.channel >= kChannels ||
        (frame.split && frame.split->index >= frame.split->count))
      return false;
    visit(frame);
  }
  return !in.failed();
}

}  // namespace wiretape::bedrock

#include "recorder/raknet/raknet.h"

#include <array>
#include <string_view>

#include "core/wire/byte_reader.h"
#include "recorder/flows/joined_datagrams.h"

namespace wiretape::raknet {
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

// Whether it is exactly one datagram of a connection.
bool IsOneConnectedDatagram(ByteView bytes) {
  constexpr size_t kShortestFrameSet = 8;
  if (IsAcknowledgement(bytes)) return ForEachAcknowledged(bytes, [](AcknowledgedRange) {});
  return bytes.size() >= kShortestFrameSet && ForEachFrame(bytes, [](const Frame&) {});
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

bool ForEachAcknowledged(ByteView datagram, FunctionRef<void(AcknowledgedRange)> visit) {
  constexpr uint8_t kAckBit = 0x40;
  ByteReader in(datagram);
  const auto first = in.Read<uint8_t>();
  const bool states_a_rate = (first & kAckOrNakBits) == kAckOrNakBits;
  if (states_a_rate) in.Take(4);
  const auto count = in.ReadBig<uint16_t>();
  // Nothing is visited unless all of it is sound, since a false range would invent a loss.
  const auto read_ranges = [count](ByteReader ranges, FunctionRef<void(AcknowledgedRange)> take) {
    for (int i = 0; i < count && !ranges.failed(); ++i) {
      const auto is_single = ranges.Read<uint8_t>();
      const uint32_t start = ReadU24(ranges);
      take({start, is_single != 0 ? start : ReadU24(ranges)});
      if (is_single > 1) return false;
    }
    return !ranges.failed() && ranges.remaining() == 0;
  };
  if (count == 0 || !read_ranges(in, [](AcknowledgedRange) {})) return false;
  if ((first & kAckBit) != 0) read_ranges(in, visit);
  return true;
}

void ForEachDatagram(ByteView bytes, FunctionRef<void(ByteView)> visit) {
  if (bytes.empty() || (bytes[0] & kConnectedBit) == 0 || IsOneConnectedDatagram(bytes)) {
    visit(bytes);
    return;
  }
  const size_t size =
      SizeOfJoinedDatagrams(bytes, [](ByteView one) { return IsOneConnectedDatagram(one); });
  ForEachDatagramOfSize(bytes, size, visit);
}

bool ForEachFrame(ByteView datagram, FunctionRef<void(const Frame&)> visit) {
  ByteReader in(datagram);
  const auto first = in.Read<uint8_t>();
  if ((first & kConnectedBit) == 0 || (first & kAckOrNakBits) != 0) return false;
  const uint32_t number = ReadU24(in);
  while (in.remaining() > 0) {
    const auto flags = in.Read<uint8_t>();
    const Reliability reliability = kReliabilities[flags >> 5];
    const size_t size = (in.ReadBig<uint16_t>() + 7) / 8;  // It is stated in bits.
    Frame frame{.datagram = number};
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

}  // namespace wiretape::raknet

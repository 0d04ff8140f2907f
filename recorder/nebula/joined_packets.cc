#include "recorder/nebula/joined_packets.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codec.h"
#include "recorder/flows/joined_datagrams.h"
#include "recorder/nebula/link_namer.h"

namespace wiretape::nebula {
namespace {

constexpr size_t kLargestMtu = 1432;
constexpr size_t kChanneledHeaderSize = 4;

// The size of what follows the header, for the types that have a fixed one.
std::optional<size_t> FixedPayloadSize(PacketType type) {
  if (type == PacketType::kAck) return 9;
  if (type == PacketType::kPing) return 2;
  if (type == PacketType::kPong) return 10;
  return std::nullopt;
}

// `next` is nothing for a packet that holds a whole message.
bool MayFollow(const Part& part, const std::optional<Part>& next) {
  const bool is_last = part.index + 1 == part.count;
  if (is_last) return !next || next->index == 0;
  return next && next->message == part.message && next->count == part.count;
}

// Judges bytes by the layouts of one version.
class DatagramSplitter {
 public:
  explicit DatagramSplitter(int version)
      : context_{GetCodec().Knows(version) ? version : kReferenceVersion} {}

  // That of all the bytes, unless they are several datagrams.
  size_t SizeOfOneDatagram(ByteView bytes) const {
    std::optional<LitePacket> first;
    const bool whole = ForEachPacket(bytes, /*cut=*/false, [&](const LitePacket& packet) {
      if (!first) first = packet;
    });
    if (!first) return bytes.size();
    const PacketType type = TypeInFirstByte(bytes[0]);
    if (type == PacketType::kChanneled) {
      const std::optional<size_t> size =
          first->part ? FindPacketBehindFragment(bytes, *first) : FindDatagramBehindMessage(bytes);
      if (size) return *size;
    }
    // A packet of a fixed size with bytes behind it can only have been joined at that size. Knowing
    // so spares the search on RakNet, whose frames look like pongs.
    const std::optional<size_t> fixed = FixedPayloadSize(type);
    if (fixed && first->payload.size() > *fixed) {
      const size_t size = bytes.size() - first->payload.size() + *fixed;
      return IsRunOfExactDatagrams(bytes, size) ? size : bytes.size();
    }
    if (whole && bytes.size() <= kLargestMtu) return bytes.size();
    return SizeOfJoinedDatagrams(bytes, [&](ByteView one) { return IsExactlyOneDatagram(one); });
  }

 private:
  bool IsExactlyOneMessage(ByteView payload) const {
    if (IsEncrypted(payload)) return true;
    Arena arena;
    const Message message = GetCodec().Decode(context_, payload, arena);
    return message.decoded() && message.tail.empty();
  }

  // Whether the bytes are one datagram of a running connection, with nothing left over.
  bool IsExactlyOneDatagram(ByteView bytes) const {
    bool is_exact = true;
    int packets = 0;
    const bool whole = ForEachPacket(bytes, /*cut=*/false, [&](const LitePacket& packet) {
      ++packets;
      if (packet.type != PacketType::kChanneled) {
        is_exact &= FixedPayloadSize(packet.type) == packet.payload.size();
      } else if (packet.channel == kReliableChannel) {
        is_exact = is_exact && (packet.part || IsExactlyOneMessage(packet.payload));
      } else {
        is_exact = is_exact && packet.channel == kSequencedChannel && !packet.part &&
                   IsExactlyOneMessage(packet.payload);
      }
    });
    return whole && is_exact && packets > 0 && bytes.size() <= kLargestMtu;
  }

  bool IsRunOfExactDatagrams(ByteView bytes, size_t size) const {
    return IsRunOfDatagrams(bytes, size, [&](ByteView one) { return IsExactlyOneDatagram(one); });
  }

  // A fragment is any bytes, so only the whole header of the channel's next packet can show its
  // end.
  std::optional<size_t> FindPacketBehindFragment(ByteView bytes, const LitePacket& fragment) const {
    std::array<uint8_t, kChanneledHeaderSize - 1> numbers{0, 0, fragment.channel};
    Store<uint16_t>(numbers.data(), (fragment.sequence + 1) % kSequenceCount);
    const std::string_view text = AsText(bytes).substr(0, kLargestMtu + kChanneledHeaderSize);
    size_t found = kChanneledHeaderSize;
    while ((found = text.find(AsText(numbers), found + 1)) != std::string_view::npos) {
      const size_t size = found - 1;  // The type comes before the numbers.
      if (TypeInFirstByte(bytes[size]) != PacketType::kChanneled) continue;
      std::optional<Part> next;
      ForEachPacket(bytes.subspan(size), /*cut=*/false,
                    [&](const LitePacket& packet) { next = packet.part; });
      if (MayFollow(*fragment.part, next) && IsRunOfExactDatagrams(bytes, size)) return size;
    }
    return std::nullopt;
  }

  // Where another datagram starts behind a whole message. A ping or a pong does not count, since a
  // few trailing bytes of a message may look like one.
  std::optional<size_t> FindDatagramBehindMessage(ByteView bytes) const {
    if (IsExactlyOneDatagram(bytes)) return std::nullopt;
    const size_t end = std::min(bytes.size(), kLargestMtu + 1);
    for (size_t size = kChanneledHeaderSize + 1; size < end; ++size) {
      const PacketType type = TypeInFirstByte(bytes[size]);
      if (type != PacketType::kChanneled && type != PacketType::kAck && type != PacketType::kMerged)
        continue;
      if (IsRunOfExactDatagrams(bytes, size)) return size;
    }
    return std::nullopt;
  }

  Context context_;
};

}  // namespace

bool ForEachPacketIn(const Piece& piece, int version, FunctionRef<void(const LitePacket&)> visit) {
  if (piece.missing > 0 || piece.bytes.empty())
    return ForEachPacket(piece.bytes, piece.missing > 0, visit);
  bool whole = true;
  const size_t size = DatagramSplitter(version).SizeOfOneDatagram(piece.bytes);
  ForEachDatagramOfSize(piece.bytes, size, [&](ByteView datagram) {
    whole &= ForEachPacket(datagram, /*cut=*/false, visit);
  });
  return whole;
}

}  // namespace wiretape::nebula

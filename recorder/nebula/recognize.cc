#include <optional>
#include <span>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codec.h"
#include "recorder/nebula/joined_packets.h"
#include "recorder/nebula/link_namer.h"
#include "recorder/nebula/recorder.h"
#include "recorder/nebula/transport.h"

namespace wiretape::nebula {
namespace {

// The key with which every Nebula peer dials, behind its length.
constexpr std::string_view kConnectData("\x0a\x00nebula-v1", 11);

// Without the connect request, a flow is known by its messages. Each adds to the evidence by how
// unlikely it is to be something else by chance.
constexpr int kEvidenceNeeded = 4;
constexpr int kEvidenceOfKnownId = 1;
constexpr int kEvidenceOfWholeMessage = 2;

constexpr size_t kAckBitmapSize = 9;

int EvidenceInMessage(ByteView payload) {
  Arena arena;
  const Message message = GetCodec().Decode({kReferenceVersion}, payload, arena);
  if (message.outcome == Outcome::kOk && message.tail.empty()) {
    return IdOf(message) == Id::kHello ? kEvidenceNeeded : kEvidenceOfWholeMessage;
  }
  return message.type != nullptr || IsEncrypted(payload) ? kEvidenceOfKnownId : 0;
}

// Returns nothing if Nebula never sends such a packet.
std::optional<int> EvidenceIn(const LitePacket& packet) {
  switch (packet.type) {
    case PacketType::kChanneled:
      if (packet.channel != kReliableChannel && packet.channel != kSequencedChannel)
        return std::nullopt;
      if (packet.part || packet.payload.empty()) return 0;
      return EvidenceInMessage(packet.payload);
    case PacketType::kAck:
      if (packet.channel != kReliableChannel || packet.payload.size() != kAckBitmapSize)
        return std::nullopt;
      return 0;
    case PacketType::kUnreliable:
      return std::nullopt;
    default:
      return 0;
  }
}

// Whether the datagram ends in the checksum that LiteNetLib's optional CRC32C layer adds.
bool EndsInChecksum(ByteView datagram) {
  constexpr uint32_t kReversedPolynomial = 0x82f63b78;
  if (datagram.size() <= sizeof(uint32_t)) return false;
  uint32_t crc = UINT32_MAX;
  for (const uint8_t byte : datagram.first(datagram.size() - sizeof crc)) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * kReversedPolynomial;
  }
  return ~crc == Load<uint32_t>(datagram.last(sizeof crc).data());
}

}  // namespace

Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  int evidence = 0;
  bool plausible = true;
  std::optional<bool> dials_nebula;
  for (const Piece& piece : pieces) {
    const bool whole =
        ForEachPacketIn(piece, flow.expected_version(), [&](const LitePacket& packet) {
          if (packet.type == PacketType::kConnectRequest) {
            const std::string_view data = AsText(packet.payload);
            dials_nebula = packet.cut ? kConnectData.starts_with(data) : data == kConnectData;
          }
          const std::optional<int> found = EvidenceIn(packet);
          plausible = plausible && found;
          evidence += found.value_or(0);
        });
    plausible = plausible && (whole || (piece.missing > 0 && evidence > 0));
  }
  const bool hinted = flow.expected_protocol() == kProtocol;
  const ByteView last = pieces.back().bytes;
  const bool may_be_nebula =
      dials_nebula ? hinted || AsText(last).contains(kConnectData) : evidence > 0;
  if (may_be_nebula && EndsInChecksum(last)) {
    flow.EmitUnreadLink(kProtocol,
                        "a link uses LiteNetLib's CRC32C layer, which Nebula itself does not; turn "
                        "it off, or record with a hook");
    flow.known_as = "LiteNetLib with its CRC32C layer";
    return Recognition::kNever;
  }
  if (dials_nebula) {
    flow.known_as = "another game over LiteNetLib";
    return *dials_nebula || hinted ? Recognition::kYes : Recognition::kNever;
  }

  // In LiteNetLib 2, a connect request has the number that an accept has in 1.x.
  if (AsText(last).ends_with(kConnectData) &&
      TypeInFirstByte(last[0]) == PacketType::kConnectAccept) {
    flow.EmitUnreadLink(
        kProtocol,
        "a Nebula link uses LiteNetLib 2, whose packet types differ; only 1.x can be read");
    flow.known_as = "LiteNetLib 2";
    return Recognition::kNever;
  }
  if (!plausible) return Recognition::kNo;
  const int needed = hinted ? kEvidenceOfKnownId : kEvidenceNeeded;
  return evidence >= needed ? Recognition::kYes : Recognition::kMaybe;
}

}  // namespace wiretape::nebula

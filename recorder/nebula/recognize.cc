#include "core/nebula/codec.h"
#include "recorder/nebula/link_namer.h"
#include "recorder/nebula/litenetlib.h"
#include "recorder/nebula/recorder.h"

namespace wiretape::nebula {
namespace {

constexpr std::string_view kConnectData("\x0a\x00nebula-v1", 11);

// Packets that could only by a rare chance be something else.
constexpr int kEvidenceNeeded = 4;

// Nothing if Nebula never sends such a packet; otherwise how much it says for Nebula.
std::optional<int> EvidenceIn(const LitePacket& packet) {
  switch (packet.type) {
    case PacketType::kChanneled: {
      if (packet.channel != kReliableChannel && packet.channel != kSequencedChannel)
        return std::nullopt;
      if (packet.part || packet.payload.empty()) return 0;
      Arena arena;
      const Message message = GetCodec().Decode({kReferenceVersion}, packet.payload, arena);
      if (message.outcome != Outcome::kOk || !message.tail.empty()) {
        return message.type != nullptr || IsEncrypted(packet.payload) ? 1 : 0;
      }
      return IdOf(message) == Id::kHello ? kEvidenceNeeded : 2;
    }
    case PacketType::kAck:
      return packet.channel == kReliableChannel && packet.payload.size() == 9 ? std::optional(0)
                                                                              : std::nullopt;
    case PacketType::kUnreliable:
      return std::nullopt;
    default:
      return 0;
  }
}

}  // namespace

Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  int evidence = 0;
  bool plausible = true;
  std::optional<bool> dials_nebula;
  for (const Piece& piece : pieces) {
    const bool whole = ForEachPacket(piece.bytes, piece.missing > 0, [&](const LitePacket& packet) {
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
  if (dials_nebula)
    return *dials_nebula || flow.hints().protocol == kProtocol ? Recognition::kYes
                                                               : Recognition::kNever;

  const ByteView last = pieces.back().bytes;
  if (AsText(last).ends_with(kConnectData) &&
      (last[0] & 0x1f) == static_cast<int>(PacketType::kConnectAccept)) {
    flow.Note("a Nebula link uses LiteNetLib 2, whose packet types differ; only 1.x can be read");
    return Recognition::kNever;
  }
  if (!plausible) return Recognition::kNo;
  const int needed = flow.hints().protocol == kProtocol ? 1 : kEvidenceNeeded;
  return evidence >= needed ? Recognition::kYes : Recognition::kMaybe;
}

}  // namespace wiretape::nebula

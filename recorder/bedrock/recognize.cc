#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/bedrock/codec.h"
#include "recorder/bedrock/recorder.h"
#include "recorder/raknet/raknet.h"

namespace wiretape::bedrock {
namespace {

constexpr uint8_t kFirstGameMessage = 0x86;  // RakNet keeps the ids below this for itself.
constexpr int kBatchesNeededWithoutHandshake = 3;

// What the datagrams of a flow have shown so far.
struct Evidence {
  // Returns false if the datagram is not RakNet's, or not whole.
  bool Add(ByteView datagram) {
    if (const std::optional<raknet::OfflineMessage> id = raknet::OfflineId(datagram)) {
      if (raknet::IsLastOfDialling(*id)) handshake = true;
      return true;
    }
    if (raknet::IsAcknowledgement(datagram)) return true;
    return raknet::ForEachFrame(datagram, [&](const raknet::Frame& frame) {
      if (frame.Starts(raknet::kConnectionRequest)) handshake = true;
      if (frame.Starts(kBatch)) ++batches;
      const uint8_t id = frame.body[0];
      if (!frame.split && id >= kFirstGameMessage && id != kBatch) other_game = true;
    });
  }

  bool handshake = false;
  bool other_game = false;
  int batches = 0;
};

}  // namespace

// Other games use RakNet too, so only a batch shows that it is Bedrock.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow) {
  const std::optional<raknet::OfflineMessage> last = raknet::OfflineId(pieces.back().bytes);
  if (last == raknet::OfflineMessage::kPing || last == raknet::OfflineMessage::kPingIfOpen ||
      last == raknet::OfflineMessage::kPong)
    return Recognition::kQuery;

  Evidence evidence;
  for (const Piece& piece : pieces) {
    bool whole = true;
    raknet::ForEachDatagram(piece.bytes,
                            [&](ByteView datagram) { whole &= evidence.Add(datagram); });
    if (!whole && (piece.missing == 0 || !evidence.handshake)) return Recognition::kNo;
  }
  const bool expected = evidence.handshake || flow.expected_protocol() == kProtocol;
  if (evidence.batches >= (expected ? 1 : kBatchesNeededWithoutHandshake)) return Recognition::kYes;
  if (evidence.handshake) {
    flow.known_as = evidence.other_game ? "another game over RakNet"
                                        : "RakNet that never got as far as a batch";
  }
  if (!evidence.other_game) return Recognition::kMaybe;
  return evidence.handshake ? Recognition::kNever : Recognition::kNo;
}

}  // namespace wiretape::bedrock

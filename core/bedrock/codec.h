// Minecraft Bedrock's table of packets.
#pragma once

#include "core/codec.h"

namespace wiretape::bedrock {

constexpr std::string_view kProtocol = "bedrock";

enum class Id : uint16_t {
  kLogin = 1,
  kServerToClientHandshake = 3,
  kResourcePacksInfo = 6,
  kStartGame = 11,
  kAddPlayer,
  kAddActor,
  kRemoveActor,
  kAddItemActor,
  kTakeItemActor = 17,
  kMoveActorAbsolute,
  kMovePlayer,
  kAddPainting = 22,
  kUpdateAttributes = 29,
  kSetActorData = 39,
  kSetActorMotion,
  kSetActorLink,
  kChangeDimension = 61,
  kTransfer = 85,
  kSubClientLogin = 94,
  kMoveActorDelta = 111,
  kNetworkSettings = 143,
  kRequestNetworkSettings = 193,
  kSetPassengerOfBlock = 357,
};

// Above the id, a header has two bits each for the sending and the receiving split-screen player.
constexpr uint32_t kIdMask = 0x3ff;
constexpr Id IdInHeader(uint32_t header) { return static_cast<Id>(header & kIdMask); }
constexpr unsigned TargetInHeader(uint32_t header) { return header >> 12 & 3; }

inline Id IdOf(const Message& message) { return IdInHeader(message.header); }

const Codec& GetCodec();

}  // namespace wiretape::bedrock

// Minecraft Bedrock's packets. Those about entities are written in C++, and the others in layouts/.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/schema/schema_codec.h"

namespace wiretape::bedrock {

constexpr std::string_view kProtocol = "bedrock";

// The packets that code refers to. The schema has the others.
enum class Id : uint16_t {
  kLogin = 1,
  kServerToClientHandshake = 3,
  kResourcePacksInfo = 6,
  kText = 9,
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
  kCommandRequest = 77,
  kTransfer = 85,
  kSubClientLogin = 94,
  kModalFormResponse = 101,
  kMoveActorDelta = 111,
  kNetworkSettings = 143,
  kRequestNetworkSettings = 193,
  kSendPartyDestinationCookie = 349,
  kPartyDestinationCookieResponse,
  kSetPassengerOfBlock = 357,
};

// Above the id, a header has two bits each for the sending and the receiving split-screen player.
constexpr uint32_t kIdMask = 0x3ff;
constexpr Id IdInHeader(uint32_t header) { return static_cast<Id>(header & kIdMask); }
constexpr unsigned TargetInHeader(uint32_t header) { return header >> 12 & 3; }

// A Login starts with the client's version, which stays when the rest is blanked.
constexpr uint8_t kLoginVersionBytes = 4;

inline Id IdOf(const Message& message) { return IdInHeader(message.header); }

// The one codec, which lasts as long as the program.
const schema::SchemaCodec& GetCodec();

}  // namespace wiretape::bedrock

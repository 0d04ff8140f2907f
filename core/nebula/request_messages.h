// A client's call on any entity in its view, such as a door that it does not own. A request has no
// epoch, and nobody checks it for duplicates.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codings.h"
#include "core/nebula/token_claims.h"

namespace wiretape::nebula {

// From a client to its gateway.
struct ClientRequest {
  static constexpr uint8_t kWantsReply = 1;  // In `flags`.

  uint32_t call_id = 0;  // 0 unless it wants a reply.
  uint8_t flags = 0;
  EntityId net_id = 0;
  uint8_t behaviour_index = 0;  // Which of the entity's behaviours has the method.
  uint32_t method_hash = 0;     // FNV-1a of the method's name.
  ByteView args;                // In the game's own format.
};

template <typename Io>
void DescribeTarget(Io& io, ClientRequest& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("behaviour_index", kU8, m.behaviour_index);
  io.Field("method_hash", kU32, m.method_hash);
  io.Field("args", kBlob, m.args);
}

template <typename Io>
void Describe(Io& io, ClientRequest& m) {
  io.Field("call_id", kU32, m.call_id);
  io.Field("flags", kU8, m.flags);
  DescribeTarget(io, m);
}

// ClientRequestRouted: a request on its way to the entity's authority, with what the gateway knows
// of its sender.
struct RoutedRequest {
  uint64_t client_id = 0;
  std::string_view identity;  // The player's lasting id, as in Welcome.
  List<TokenClaim> claims;    // From the player's sign-in token.
  EntityId pawn_net_id = 0;
  bool has_pawn_position = false;
  Vec3 pawn_position{};  // So that a handler can tell whether the player is near enough.
  uint8_t hops = 0;      // How often workers have passed it on.
  ClientRequest request;
};

template <typename Io>
void Describe(Io& io, RoutedRequest& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("identity", kString, m.identity);
  io.Field("claims", kTokenClaims, m.claims);
  io.Field("pawn_net_id", MarkAs<Mark::kRelatedEntity>(kU64), m.pawn_net_id);
  io.Field("has_pawn_position", kBool, m.has_pawn_position);
  When(io, m.has_pawn_position, "has_pawn_position",
       [&] { io.Field("pawn_position", MarkAs<Mark::kPersonal>(kVec3), m.pawn_position); });
  io.Field("call_id", kU32, m.request.call_id);
  io.Field("flags", kU8, m.request.flags);
  io.Field("hops", kU8, m.hops);
  DescribeTarget(io, m.request);
}

// ClientRequestReply: what became of a request, from the worker or from the gateway itself.
struct RequestReply {
  enum Outcome : uint8_t { kHandled = 1, kUnknownEntity = 3, kNotInView = 4, kUnreachable = 7 };

  uint64_t client_id = 0;
  uint32_t call_id = 0;
  // Also 2 too large, 5 and 6 over the client's or the entity's rate, 8 no such handler, 9 bad
  // arguments, 10 the handler failed, 11 too many hops.
  uint8_t outcome = 0;
  uint16_t code = 0;  // The handler's own answer.
};

template <typename Io>
void Describe(Io& io, RequestReply& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("call_id", kU32, m.call_id);
  io.Field("outcome", kU8, m.outcome);
  io.Field("code", kU16, m.code);
}

}  // namespace wiretape::nebula

// The messages that open and close links and player sessions.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/protocol.h"
#include "core/nebula/token_claims.h"

namespace wiretape::nebula {

// The first reliable message on a link, by which the sender says who it is. A gateway sends none to
// a client.
struct Hello {
  uint16_t version = 0;  // Of the protocol. It lies at the same place in every version.
  uint8_t role = 0;      // A Role.
  NullableString id;     // A server's id, or a player's display name.
  uint32_t index = 0;    // Of a worker.
  uint8_t flags = 0;     // Bit 0: the client is a bot.
  // A credential: a player's sign-in token, or a server's proof of the mesh secret.
  std::string_view token;
  // A credential: the `session_token` of an earlier Welcome, to get the pawn back.
  std::string_view session;
  uint32_t incarnation = 0;           // Changes each time a server starts; 0 from a client.
  std::string_view scope_key;         // Chosen by the game.
  uint32_t game_content_version = 0;  // A gateway may refuse a client over it.
};

template <typename Io>
void Describe(Io& io, Hello& m) {
  io.Field("version", kU16, m.version);
  io.Field("role", kU8, m.role);
  io.Field("id", kNullableString, m.id);
  io.Field("index", kU32, m.index);
  io.Field("flags", kU8, m.flags);
  io.Field("token", kString, m.token);
  io.Field("session", kString, m.session);
  io.Field("incarnation", kU32, m.incarnation);
  io.Lenient([&] { io.Field("scope_key", kString, m.scope_key); });
  io.Lenient([&] { io.Field("game_content_version", kU32, m.game_content_version); });
}

// A gateway's answer to a client that it lets in.
struct Welcome {
  uint64_t client_id = 0;           // What the mesh calls this player from now on.
  uint8_t tick_rate = 0;            // Ticks a second.
  uint32_t server_tick = 0;         // The tick now.
  std::string_view identity;        // The player's lasting id, which other clients see too.
  std::string_view token;           // A credential: a new token for an anonymous player.
  std::string_view session_token;   // A credential, for the next Hello's `session`.
  bool reclaimed = false;           // An earlier session was taken up again.
  uint16_t negotiated_version = 0;  // The protocol version of this link.
};

template <typename Io>
void Describe(Io& io, Welcome& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("tick_rate", kU8, m.tick_rate);
  io.Field("server_tick", kU32, m.server_tick);
  io.Field("identity", kString, m.identity);
  io.Field("token", kString, m.token);
  io.Field("session_token", kString, m.session_token);
  io.Field("reclaimed", kBool, m.reclaimed);
  io.Lenient([&] { io.Field("negotiated_version", kU16, m.negotiated_version); });
}

// Asks for a Pong.
struct Ping {
  double client_time = 0;  // The sender's clock.
};

template <typename Io>
void Describe(Io& io, Ping& m) {
  io.Field("client_time", kF64, m.client_time);
}

// The answer to a Ping.
struct Pong {
  double client_time = 0;    // That of the Ping.
  uint32_t server_tick = 0;  // The tick when it was answered.
};

template <typename Io>
void Describe(Io& io, Pong& m) {
  io.Field("client_time", kF64, m.client_time);
  io.Field("server_tick", kU32, m.server_tick);
}

// Tells a client how its joining goes.
struct JoinStatus {
  static constexpr uint8_t kWaiting = 1;        // A `state`.
  static constexpr uint8_t kWorldStarting = 1;  // A `reason`.

  uint8_t state = 0;               // 0 none, 1 waiting, 2 joined.
  uint16_t estimated_seconds = 0;  // How long the wait may be.
  // Why it waits: 1 the world is starting, 2 to 4 its scope is not ready, being restored or being
  // retired, 5 it is full, 6 a worker has failed.
  uint8_t reason = 0;
};

template <typename Io>
void Describe(Io& io, JoinStatus& m) {
  io.Field("state", kU8, m.state);
  io.Field("estimated_seconds", kU16, m.estimated_seconds);
  io.Absent(m.reason, m.state == JoinStatus::kWaiting ? JoinStatus::kWorldStarting : 0);
  io.Lenient([&] { io.Field("reason", kU8, m.reason); });
}

// A gateway's answer to a client that it does not let in.
struct JoinRejected {
  std::string_view reason;  // In words.
  bool retry = false;       // Whether to try again.
  // 1 full, 2 denied, 3 wrong protocol version, 4 wrong content version, 5 not encrypted.
  uint8_t code = 0;
  float saturation = 0;
  // With the next, the protocol versions that the gateway takes.
  uint16_t supported_min_version = 0;
  uint16_t supported_max_version = 0;
  uint32_t server_content_version = 0;  // To compare with Hello's `game_content_version`.
};

template <typename Io>
void Describe(Io& io, JoinRejected& m) {
  io.Field("reason", kString, m.reason);
  io.Field("retry", kBool, m.retry);
  io.Lenient([&] { io.Field("code", kU8, m.code); });
  io.Lenient([&] { io.Field("saturation", kF16, m.saturation); });
  io.Lenient([&] { io.Field("supported_min_version", kU16, m.supported_min_version); });
  io.Lenient([&] { io.Field("supported_max_version", kU16, m.supported_max_version); });
  io.Lenient([&] { io.Field("server_content_version", kU32, m.server_content_version); });
}

// GatewayDraining. The gateway is going away, and the client drops all that it holds.
struct Draining {
  uint16_t reconnect_within_seconds = 0;  // How long the client has to connect again.
  bool server_shutdown = false;
};

template <typename Io>
void Describe(Io& io, Draining& m) {
  io.Field("reconnect_within_seconds", kU16, m.reconnect_within_seconds);
  if (io.Since(kWithKicks)) io.Field("server_shutdown", kBool, m.server_shutdown);
}

// SessionReplaced. Another connection has taken over the session, and this one ends.
struct Replaced {
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, Replaced& m) {
  io.Field("reason", kString, m.reason);
}

// The player is thrown out, and the link ends.
struct Kicked {
  uint16_t code = 0;
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, Kicked& m) {
  io.Field("code", kU16, m.code);
  io.Field("reason", kString, m.reason);
}

// A client says that it is leaving.
struct Goodbye {};

template <typename Io>
void Describe(Io& /*io*/, Goodbye& /*m*/) {}

// A gateway asks a worker for a player's pawn, and speaks for that session from then on.
struct SpawnPlayer {
  uint64_t client_id = 0;  // The player.
  Container container;
  NullableString name;  // The player's display name.
  bool is_bot = false;
  std::string_view identity;  // The player's lasting id, as in Welcome.
  uint64_t generation = 0;    // Rises each time the player connects. A lower one is ignored.
  List<TokenClaim> claims;    // From the player's sign-in token.
};

template <typename Io>
void Describe(Io& io, SpawnPlayer& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("container", kContainer, m.container);
  io.Field("name", kNullableString, m.name);
  io.Field("is_bot", kBool, m.is_bot);
  io.Field("identity", kString, m.identity);
  io.Field("generation", kU64, m.generation);
  if (io.Since(kWithClaims)) io.Lenient([&] { io.Field("claims", kTokenClaims, m.claims); });
}

// The player's link has ended. The pawn stays for a grace period, in case the player returns.
struct DespawnPlayer {
  uint64_t client_id = 0;
  uint64_t generation = 0;  // As in SpawnPlayer.
  bool end_now = false;     // There is no grace period.
};

template <typename Io>
void Describe(Io& io, DespawnPlayer& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("generation", kU64, m.generation);
  if (io.Since(kWithKicks)) io.Field("end_now", kBool, m.end_now);
}

// A worker tells a gateway to close a client's link, as another gateway now speaks for the session.
struct EndSession {
  uint64_t client_id = 0;
  uint64_t generation = 0;  // As in SpawnPlayer.
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, EndSession& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("generation", kU64, m.generation);
  io.Field("reason", kString, m.reason);
}

// A worker tells a gateway to throw a player out.
struct KickPlayer {
  uint64_t client_id = 0;
  uint64_t generation = 0;  // As in SpawnPlayer.
  uint16_t code = 0;
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, KickPlayer& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("generation", kU64, m.generation);
  io.Field("code", kU16, m.code);
  io.Field("reason", kString, m.reason);
}

// How a gateway sends a client nearly all reliable messages.
struct Batch {
  List<ByteView> items;  // Whole messages, each with its id. None is a batch.
};

template <typename Io>
void Describe(Io& io, Batch& m) {
  io.Field("items", ListOf{kU16, MarkAs<Mark::kMessage>(kBlob)}, m.items);
}

}  // namespace wiretape::nebula

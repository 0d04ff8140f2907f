// The messages that open and close links and player sessions.
#pragma once

#include "core/nebula/protocol.h"
#include "core/nebula/token_claims.h"

namespace wiretape::nebula {

struct Hello {
  uint16_t version = 0;
  uint8_t role = 0;    // A Role.
  NullableString id;   // A server's id, or a player's display name.
  uint32_t index = 0;  // Of a worker.
  uint8_t flags = 0;
  std::string_view token;
  std::string_view session;
  uint32_t incarnation = 0;  // Changes each time a server starts.
  std::string_view scope_key;
  uint32_t game_content_version = 0;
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

struct Welcome {
  uint64_t client_id = 0;
  uint8_t tick_rate = 0;
  uint32_t server_tick = 0;
  std::string_view identity;
  std::string_view token;
  std::string_view session_token;
  bool reclaimed = false;
  uint16_t negotiated_version = 0;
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

struct Ping {
  double client_time = 0;
};

template <typename Io>
void Describe(Io& io, Ping& m) {
  io.Field("client_time", kF64, m.client_time);
}

struct Pong {
  double client_time = 0;
  uint32_t server_tick = 0;
};

template <typename Io>
void Describe(Io& io, Pong& m) {
  io.Field("client_time", kF64, m.client_time);
  io.Field("server_tick", kU32, m.server_tick);
}

struct JoinStatus {
  static constexpr uint8_t kWaiting = 1;
  static constexpr uint8_t kWorldStarting = 1;

  uint8_t state = 0;
  uint16_t estimated_seconds = 0;
  uint8_t reason = 0;
};

template <typename Io>
void Describe(Io& io, JoinStatus& m) {
  io.Field("state", kU8, m.state);
  io.Field("estimated_seconds", kU16, m.estimated_seconds);
  io.Absent(m.reason, m.state == JoinStatus::kWaiting ? JoinStatus::kWorldStarting : 0);
  io.Lenient([&] { io.Field("reason", kU8, m.reason); });
}

struct JoinRejected {
  std::string_view reason;
  bool retry = false;
  uint8_t code = 0;
  float saturation = 0;
  uint16_t supported_min_version = 0;
  uint16_t supported_max_version = 0;
  uint32_t server_content_version = 0;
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

struct Draining {
  uint16_t reconnect_within_seconds = 0;
  bool server_shutdown = false;
};

template <typename Io>
void Describe(Io& io, Draining& m) {
  io.Field("reconnect_within_seconds", kU16, m.reconnect_within_seconds);
  if (io.Since(kWithKicks)) io.Field("server_shutdown", kBool, m.server_shutdown);
}

struct Replaced {
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, Replaced& m) {
  io.Field("reason", kString, m.reason);
}

struct Kicked {
  uint16_t code = 0;
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, Kicked& m) {
  io.Field("code", kU16, m.code);
  io.Field("reason", kString, m.reason);
}

struct Goodbye {};

template <typename Io>
void Describe(Io& /*io*/, Goodbye& /*m*/) {}

struct SpawnPlayer {
  uint64_t client_id = 0;
  Container container;
  NullableString name;
  bool is_bot = false;
  std::string_view identity;
  uint64_t generation = 0;  // Rises each time the player connects.
  List<TokenClaim> claims;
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

struct DespawnPlayer {
  uint64_t client_id = 0;
  uint64_t generation = 0;
  bool end_now = false;
};

template <typename Io>
void Describe(Io& io, DespawnPlayer& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("generation", kU64, m.generation);
  if (io.Since(kWithKicks)) io.Field("end_now", kBool, m.end_now);
}

struct EndSession {
  uint64_t client_id = 0;
  uint64_t generation = 0;
  std::string_view reason;
};

template <typename Io>
void Describe(Io& io, EndSession& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("generation", kU64, m.generation);
  io.Field("reason", kString, m.reason);
}

struct KickPlayer {
  uint64_t client_id = 0;
  uint64_t generation = 0;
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
  List<ByteView> items;
};

template <typename Io>
void Describe(Io& io, Batch& m) {
  io.Field("items", ListOf{kU16, MarkAs<Mark::kMessage>(kBlob)}, m.items);
}

}  // namespace wiretape::nebula

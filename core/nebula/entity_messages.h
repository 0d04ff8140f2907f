// The messages about one entity, other than its spawn, its transfer and its pose.
#pragma once

#include "core/nebula/codings.h"
#include "core/nebula/protocol.h"

namespace wiretape::nebula {

// EntityDespawn and GhostDespawn.
struct Despawn {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint16_t view_seq = 0;
  bool takes_riders = false;  // Only between workers.
  std::string_view carrier_key;
};

template <typename Io>
void Describe(Io& io, Despawn& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("view_seq", kU16, m.view_seq);
  io.Section(1, [&] {
    io.Field("takes_riders", kBool, m.takes_riders);
    io.When(m.takes_riders,
            [&] { io.Lenient([&] { io.Field("carrier_key", kString, m.carrier_key); }); });
    return m.takes_riders;
  });
}

// EntityVars and GhostVars.
struct Vars {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  ByteView vars;
};

template <typename Io>
void Describe(Io& io, Vars& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("vars", kBlob, m.vars);
}

// EntityMaps and GhostMaps.
struct Maps {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  ByteView maps;
};

template <typename Io>
void Describe(Io& io, Maps& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("maps", kBlob32, m.maps);
}

// EntityRpc and ServerRpc.
struct Rpc {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint8_t behaviour_index = 0;
  uint32_t method_hash = 0;
  uint64_t client_id = 0;  // The target of an EntityRpc (0 for all), or the sender of a ServerRpc.
  float radius = 0;
  ByteView args;
};

template <typename Io>
void Describe(Io& io, Rpc& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("behaviour_index", kU8, m.behaviour_index);
  io.Field("method_hash", kU32, m.method_hash);
  io.Field("client_id", kU64, m.client_id);
  io.Field("radius", kF32, m.radius);
  io.Field("args", kBlob, m.args);
}

// EntityState and GhostSyncState.
struct Sync {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t tick = 0;
  Container container;
  bool reliable = false;
  ByteView chunks;  // An Envelope.
  uint32_t audience_generation = 0;
};

template <typename Io>
void Describe(Io& io, Sync& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("tick", kU32, m.tick);
  io.Field("container", kContainer, m.container);
  io.Field("reliable", kBool, m.reliable);
  io.Field("chunks", kBlob, m.chunks);
  if (!io.Since(kWithAudiences)) return;
  io.Section(sizeof m.audience_generation, [&] {
    io.Field("audience_generation", kU32, m.audience_generation);
    return m.audience_generation != 0;
  });
}

// SyncAudience.
struct Audience {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t generation = 0;
  ByteView sets;  // AudienceSets.
};

template <typename Io>
void Describe(Io& io, Audience& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("generation", kU32, m.generation);
  io.Field("sets", kBlob, m.sets);
}

struct OwnerState {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t tick = 0;
  uint32_t last_input_tick = 0;
  int8_t input_lead = 0;
  uint64_t owner_client_id = 0;  // The driver, if the entity has one.
  Container container;
  ByteView state;
};

template <typename Io>
void Describe(Io& io, OwnerState& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("tick", kU32, m.tick);
  io.Field("last_input_tick", kU32, m.last_input_tick);
  io.Field("input_lead", kI8, m.input_lead);
  io.Field("owner_client_id", kU64, m.owner_client_id);
  io.Field("container", kContainer, m.container);
  io.Field("state", kBlob, m.state);
}

struct Redirect {
  EntityId net_id = 0;
  uint16_t new_worker_index = 0;
};

template <typename Io>
void Describe(Io& io, Redirect& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("new_worker_index", kU16, m.new_worker_index);
}

struct Forget {
  EntityId net_id = 0;
  uint32_t epoch = 0;
};

template <typename Io>
void Describe(Io& io, Forget& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
}

// AuthorityRpc.
struct Call {
  uint64_t call_id = 0;
  uint8_t hops = 0;
  uint8_t flags = 0;
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint8_t behaviour_index = 0;
  uint32_t method_hash = 0;
  ByteView args;
};

template <typename Io>
void Describe(Io& io, Call& m) {
  io.Field("call_id", kU64, m.call_id);
  io.Field("hops", kU8, m.hops);
  io.Field("flags", kU8, m.flags);
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("behaviour_index", kU8, m.behaviour_index);
  io.Field("method_hash", kU32, m.method_hash);
  io.Field("args", kBlob, m.args);
}

struct CallReply {
  uint64_t call_id = 0;
  uint8_t outcome = 0;
  uint32_t epoch = 0;
  uint8_t hops = 0;
};

template <typename Io>
void Describe(Io& io, CallReply& m) {
  io.Field("call_id", kU64, m.call_id);
  io.Field("outcome", kU8, m.outcome);
  io.Field("epoch", kU32, m.epoch);
  io.Field("hops", kU8, m.hops);
}

struct InputFrame {
  uint32_t tick = 0;
  ByteView payload;
};

template <typename Io>
void Describe(Io& io, InputFrame& m) {
  io.Field("tick", kU32, m.tick);
  io.Field("payload", kBlob, m.payload);
}

// ClientInput and ForwardInput.
struct Input {
  uint64_t client_id = 0;
  List<InputFrame> frames;
};

template <typename Io>
void Describe(Io& io, Input& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("frames", ListOf{kU8, kStruct}, m.frames);
}

struct DriveInput {
  uint64_t client_id = 0;
  EntityId net_id = 0;
  List<InputFrame> frames;
};

template <typename Io>
void Describe(Io& io, DriveInput& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("net_id", kNetId, m.net_id);
  io.Field("frames", ListOf{kU8, kStruct}, m.frames);
}

}  // namespace wiretape::nebula

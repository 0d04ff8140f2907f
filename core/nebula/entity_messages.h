// The messages about one entity, other than its spawn, its transfer and its pose.
//
// In each, `net_id` is the entity, and `epoch` is the sender's count of its changes of authority.
// A ghost is the copy of an entity that a worker without authority over it holds.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codings.h"
#include "core/nebula/protocol.h"

namespace wiretape::nebula {

// EntityDespawn and GhostDespawn. The entity is gone, or the receiver no longer needs to know it.
struct Despawn {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint16_t view_seq = 0;         // Which entry into a client's view this ends; 0 from a worker.
  bool takes_riders = false;     // A carrier's riders go with it. Only between workers.
  std::string_view carrier_key;  // Chosen by the game. It is sent only with `takes_riders`.
};

template <typename Io>
void Describe(Io& io, Despawn& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("view_seq", kU16, m.view_seq);
  io.Section(1, [&] {
    io.Field("takes_riders", kBool, m.takes_riders);
    When(io, m.takes_riders, "takes_riders",
         [&] { io.Lenient([&] { io.Field("carrier_key", kString, m.carrier_key); }); });
    return m.takes_riders;
  });
}

// EntityVars and GhostVars: news of an entity's replicated variables.
struct Vars {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  ByteView vars;  // In the game's own format.
};

template <typename Io>
void Describe(Io& io, Vars& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("vars", kBlob, m.vars);
}

// EntityMaps and GhostMaps: changes to an entity's replicated maps.
struct Maps {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  ByteView maps;  // The keys that were set or removed, map by map.
};

template <typename Io>
void Describe(Io& io, Maps& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("maps", kBlob32, m.maps);
}

// EntityRpc and ServerRpc: a call of a method on an entity, on its observers or on its authority.
struct Rpc {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint8_t behaviour_index = 0;  // Which of the entity's behaviours has the method.
  uint32_t method_hash = 0;     // FNV-1a of the method's name.
  uint64_t client_id = 0;  // The target of an EntityRpc (0 for all), or the sender of a ServerRpc.
  float radius = 0;  // Above 0, an EntityRpc for all reaches only pawns within so many metres.
  ByteView args;     // In the game's own format.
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

// EntityState and GhostSyncState: the state of an entity's behaviours.
struct Sync {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t tick = 0;      // When the state was taken. Welcome gives the rate.
  Container container;    // The entity's coordinate frame.
  bool reliable = false;  // Whether the message travels reliably, or sequenced.
  ByteView chunks;        // For ReadEnvelope.
  // The member sets that its custom chunks are meant for. Never to a client.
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

// SyncAudience. It tells a gateway which clients may see each behaviour with a custom audience.
struct Audience {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t generation = 0;  // Rises whenever a member set changes.
  ByteView sets;            // For ReadAudienceSets.
};

template <typename Io>
void Describe(Io& io, Audience& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
  io.Field("generation", kU32, m.generation);
  io.Field("sets", kBlob, m.sets);
}

// The authority's state of an entity, for the one client that predicts it.
struct OwnerState {
  EntityId net_id = 0;
  uint32_t epoch = 0;
  uint32_t tick = 0;             // When the state was taken.
  uint32_t last_input_tick = 0;  // The tick of the client's last input.
  int8_t input_lead = 0;         // -128 means that no input has arrived.
  uint64_t owner_client_id = 0;  // The client that it is for: the driver, if the entity has one.
  Container container;           // The entity's coordinate frame.
  ByteView state;                // In the game's own format.
  ByteView events;               // Predicted events, each repeated for about 30 ticks.
  // The ticks that the worker skipped for this entity, both ends included.
  uint32_t dropped_from = 0;
  uint32_t dropped_to = 0;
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
  if (!io.Since(kWithEvents)) return;
  io.Section(1, [&] {
    io.Field("events", NullIfEmpty{kBlob}, m.events);
    return !m.events.empty();
  });
  if (!io.Since(kWithDroppedTicks)) return;
  io.Section(sizeof m.dropped_from + sizeof m.dropped_to, [&] {
    io.Field("dropped_from", kU32, m.dropped_from);
    io.Field("dropped_to", kU32, m.dropped_to);
    return m.dropped_to != 0 && m.dropped_to >= m.dropped_from;
  });
}

// EntityRedirect. The old owner tells a gateway that it has handed the entity over.
struct Redirect {
  EntityId net_id = 0;
  uint16_t new_worker_index = 0;  // The worker to believe about the entity from now on.
};

template <typename Io>
void Describe(Io& io, Redirect& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("new_worker_index", kU16, m.new_worker_index);
}

// EntityForget. It tells a gateway to drop an entity, which may well live on.
struct Forget {
  EntityId net_id = 0;
  uint32_t epoch = 0;
};

template <typename Io>
void Describe(Io& io, Forget& m) {
  io.Field("net_id", kNetId, m.net_id);
  io.Field("epoch", kU32, m.epoch);
}

// AuthorityRpc: a call from one worker, which others pass on until it reaches the entity's
// authority.
struct Call {
  uint64_t call_id = 0;  // Starts with the caller's worker index. A repeated call is not run again.
  uint8_t hops = 0;      // How often it has been passed on. The usual limit is 3.
  uint8_t flags = 0;     // Bit 0 asks for a reply.
  EntityId net_id = 0;
  uint32_t epoch = 0;           // As the caller knows it. It may be a few handovers old.
  uint8_t behaviour_index = 0;  // Which of the entity's behaviours has the method.
  uint32_t method_hash = 0;     // FNV-1a of the method's name.
  ByteView args;                // In the game's own format.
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

// AuthorityRpcReply: what became of a Call that asked for a reply.
struct CallReply {
  uint64_t call_id = 0;  // That of the Call.
  // 1 accepted, 2 stale epoch, 3 unknown entity, 4 too many hops, 5 repeated, 6 unreachable.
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

// What a player did in one tick.
struct InputFrame {
  uint32_t tick = 0;
  ByteView payload;  // In the game's own format.
};

template <typename Io>
void Describe(Io& io, InputFrame& m) {
  io.Field("tick", kU32, m.tick);
  io.Field("payload", kBlob, m.payload);
}

// ClientInput and ForwardInput: input for a player's own pawn. A former owner forwards it.
struct Input {
  uint64_t client_id = 0;   // The player. A client sends 0, and its gateway fills it in.
  List<InputFrame> frames;  // The newest three, so that a lost message costs nothing.
};

template <typename Io>
void Describe(Io& io, Input& m) {
  io.Field("client_id", kU64, m.client_id);
  io.Field("frames", ListOf{kU8, kStruct}, m.frames);
}

// Input for an entity that a player drives but does not own.
struct DriveInput {
  uint64_t client_id = 0;  // The driver. A client sends 0, and its gateway fills it in.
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

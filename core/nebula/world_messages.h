// The messages about interest, containers and instances, and the game's own.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/nebula/codings.h"
#include "core/nebula/protocol.h"

namespace wiretape::nebula {

// InterestSubscribe. A gateway changes the set of regions of which it wants a worker's entities.
struct Subscribe {
  uint32_t seq = 0;       // The number of this update.
  uint32_t base_seq = 0;  // The number of the update that it builds on.
  float edge_x = 0;
  float edge_y = 0;
  float edge_z = 0;
  float offset_x = 0;
  float offset_y = 0;
  float offset_z = 0;
  bool planar = false;
  uint8_t flags = 0;      // 1: it replaces the whole set. 2: it is the last part of an update.
  List<uint64_t> add;     // Regions that join the set.
  List<uint64_t> remove;  // Regions that leave it.
  List<uint64_t> foci_regions;
  List<uint64_t> entities;  // Those that the gateway follows by id.
  uint32_t set_count = 0;
  uint64_t set_hash = 0;
};

template <typename Io>
void Describe(Io& io, Subscribe& m) {
  io.Field("seq", kU32, m.seq);
  io.Field("base_seq", kU32, m.base_seq);
  io.Field("edge_x", kF32, m.edge_x);
  io.Field("edge_y", kF32, m.edge_y);
  io.Field("edge_z", kF32, m.edge_z);
  io.Field("offset_x", kF32, m.offset_x);
  io.Field("offset_y", kF32, m.offset_y);
  io.Field("offset_z", kF32, m.offset_z);
  io.Field("planar", kBool, m.planar);
  io.Field("flags", kU8, m.flags);
  io.Field("add", ListOf{kU16, kU64}, m.add);
  io.Field("remove", ListOf{kU16, kU64}, m.remove);
  io.Field("foci_regions", ListOf{kU16, kU64}, m.foci_regions);
  io.Field("entities", ListOf{kU16, kNetId}, m.entities);
  io.Field("set_count", kU32, m.set_count);
  io.Field("set_hash", kU64, m.set_hash);
}

// InterestResync. A worker asks a gateway for its subscription again.
struct Resync {
  uint32_t have_seq = 0;  // The `seq` that the worker holds.
};

template <typename Io>
void Describe(Io& io, Resync& m) {
  io.Field("have_seq", kU32, m.have_seq);
}

// A byte of which the reader looks only at bit 0.
struct LowBitCoding {
  using Type = bool;
  static constexpr std::string_view kSpelling = "u8, of which bit 0 counts";
  bool Read(ByteReader& in) const {
    const auto byte = in.Read<uint8_t>();
    if (byte > 1) in.NoteNonCanonical("a bool is above 1");
    return (byte & 1) != 0;
  }
  void Write(ByteWriter& out, bool value) const { kBool.Write(out, value); }
};

// ClientFocusHint. A client names a point that it is interested in.
struct FocusHint {
  // Orders the hints. It is the one counter that is compared with wrap-around.
  uint8_t generation = 0;
  bool clear = false;  // Withdraws the hint. No point is sent then.
  double x = 0;
  double y = 0;
  double z = 0;
};

template <typename Io>
void Describe(Io& io, FocusHint& m) {
  io.Field("generation", kU8, m.generation);
  io.Field("clear", LowBitCoding(), m.clear);
  When(io, !m.clear, "not clear", [&] {
    io.Field("x", kF64, m.x);
    io.Field("y", kF64, m.y);
    io.Field("z", kF64, m.z);
  });
}

// InstancePrepare and InstanceReady: a request about an entity's move to a container, and its
// answer.
struct Instance {
  uint32_t request_id = 0;
  EntityId entity_id = 0;
  Container destination;
  uint16_t source_worker = 0;
  uint64_t lease_epoch = 0;  // A container's counter, as in Lease.
  bool success = false;
  uint64_t link_id = 0;      // The portal link that is prepared for; 0 for one entity's crossing.
  std::optional<bool> held;  // If true, the answer is interim, and a final one follows.
};

// It is unconfirmed whether a writer sends false, so a byte that is there is kept apart from none.
struct OptionalBoolCoding {
  using Type = std::optional<bool>;
  static constexpr std::string_view kSpelling = "bool, null if absent";

  Type Read(ByteReader& in) const { return kBool.Read(in); }
  void Write(ByteWriter& out, Type flag) const {
    if (flag) kBool.Write(out, *flag);
  }
};

template <typename Io>
void Describe(Io& io, Instance& m) {
  io.Field("request_id", kU32, m.request_id);
  io.Field("entity_id", kNetId, m.entity_id);
  io.Field("destination", kContainer, m.destination);
  io.Field("source_worker", kU16, m.source_worker);
  io.Field("lease_epoch", kU64, m.lease_epoch);
  io.Field("success", kBool, m.success);
  if (!io.Since(kWithPortals)) return;
  io.Lenient(sizeof m.link_id, [&] {
    io.Field("link_id", kU64, m.link_id);
    io.Section(1, [&] {
      io.Field("held", OptionalBoolCoding(), m.held);
      return m.held.has_value();
    });
  });
}

// A message of the game's own, from one worker to another.
struct WorkerMessage {
  uint16_t kind = 0;
  ByteView payload;  // In the game's own format.
};

template <typename Io>
void Describe(Io& io, WorkerMessage& m) {
  io.Field("kind", kU16, m.kind);
  io.Field("payload", kRest, m.payload);
}

// What a Lease says of a container that is an instance.
struct InstanceInfo {
  uint64_t instance_id = 0;
  NullableString content_resource;
  bool observe_public = false;
  Vec3 observation_center{};
  Vec3 observation_size{};
  std::string_view scope_key;
  std::string_view part_id;
};

template <typename Io>
void Describe(Io& io, InstanceInfo& m) {
  io.Field("instance_id", kU64, m.instance_id);
  io.Field("content_resource", kNullableString, m.content_resource);
  if (!io.Since(kWithPortals)) {
    io.Field("observe_public", kBool, m.observe_public);
    io.Field("observation_center", kVec3, m.observation_center);
    io.Field("observation_size", kVec3, m.observation_size);
  }
  io.Field("scope_key", kString, m.scope_key);
  io.Field("part_id", kString, m.part_id);
}

// Which worker a container is leased to.
struct Lease {
  static constexpr uint8_t kHasBounds = 1;  // In `flags`.

  uint16_t container_index = 0;  // As in Container.
  NullableString container_id;
  uint16_t worker_index = 0;  // As `index` in that worker's Hello.
  NullableString worker_id;   // As `id` in that worker's Hello.
  uint64_t lease_epoch = 0;   // The container's own counter, unrelated to entity epochs.
  NullableString state;
  bool has_instance = false;
  std::optional<InstanceInfo> instance;
  uint8_t flags = 0;
  Vec3 bounds_center{};  // The container's box, sent only with kHasBounds.
  Vec3 bounds_size{};
};

template <typename Io>
void Describe(Io& io, Lease& m) {
  io.Field("container_index", kU16, m.container_index);
  io.Field("container_id", kNullableString, m.container_id);
  io.Field("worker_index", kU16, m.worker_index);
  io.Field("worker_id", kNullableString, m.worker_id);
  io.Field("lease_epoch", kU64, m.lease_epoch);
  io.Field("state", kNullableString, m.state);
  io.Field("has_instance", kBool, m.has_instance);
  io.Maybe("instance", kStruct, m.instance, m.has_instance);
  io.Field("flags", kU8, m.flags);
  When(io, (m.flags & Lease::kHasBounds) != 0, "flags & 1", [&] {
    io.Field("bounds_center", kVec3, m.bounds_center);
    io.Field("bounds_size", kVec3, m.bounds_size);
  });
}

// Where a container lies.
struct Placement {
  uint16_t entry_index = 0;  // A client skips a placement whose index is out of range.
  std::string_view parent_id;
  double center_x = 0;
  double center_y = 0;
  double center_z = 0;
  uint8_t authority = 0;  // 0 the default, 1 leased, 2 inherited.
  uint8_t flags = 0;      // 1: it has a physics frame of its own. 2: it has regions of its own.
};

template <typename Io>
void Describe(Io& io, Placement& m) {
  io.Field("entry_index", kU16, m.entry_index);
  io.Field("parent_id", kString, m.parent_id);
  io.Field("center_x", kF64, m.center_x);
  io.Field("center_y", kF64, m.center_y);
  io.Field("center_z", kF64, m.center_z);
  io.Field("authority", kU8, m.authority);
  io.Field("flags", kU8, m.flags);
}

// How an instance is turned against the scope that hosts it.
struct InstancePose {
  uint16_t entry_index = 0;  // Of an upsert that has an instance.
  Vec3d pose_origin{};
  Quaternion pose_rotation{};
};

template <typename Io>
void Describe(Io& io, InstancePose& m) {
  io.Field("entry_index", kU16, m.entry_index);
  io.Field("pose_origin", kVec3d, m.pose_origin);
  io.Field("pose_rotation", kQuaternion, m.pose_rotation);
}

// ContainerOwnership. It tells a client which containers there are, and which workers have them.
struct Ownership {
  static constexpr uint8_t kComplete = 1;  // In `flags`: the upserts are all there is.

  uint8_t flags = 0;
  List<Lease> upserts;  // Containers that are new or changed.
  // Containers that are withdrawn. The client drops the entities in them.
  List<std::string_view> removes;
  List<Placement> placements;
  List<InstancePose> poses;
};

template <typename Io>
void Describe(Io& io, Ownership& m) {
  io.Field("flags", kU8, m.flags);
  io.Field("upserts", ListOf{kU16, kStruct}, m.upserts);
  io.Field("removes", ListOf{kU16, kString}, m.removes);
  if (!io.Since(kWithCrossing)) return;
  io.Section(sizeof(uint16_t), [&] {
    io.Field("placements", ListOf{kU16, kStruct}, m.placements);
    return !m.placements.empty();
  });
  if (!io.Since(kWithInstancePoses)) return;
  io.Section(sizeof(uint16_t), [&] {
    io.Field("poses", ListOf{kU16, kStruct}, m.poses);
    return !m.poses.empty();
  });
}

}  // namespace wiretape::nebula

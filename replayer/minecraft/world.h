// The entities that a Minecraft client holds, in any edition.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "core/base/function_ref.h"
#include "core/base/recent_map.h"
#include "core/minecraft/entity_fields.h"
#include "replayer/authority_state.h"

namespace wiretape::minecraft {

struct Entity {
  struct Slot {
    std::string_view type;
    Value value;
    uint64_t set_by = 0;
  };

  EntityId id = 0;
  int64_t handle = 0;  // What links and removals call it: Bedrock's unique id, else the id.
  Value type;
  std::string uuid;        // Empty if it has none, or shares it with an older entity.
  bool is_living = false;  // Only where the wire shows it.
  bool is_player = false;
  uint64_t spawned_by = 0;
  Vector position{};  // In blocks.
  Vector delta_base{};
  Vector velocity{};  // In blocks a tick.
  double yaw = 0;     // In degrees.
  double pitch = 0;
  double head_yaw = 0;
  std::map<int64_t, Slot> metadata;
  uint32_t metadata_changes = 0;                               // Counted only if values are kept.
  std::map<std::string, std::map<std::string, Value>> tables;  // Such as attributes, by name.
};

// Something that a client puts up with, and a rule may object to.
struct Anomaly {
  enum Kind : uint8_t {
    kUnknownEntity,
    kJustRemoved,
    kIdInUse,
    kUuidInUse,
    kTypeChanged,
    kRidingCycle,
    kNotFinite
  };

  Kind kind;
  EntityId entity;
  std::optional<uint64_t> earlier;  // The stamp of the packet that it conflicts with.
  std::string detail;
};

class World {
 public:
  // Call it before each packet. Decisions are appended there, and things remember the stamp.
  void Begin(std::string_view message, uint64_t record_number, int64_t time_ns,
             Decisions& decisions);

  // An entity that has either id is replaced.
  Entity& Spawn(EntityId id, int64_t handle, Value type);
  Entity& Spawn(int64_t id, Value type) { return Spawn(id, id, std::move(type)); }

  // Empties the world, and makes the player, for whom no spawn comes.
  Entity& Join(EntityId id, int64_t handle);

  // Each records that the packet was applied to the entity, or dropped for want of it.
  Entity* Touch(EntityId id);
  Entity* TouchHandle(int64_t handle);

  void Remove(const Entity& entity);
  void RemoveAllButPlayer(std::string_view why);

  void SetUuid(Entity& entity, std::string_view uuid);
  void Place(Entity& entity, Vector position);

  // `value` is asked only if values are kept.
  void Set(Entity& entity, int64_t key, std::string_view type, FunctionRef<Value()> value);

  // Neither end need exist yet. A rider leaves its former vehicle.
  void Seat(int64_t rider, int64_t vehicle, int64_t type = 1);
  void Unseat(int64_t rider) { seats_.erase(rider); }
  void Vacate(int64_t vehicle);
  bool IsRiding(int64_t rider) const { return seats_.contains(rider); }

  Entity* Find(EntityId id);
  Entity* player() { return player_ ? Find(*player_) : nullptr; }

  std::span<const Anomaly> anomalies() const { return anomalies_; }  // Of this packet.
  Value Report() const;
  EntitySnapshot SnapshotOf(EntityId id) const;

  bool keeps_values = true;

 private:
  struct SeatInfo {
    int64_t vehicle;
    int64_t type;
    uint64_t order;
  };

  void Erase(const Entity& entity);
  void NoteMissing(EntityId id);
  void Decide(EntityId id, Effect effect, std::string_view reason);

  std::map<EntityId, Entity> entities_;
  std::map<int64_t, EntityId> ids_;    // By handle.
  std::map<int64_t, SeatInfo> seats_;  // By the rider's handle.
  std::map<std::string, EntityId> ids_by_uuid_;
  std::optional<EntityId> player_;
  RecentMap<EntityId, int64_t> removed_ns_{1024};
  std::optional<int64_t> cleared_ns_;
  uint64_t seatings_ = 0;

  std::string_view message_;
  uint64_t record_number_ = 0;
  int64_t time_ns_ = 0;
  Decisions* decisions_ = nullptr;
  std::vector<Anomaly> anomalies_;
};

// A line of JSON that leaves out a UUID gives this one, so it stands for none.
inline bool IsNil(std::string_view uuid) { return uuid.find_first_not_of('\0') == uuid.npos; }

}  // namespace wiretape::minecraft

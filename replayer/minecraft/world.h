// The entities that a Minecraft client holds, in any edition.
//
// An edition's state turns each packet into calls on a World:
//
//   world.Begin(message.name(), record_number, time_ns, decisions);
//   if (Entity* entity = world.Touch(id)) world.Place(*entity, position);
//   for (const Anomaly& anomaly : world.anomalies()) ...
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/minecraft/entity_fields.h"
#include "core/value/value.h"
#include "replayer/authority_state.h"
#include "replayer/minecraft/recent_removals.h"

namespace wiretape::minecraft {

// What the name of a spawn packet says of its entity. Only older Java versions have such packets.
enum class Category : uint8_t { kUnstated, kLiving, kPlayer };

// One entity, as the client knows it.
struct Entity {
  // The latest value of one metadata key.
  struct MetadataValue {
    std::string_view type;
    Value value;          // Null unless the world keeps values.
    uint64_t set_by = 0;  // The number of the record that sent it.
  };

  EntityId id = 0;
  int64_t handle = 0;  // What links and removals call it: Bedrock's unique id, else the id.
  Value type;          // A number or a name, as the edition gives it.
  std::string uuid;    // Empty if it has none, or shares it with an older entity.
  Category category = Category::kUnstated;
  uint64_t spawned_by = 0;  // The number of the record.
  Vector position{};        // In blocks.
  Vector delta_base{};      // The position from which Java's relative moves count.
  Vector velocity{};        // In blocks a tick.
  double yaw = 0;           // This and the next two are in degrees.
  double pitch = 0;
  double head_yaw = 0;
  std::map<int64_t, MetadataValue> metadata;
  uint32_t metadata_changes = 0;                               // Counted only if values are kept.
  std::map<std::string, std::map<std::string, Value>> tables;  // Such as attributes, by name.
};

// Something that a client puts up with, and a rule may object to.
struct Anomaly {
  enum Kind : uint8_t {
    kUnknownEntity,  // A packet names an entity that is not live.
    kJustRemoved,    // The same, but it was live a moment ago.
    kIdInUse,        // A spawn has the id or the handle of a live entity.
    kUuidInUse,      // A spawn has the UUID of a live entity, whose id is the detail.
    kTypeChanged,    // A metadata key changes its type, as the detail says.
    kRidingCycle,    // The entity rides itself, directly or through others.
    kNotFinite       // A position is infinite or not a number.
  };

  Kind kind;
  EntityId entity;
  std::optional<uint64_t> earlier;  // The number of the record that it conflicts with.
  std::string detail;
};

// How much one client's world holds at most. Real clients hold a few thousand entities, each with
// under 150 metadata keys.
struct WorldLimits {
  size_t entities = 100'000;
  size_t riders = 100'000;   // Bedrock may seat riders that do not exist.
  size_t keys = 1024;        // In an entity's metadata, and in each of its tables.
  size_t removals = 20'000;  // How many of the latest removed ids are remembered.
};

struct WorldOptions {
  // The rules need only the types of metadata, and run much faster without the values.
  bool keeps_values = true;
  WorldLimits limits;
};

// Takes any sequence of calls: what a real client would ignore or overwrite is an Anomaly, never an
// error. What would go beyond a limit is dropped, with a decision that says so. A pointer or
// reference to an Entity lasts until that entity is removed or replaced.
class World {
 public:
  explicit World(const WorldOptions& options = {})
      : options_(options), removals_(options.limits.removals) {}

  // Call it before each packet. The calls that follow append to `decisions`, which must outlast
  // them, as must `message`, the packet's name.
  void Begin(std::string_view message, uint64_t record_number, int64_t time_ns,
             Decisions& decisions);

  // Creates an entity, in place of any that has its id or its handle. Null at the limit.
  Entity* Spawn(EntityId id, int64_t handle, Value type);

  // Empties the world, and creates the player, for whom no spawn comes.
  Entity& Join(EntityId id, int64_t handle);

  // Each finds the entity that the packet names, and decides that the packet is applied to it. If
  // there is none, the packet is dropped, and that is an anomaly.
  Entity* Touch(EntityId id);
  Entity* TouchHandle(int64_t handle);

  // Removes the entity that was just touched, and unseats it and its riders.
  void Remove(const Entity& entity);

  // For a change of dimension. `why` is the reason of each decision, and must last for ever.
  void RemoveAllButPlayer(std::string_view why);

  // The UUID of all zeros counts as none.
  void SetUuid(Entity& entity, std::string_view uuid);

  // Sets the position, even to one that is not finite.
  void Place(Entity& entity, Vector position);

  // `type` must last for ever. `value` is called only if values are kept.
  void SetMetadata(Entity& entity, int64_t key, std::string_view type, FunctionRef<Value()> value);

  // Sets one row of a table that the report shows beside the metadata.
  void SetInTable(Entity& entity, const std::string& table, const std::string& key, Value value);

  // These take handles, and neither end need exist yet. A rider leaves its former vehicle. Only
  // Bedrock has more than one type of link.
  void Seat(int64_t rider, int64_t vehicle, int64_t type = 1);
  void Unseat(int64_t rider);
  void UnseatRidersOf(int64_t vehicle);
  bool IsRiding(int64_t rider) const { return seats_.contains(rider); }

  // Each gives null if there is none, and decides nothing.
  Entity* Find(EntityId id);
  Entity* player() { return player_ ? Find(*player_) : nullptr; }

  // Those of the packet since Begin.
  std::span<const Anomaly> anomalies() const { return anomalies_; }

  // Empty, or what the packet since Begin had too many of, such as "entities of a client, over the
  // limit of 100000". From then on the world may differ from a real client's.
  const std::string& exceeded_limit() const { return exceeded_limit_; }

  // Whether any packet so far was dropped, in whole or part, because of a limit.
  bool has_dropped_at_limit() const { return has_dropped_at_limit_; }

  const WorldOptions& options() const { return options_; }

  // As in AuthorityState. docs/minecraft.md lists the members of the report.
  Value ReportSome(EntityFilter keeps) const;
  Value ReportEntity(EntityId id) const;
  Value ReportTies(EntityId id) const;
  EntitySnapshot SnapshotOf(EntityId id) const;

 private:
  struct SeatInfo {
    int64_t vehicle;
    int64_t type;
    uint64_t order;  // The report lists links in the order in which they were made.
  };

  Entity& Insert(EntityId id, int64_t handle, Value type);
  bool EraseIfLive(EntityId live_id, EntityId new_id);
  void Erase(const Entity& entity);
  bool RidesItself(int64_t rider) const;
  void NoteMissing(EntityId id);
  void NoteExceeded(std::string_view what, size_t limit);
  void DropAtLimit(EntityId id, std::string_view reason, std::string_view what, size_t limit);
  void Decide(EntityId id, Effect effect, std::string_view reason);
  Value ReportOf(const Entity& entity) const;

  // The handle itself stands in for the id of an entity that is not live.
  EntityId IdOfHandle(int64_t handle) const;

  WorldOptions options_;
  std::map<EntityId, Entity> entities_;
  std::map<int64_t, EntityId> ids_;              // By handle.
  std::map<int64_t, SeatInfo> seats_;            // By the rider's handle.
  std::map<int64_t, std::set<int64_t>> riders_;  // By the vehicle's handle. None is empty.
  std::map<std::string, EntityId> ids_by_uuid_;
  std::optional<EntityId> player_;
  RecentRemovals removals_;
  uint64_t seatings_ = 0;
  bool has_dropped_at_limit_ = false;

  // The packet since Begin.
  std::string_view message_;
  uint64_t record_number_ = 0;
  int64_t time_ns_ = 0;
  Decisions* decisions_ = nullptr;
  std::vector<Anomaly> anomalies_;
  std::string exceeded_limit_;
};

// A line of JSON that leaves out a UUID gives this one, so it stands for none.
inline bool IsNil(std::string_view uuid) { return uuid.find_first_not_of('\0') == uuid.npos; }

}  // namespace wiretape::minecraft

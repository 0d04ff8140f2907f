#include "replayer/minecraft/world.h"

#include <cmath>

#include "core/value/spelling.h"

namespace wiretape::minecraft {
namespace {

// For this long, packets that were already on their way may name what has gone.
constexpr int64_t kAftermath = 5 * kSecond;

constexpr size_t kLongestStack = 1024;

}  // namespace

void World::Begin(std::string_view message, uint64_t record_number, int64_t time_ns,
                  Decisions& decisions) {
  message_ = message;
  record_number_ = record_number;
  time_ns_ = time_ns;
  decisions_ = &decisions;
  anomalies_.clear();
}

void World::Decide(EntityId id, Effect effect, std::string_view reason) {
  decisions_->push_back({id, effect, reason, std::nullopt, message_});
}

Entity* World::Find(EntityId id) {
  const auto found = entities_.find(id);
  return found != entities_.end() ? &found->second : nullptr;
}

Entity& World::Spawn(EntityId id, int64_t handle, Value type) {
  const auto namesake = ids_.find(handle);
  bool replaces = false;
  for (const EntityId rival : {id, namesake != ids_.end() ? namesake->second : id}) {
    const Entity* old = Find(rival);
    if (old == nullptr) continue;
    anomalies_.push_back({Anomaly::kIdInUse, id, old->spawned_by});
    replaces = true;
    Erase(*old);
  }
  Decide(id, Effect::kApplied, replaces ? "created, in place of a live entity" : "created");
  ids_[handle] = id;
  return entities_[id] = {
             .id = id, .handle = handle, .type = std::move(type), .spawned_by = record_number_};
}

Entity& World::Join(EntityId id, int64_t handle) {
  player_.reset();
  RemoveAllButPlayer("removed: the client joins a world");
  cleared_ns_.reset();
  player_ = id;
  Entity& player = Spawn(id, handle, "player");
  player.is_living = player.is_player = true;
  return player;
}

void World::NoteMissing(EntityId id) {
  const int64_t* removed_ns = removed_ns_.Find(id);
  const bool recent = (removed_ns != nullptr && Elapsed(*removed_ns, time_ns_) < kAftermath) ||
                      (cleared_ns_ && Elapsed(*cleared_ns_, time_ns_) < kAftermath);
  anomalies_.push_back({recent ? Anomaly::kJustRemoved : Anomaly::kUnknownEntity, id});
  Decide(id, Effect::kDropped, "the entity is unknown");
}

Entity* World::Touch(EntityId id) {
  Entity* entity = Find(id);
  entity != nullptr ? Decide(id, Effect::kApplied, "") : NoteMissing(id);
  return entity;
}

Entity* World::TouchHandle(int64_t handle) {
  const auto found = ids_.find(handle);
  if (found != ids_.end()) return Touch(found->second);
  NoteMissing(handle);
  return nullptr;
}

void World::Erase(const Entity& entity) {
  const EntityId id = entity.id;
  Unseat(entity.handle);
  Vacate(entity.handle);
  ids_.erase(entity.handle);
  ids_by_uuid_.erase(entity.uuid);
  entities_.erase(id);
}

void World::Remove(const Entity& entity) {
  decisions_->back().reason = "removed";
  removed_ns_[entity.id] = time_ns_;
  removed_ns_[entity.handle] = time_ns_;
  Erase(entity);
}

void World::RemoveAllButPlayer(std::string_view why) {
  std::erase_if(entities_, [&](const auto& entry) {
    if (entry.first == player_) return false;
    Decide(entry.first, Effect::kApplied, why);
    ids_.erase(entry.second.handle);
    ids_by_uuid_.erase(entry.second.uuid);
    return true;
  });
  seats_.clear();
  cleared_ns_ = time_ns_;
}

void World::SetUuid(Entity& entity, std::string_view uuid) {
  if (IsNil(uuid)) return;
  const auto [holder, is_new] = ids_by_uuid_.try_emplace(std::string(uuid), entity.id);
  if (is_new) {
    entity.uuid = uuid;
    return;
  }
  anomalies_.push_back({Anomaly::kUuidInUse, entity.id, Find(holder->second)->spawned_by,
                        std::to_string(static_cast<int64_t>(holder->second))});
}

void World::Place(Entity& entity, Vector position) {
  entity.position = position;
  if (!std::ranges::all_of(position, [](double axis) { return std::isfinite(axis); }))
    anomalies_.push_back({Anomaly::kNotFinite, entity.id});
}

void World::Set(Entity& entity, int64_t key, std::string_view type, FunctionRef<Value()> value) {
  const auto [entry, added] = entity.metadata.try_emplace(key);
  Entity::Slot& slot = entry->second;
  if (!added && slot.type != type) {
    anomalies_.push_back({Anomaly::kTypeChanged, entity.id, slot.set_by,
                          fmt::format("{} was {} and is now {}", key, slot.type, type)});
  }
  slot.type = type;
  slot.set_by = record_number_;
  if (!keeps_values) return;
  const Value before = std::exchange(slot.value, value());
  if (before != slot.value) ++entity.metadata_changes;
}

void World::Seat(int64_t rider, int64_t vehicle, int64_t type) {
  seats_[rider] = {vehicle, type, ++seatings_};
  auto below = seats_.find(rider);
  for (size_t depth = 0; below != seats_.end() && depth < kLongestStack;
       ++depth, below = seats_.find(below->second.vehicle)) {
    if (below->second.vehicle != rider) continue;
    const auto id = ids_.find(rider);
    anomalies_.push_back({Anomaly::kRidingCycle, id != ids_.end() ? id->second : rider});
    return;
  }
}

void World::Vacate(int64_t vehicle) {
  std::erase_if(seats_, [&](const auto& seat) { return seat.second.vehicle == vehicle; });
}

EntitySnapshot World::SnapshotOf(EntityId id) const {
  const auto entity = entities_.find(id);
  if (entity == entities_.end()) return {};
  const auto id_of = [&](int64_t handle) -> EntityId {
    const auto found = ids_.find(handle);
    return found != ids_.end() ? found->second : handle;
  };
  EntitySnapshot snapshot{.held = true, .metadata_changes = entity->second.metadata_changes};
  for (const auto& [rider, seat] : seats_) {
    if (rider == entity->second.handle) snapshot.vehicle = id_of(seat.vehicle);
    if (seat.vehicle == entity->second.handle) snapshot.rider = id_of(rider);
  }
  return snapshot;
}

Value World::Report() const {
  const auto id_of = [](EntityId id) { return Value::Wide(static_cast<int64_t>(id)); };
  std::map<int64_t, const Entity*> by_signed_id;
  for (const auto& [id, entity] : entities_) by_signed_id[static_cast<int64_t>(id)] = &entity;

  Value entities = Value::Array();
  for (const auto& [id, entity] : by_signed_id) {
    const auto seat = seats_.find(entity->handle);
    const auto vehicle = seat != seats_.end() ? ids_.find(seat->second.vehicle) : ids_.end();
    Value& report = entities.Push(
        Value::Object({{"id", id_of(id)},
                       {"unique_id", Value::Wide(entity->handle)},
                       {"type", entity->type},
                       {"position", ToValue(entity->position)},
                       {"velocity", ToValue(entity->velocity)},
                       {"yaw", ToValue(entity->yaw)},
                       {"pitch", ToValue(entity->pitch)},
                       {"head_yaw", ToValue(entity->head_yaw)},
                       {"vehicle", vehicle != ids_.end() ? id_of(vehicle->second) : Value()}}));
    Value& metadata = report.Add("metadata", Value::Object());
    for (const auto& [key, slot] : entity->metadata) metadata.Add(std::to_string(key), slot.value);
    for (const auto& [name, table] : entity->tables) {
      Value& shown = report.Add(name, Value::Object());
      for (const auto& [key, value] : table) shown.Add(key, value);
    }
  }
  std::map<uint64_t, Value> links;
  for (const auto& [rider, seat] : seats_) {
    links[seat.order] = Value::Object({{"vehicle_id", Value::Wide(seat.vehicle)},
                                       {"rider_id", Value::Wide(rider)},
                                       {"type", seat.type}});
  }
  Value report = Value::Object({{"player", player_ ? id_of(*player_) : Value()},
                                {"entities", entities},
                                {"links", Value::Array()}});
  for (const auto& [order, link] : links) report.Find("links")->Push(link);
  return report;
}

}  // namespace wiretape::minecraft

#include "replayer/minecraft/world.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/value/spelling.h"

namespace wiretape::minecraft {
namespace {

// The search for a riding cycle follows at most this many vehicles, since it may run into a cycle
// that the rider is no part of.
constexpr size_t kLongestStack = 1024;

constexpr std::string_view kAtKeyLimit = "the entity is at wiretape's limit of keys";

// Every edition's ids are signed.
Value ShowId(EntityId id) { return Value::Wide(static_cast<int64_t>(id)); }

}  // namespace

void World::Begin(std::string_view message, uint64_t record_number, int64_t time_ns,
                  Decisions& decisions) {
  message_ = message;
  record_number_ = record_number;
  time_ns_ = time_ns;
  decisions_ = &decisions;
  anomalies_.clear();
  exceeded_limit_.clear();
}

void World::Decide(EntityId id, Effect effect, std::string_view reason) {
  decisions_->push_back({.entity = id, .effect = effect, .reason = reason, .message = message_});
}

void World::NoteExceeded(std::string_view what, size_t limit) {
  exceeded_limit_ = fmt::format("{}, over the limit of {}", what, limit);
}

void World::DropAtLimit(EntityId id, std::string_view reason, std::string_view what, size_t limit) {
  has_dropped_at_limit_ = true;
  // One decision is enough for a packet with a long list.
  const bool is_repeat = !exceeded_limit_.empty() && decisions_->back().reason == reason;
  if (is_repeat) return;
  NoteExceeded(what, limit);
  Decide(id, Effect::kDropped, reason);
}

EntityId World::IdOfHandle(int64_t handle) const {
  const auto found = ids_.find(handle);
  return found != ids_.end() ? found->second : handle;
}

Entity* World::Find(EntityId id) {
  const auto found = entities_.find(id);
  return found != entities_.end() ? &found->second : nullptr;
}

Entity* World::Spawn(EntityId id, int64_t handle, Value type) {
  const size_t limit = options_.limits.entities;
  if (entities_.size() >= limit && !entities_.contains(id) && !ids_.contains(handle)) {
    DropAtLimit(id, "the client is at wiretape's limit of entities", "entities of a client", limit);
    return nullptr;
  }
  return &Insert(id, handle, std::move(type));
}

Entity& World::Insert(EntityId id, int64_t handle, Value type) {
  // In Bedrock the id and the handle may each belong to a different live entity.
  const bool id_was_live = EraseIfLive(id, id);
  const auto same_handle = ids_.find(handle);
  const bool handle_was_live = same_handle != ids_.end();
  if (handle_was_live) EraseIfLive(same_handle->second, id);

  Decide(id, Effect::kApplied,
         id_was_live || handle_was_live ? "created, in place of a live entity" : "created");
  ids_[handle] = id;
  Entity& entity = entities_[id];
  entity = {.id = id, .handle = handle, .type = std::move(type), .spawned_by = record_number_};
  return entity;
}

bool World::EraseIfLive(EntityId live_id, EntityId new_id) {
  const Entity* old = Find(live_id);
  if (old == nullptr) return false;
  anomalies_.push_back({.kind = Anomaly::kIdInUse, .entity = new_id, .earlier = old->spawned_by});
  Erase(*old);
  return true;
}

Entity& World::Join(EntityId id, int64_t handle) {
  player_.reset();
  RemoveAllButPlayer("removed: the client joins a world");
  // The server starts afresh too, so nothing about the old entities is still on its way.
  removals_.ForgetAddAll();
  player_ = id;
  Entity& player = Insert(id, handle, "player");
  player.category = Category::kPlayer;
  return player;
}

void World::NoteMissing(EntityId id) {
  using Answer = RecentRemovals::Answer;
  const Answer removal = removals_.Find(id, time_ns_);
  if (removal == Answer::kForgotten) {
    NoteExceeded("removals of a client's entities within 5 s", options_.limits.removals);
  }
  const bool is_unknown = removal == Answer::kNotRecent;
  anomalies_.push_back({is_unknown ? Anomaly::kUnknownEntity : Anomaly::kJustRemoved, id});
  Decide(id, Effect::kDropped, "the entity is unknown");
}

Entity* World::Touch(EntityId id) {
  Entity* entity = Find(id);
  if (entity != nullptr) {
    Decide(id, Effect::kApplied, "");
  } else {
    NoteMissing(id);
  }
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
  UnseatRidersOf(entity.handle);
  ids_.erase(entity.handle);
  ids_by_uuid_.erase(entity.uuid);
  entities_.erase(id);
}

void World::Remove(const Entity& entity) {
  decisions_->back().reason = "removed";
  removals_.Add(entity.id, time_ns_);
  const auto handle = static_cast<EntityId>(entity.handle);
  if (handle != entity.id) removals_.Add(handle, time_ns_);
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
  riders_.clear();
  removals_.AddAll(time_ns_);
}

void World::SetUuid(Entity& entity, std::string_view uuid) {
  if (IsNil(uuid)) return;
  const auto [holder, is_new] = ids_by_uuid_.try_emplace(std::string(uuid), entity.id);
  if (is_new) {
    entity.uuid = uuid;
    return;
  }
  const Entity& older = *Find(holder->second);
  anomalies_.push_back({.kind = Anomaly::kUuidInUse,
                        .entity = entity.id,
                        .earlier = older.spawned_by,
                        .detail = std::to_string(static_cast<int64_t>(older.id))});
}

void World::Place(Entity& entity, Vector position) {
  entity.position = position;
  if (!std::ranges::all_of(position, [](double axis) { return std::isfinite(axis); }))
    anomalies_.push_back({Anomaly::kNotFinite, entity.id});
}

void World::SetMetadata(Entity& entity, int64_t key, std::string_view type,
                        FunctionRef<Value()> value) {
  const size_t limit = options_.limits.keys;
  if (entity.metadata.size() >= limit && !entity.metadata.contains(key)) {
    DropAtLimit(entity.id, kAtKeyLimit, "metadata keys of an entity", limit);
    return;
  }
  const auto [entry, is_new] = entity.metadata.try_emplace(key);
  Entity::MetadataValue& held = entry->second;
  if (!is_new && held.type != type) {
    anomalies_.push_back({.kind = Anomaly::kTypeChanged,
                          .entity = entity.id,
                          .earlier = held.set_by,
                          .detail = fmt::format("{} was {} and is now {}", key, held.type, type)});
  }
  held.type = type;
  held.set_by = record_number_;
  if (!options_.keeps_values) return;
  Value sent = value();
  if (sent != held.value) ++entity.metadata_changes;
  held.value = std::move(sent);
}

void World::SetInTable(Entity& entity, const std::string& table, const std::string& key,
                       Value value) {
  std::map<std::string, Value>& rows = entity.tables[table];
  const size_t limit = options_.limits.keys;
  if (rows.size() >= limit && !rows.contains(key)) {
    DropAtLimit(entity.id, kAtKeyLimit, "attributes or properties of an entity", limit);
    return;
  }
  rows[key] = std::move(value);
}

void World::Seat(int64_t rider, int64_t vehicle, int64_t type) {
  const size_t limit = options_.limits.riders;
  if (seats_.size() >= limit && !seats_.contains(rider)) {
    DropAtLimit(IdOfHandle(rider), "the client is at wiretape's limit of riders",
                "riders of a client", limit);
    return;
  }
  Unseat(rider);
  riders_[vehicle].insert(rider);
  ++seatings_;
  seats_[rider] = {.vehicle = vehicle, .type = type, .order = seatings_};
  if (RidesItself(rider)) anomalies_.push_back({Anomaly::kRidingCycle, IdOfHandle(rider)});
}

bool World::RidesItself(int64_t rider) const {
  int64_t below = rider;
  for (size_t depth = 0; depth < kLongestStack; ++depth) {
    const auto seat = seats_.find(below);
    if (seat == seats_.end()) return false;
    below = seat->second.vehicle;
    if (below == rider) return true;
  }
  return false;
}

void World::Unseat(int64_t rider) {
  const auto seat = seats_.extract(rider);
  if (!seat) return;
  const auto fellows = riders_.find(seat.mapped().vehicle);
  fellows->second.erase(rider);
  if (fellows->second.empty()) riders_.erase(fellows);
}

void World::UnseatRidersOf(int64_t vehicle) {
  const auto riders = riders_.extract(vehicle);
  if (!riders) return;
  for (const int64_t rider : riders.mapped()) seats_.erase(rider);
}

EntitySnapshot World::SnapshotOf(EntityId id) const {
  const auto entity = entities_.find(id);
  if (entity == entities_.end()) return {};
  EntitySnapshot snapshot{.held = true, .metadata_changes = entity->second.metadata_changes};
  const int64_t handle = entity->second.handle;
  if (const auto seat = seats_.find(handle); seat != seats_.end())
    snapshot.vehicle = IdOfHandle(seat->second.vehicle);
  if (const auto riders = riders_.find(handle); riders != riders_.end())
    snapshot.rider = IdOfHandle(*riders->second.rbegin());
  return snapshot;
}

Value World::ReportOf(const Entity& entity) const {
  const auto seat = seats_.find(entity.handle);
  const auto vehicle = seat != seats_.end() ? ids_.find(seat->second.vehicle) : ids_.end();
  Value report =
      Value::Object({{"id", ShowId(entity.id)},
                     {"unique_id", Value::Wide(entity.handle)},
                     {"type", entity.type},
                     {"position", ToValue(entity.position)},
                     {"velocity", ToValue(entity.velocity)},
                     {"yaw", ToValue(entity.yaw)},
                     {"pitch", ToValue(entity.pitch)},
                     {"head_yaw", ToValue(entity.head_yaw)},
                     {"vehicle", vehicle != ids_.end() ? ShowId(vehicle->second) : Value()}});
  Value& metadata = report.Add("metadata", Value::Object());
  for (const auto& [key, held] : entity.metadata) metadata.Add(std::to_string(key), held.value);
  for (const auto& [name, table] : entity.tables) {
    Value& shown = report.Add(name, Value::Object());
    for (const auto& [key, value] : table) shown.Add(key, value);
  }
  return report;
}

Value World::ReportEntity(EntityId id) const {
  const auto entity = entities_.find(id);
  return entity != entities_.end() ? ReportOf(entity->second) : Value();
}

Value World::ReportTies(EntityId id) const {
  const auto entity = entities_.find(id);
  const auto seat = entity != entities_.end() ? seats_.find(entity->second.handle) : seats_.end();
  if (seat == seats_.end()) return Value::Object();
  const auto is_seated_earlier = [&](int64_t rider) {
    return seats_.at(rider).order < seat->second.order;
  };
  // No vehicle has more seats, and counting them all for each rider would take too long.
  constexpr size_t kMostSeats = 256;
  const std::set<int64_t>& riders = riders_.at(seat->second.vehicle);
  const auto place =
      riders.size() <= kMostSeats ? std::ranges::count_if(riders, is_seated_earlier) : 0;
  return Value::Object({{"seat", place}, {"seat_type", seat->second.type}});
}

Value World::ReportSome(EntityFilter keeps) const {
  Value report = Value::Object({{"player", player_ ? ShowId(*player_) : Value()}});

  std::map<int64_t, const Entity*> by_signed_id;
  for (const auto& [id, entity] : entities_) by_signed_id[static_cast<int64_t>(id)] = &entity;
  Value& entities = report.Add("entities", Value::Array());
  for (const auto& [id, entity] : by_signed_id) {
    Value shown = ReportOf(*entity);
    if (keeps(shown)) entities.Push(std::move(shown));
  }

  std::map<uint64_t, Value> links_in_order;
  for (const auto& [rider, seat] : seats_) {
    links_in_order[seat.order] = Value::Object({{"vehicle_id", Value::Wide(seat.vehicle)},
                                                {"rider_id", Value::Wide(rider)},
                                                {"type", seat.type}});
  }
  Value& links = report.Add("links", Value::Array());
  for (auto& [order, link] : links_in_order) links.Push(std::move(link));
  return report;
}

}  // namespace wiretape::minecraft

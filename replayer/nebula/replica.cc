#include "replayer/nebula/replica.h"

namespace wiretape::nebula {
namespace {

// In the flags of a map's body: the map is emptied before the items are applied.
constexpr uint8_t kClearsMap = 1;

// `axes` has a bit for each of x, y and z.
void SetAxes(Vec3& held, const Vec3& sent, unsigned axes) {
  for (size_t axis = 0; axis < held.size(); ++axis) {
    if ((axes >> axis & 1) != 0) held[axis] = sent[axis];
  }
}

}  // namespace

void MapSet::Apply(ByteView section) {
  ByteReader in(section);
  for (int count = in.Read<uint8_t>(); count > 0; --count) {
    const auto index = in.Read<uint8_t>();
    ByteReader body(kBlob32.Read(in));
    body.Take(1);  // The format's version.
    const bool clear = (body.Read<uint8_t>() & kClearsMap) != 0;
    if (body.failed()) return;
    auto& map = maps_[index];
    if (clear) map.clear();
    for (auto items = body.Read<int32_t>(); items > 0; --items) {
      const bool set = body.Read<uint8_t>() != 0;
      const std::string key(AsText(kBlob.Read(body)));
      const ByteView value = set ? kBlob.Read(body) : ByteView();
      if (body.failed()) break;
      if (set) {
        map[key] = AsText(value);
      } else {
        map.erase(key);
      }
    }
  }
}

Value MapSet::Report() const {
  Value report = Value::Object();
  for (const auto& [index, map] : maps_) {
    Value& items = report.Add(std::to_string(index), Value::Object());
    for (const auto& [key, value] : map) items.Add(ToHex(AsBytes(key)), Value::Hex(AsBytes(value)));
  }
  return report;
}

void Replica::Update(const Spawn& spawn) {
  epoch = spawn.epoch;
  owner_worker = spawn.owner_worker_index;
  owner_client_id = spawn.owner_client_id;
  driver_client_id = spawn.driver_client_id;
  flags = spawn.flags;
  container = spawn.container;
  vars = ToBuffer(spawn.vars);
  maps = {};
  maps.Apply(spawn.maps);
}

void Replica::Overwrite(const Spawn& spawn) {
  Update(spawn);
  last_tick.reset();
  prefab_id = spawn.prefab_id;
  scene_id = spawn.scene_id;
  position = spawn.local_position;
  rotation = spawn.local_rotation;
  scale = spawn.local_scale;
  velocity = spawn.velocity;
}

std::string_view Replica::WhyStale(const StateEntry& entry, uint32_t tick) const {
  if (entry.epoch < epoch) return kLowerEpoch;
  if (entry.epoch == epoch && last_tick && tick <= *last_tick) return "the tick is not newer";
  return {};
}

void Replica::Move(const StateEntry& entry, uint32_t tick) {
  epoch = entry.epoch;
  last_tick = tick;
  container = entry.container;
  SetAxes(position, entry.local_position, entry.Axes(StateEntry::kPosition));
  SetAxes(scale, entry.local_scale, entry.Axes(StateEntry::kScale));
  if (entry.Has(StateEntry::kRotation)) rotation = entry.Rotation();
  velocity = entry.velocity;
}

bool Replica::MoveOrDrop(const Arrival& arrival, const StateEntry& entry, uint32_t tick) {
  const std::string_view why_stale = WhyStale(entry, tick);
  if (!why_stale.empty()) {
    arrival.Drop(why_stale);
    return false;
  }
  Move(entry, tick);
  arrival.Apply();
  return true;
}

void Replica::Change(const Message& message) {
  const Id id = IdOf(message);
  if (id == Id::kEntityVars || id == Id::kGhostVars) vars = ToBuffer(message.As<Vars>().vars);
  if (id == Id::kEntityMaps || id == Id::kGhostMaps) maps.Apply(message.As<Maps>().maps);
}

Value Replica::Report(EntityId id) const {
  return Value::Object({{"id", Value::Wide(id)},
                        {"epoch", epoch},
                        {"owner_worker_index", owner_worker},
                        {"last_tick", last_tick},
                        {"prefab_id", prefab_id},
                        {"scene_id", scene_id},
                        {"owner_client_id", Value::Wide(owner_client_id)},
                        {"driver_client_id", Value::Wide(driver_client_id)},
                        {"flags", flags},
                        {"container", kContainer.Show(container)},
                        {"position", ToValue(position)},
                        {"rotation", ToValue(rotation)},
                        {"scale", ToValue(scale)},
                        {"velocity", ToValue(velocity)},
                        {"vars", Value::Hex(vars)},
                        {"maps", maps.Report()}});
}

EntitySnapshot SnapshotOf(const Replica* replica) {
  if (replica == nullptr) return {};
  const bool rides = replica->container.index == Container::kDynamic;
  return {.held = true,
          .epoch = replica->epoch,
          .vehicle = rides ? std::optional(replica->container.id) : std::nullopt};
}

}  // namespace wiretape::nebula

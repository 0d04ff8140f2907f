#include "replayer/java/state.h"

#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <variant>

#include "core/java/packet_fields.h"
#include "replayer/minecraft/shared_packets.h"

namespace wiretape::java {
namespace {

using minecraft::Degrees;
using minecraft::Entity;
using schema::View;

// The bits of a teleport's flags. Each of the first eight makes one value relative.
enum RelativeBit : uint8_t { kX = 0, kYaw = 3, kPitch = 4, kVelocityX = 5, kRotatesVelocity = 8 };

// Turns the vector (a, b) in its plane, as the game's xRot and yRot do.
void Rotate(double& a, double& b, double degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  const double old_a = a;
  a = old_a * std::cos(radians) + b * std::sin(radians);
  b = b * std::cos(radians) - old_a * std::sin(radians);
}

class JavaClient : public minecraft::ClientState {
 public:
  using ClientState::ClientState;

 private:
  void Apply(const Message& message) override {
    std::visit([&](const auto& fields) { Apply(fields, message, schema::ViewOf(message)); },
               FieldsOf(message));
  }

  void Apply(const auto& /*not_about_entities*/, const Message& /*message*/, View /*packet*/) {}

  void Apply(const LoginFields& login, const Message& /*message*/, View packet) {
    world_name_ = login.world.Read(packet);
    const int64_t player = packet[login.entity].integer();
    world_.Join(player, player);
  }

  void Apply(const RespawnFields& respawn, const Message& /*message*/, View packet) {
    // A recording that starts late cannot tell whether its first respawn changes the world.
    const std::string world_name = respawn.world.Read(packet);
    if (world_name_ != world_name) world_.RemoveAllButPlayer("removed: the world changes");
    world_name_ = world_name;

    const std::optional<View> kept = packet[respawn.copy_metadata];
    const bool keeps_metadata = kept && (kept->integer() & respawn.keeps_metadata) != 0;
    Entity* player = world_.player();
    if (player != nullptr && !keeps_metadata) player->metadata.clear();
  }

  void Apply(const SpawnFields& spawn, const Message& message, View packet) {
    Entity* spawned =
        minecraft::Spawn(world_, message, packet[spawn.entity].integer(), packet[spawn.type]);
    if (spawned == nullptr) return;
    Entity& entity = *spawned;
    entity.category = CategoryOf(message);
    if (const std::optional<View> uuid = packet[spawn.uuid]) world_.SetUuid(entity, uuid->bytes());
    PlaceBase(entity, spawn.Position(packet));
    minecraft::Turn(entity, spawn.facing, packet);
    if (const std::optional<View> yaw = packet[spawn.head_yaw])
      entity.head_yaw = Degrees(yaw->integer());
    entity.velocity = spawn.velocity.Read(packet);
    if (spawn.metadata) minecraft::SetMetadata(world_, entity, *spawn.metadata, packet);
  }

  void Apply(const RemoveFields& remove, const Message& /*message*/, View packet) {
    const View ids = packet[remove.entities];
    for (size_t i = 0; i < ids.size(); ++i) {
      if (const Entity* entity = world_.Touch(ids[i].integer())) world_.Remove(*entity);
    }
  }

  void Apply(const UpdateFields& update, const Message& /*message*/, View packet) {
    Entity* entity = world_.Touch(packet[update.entity].integer());
    if (entity == nullptr) return;
    std::visit([&](const auto& change) { Change(*entity, change, packet); }, update.change);
  }

  void Change(Entity& /*entity*/, std::monostate /*only_animated*/, View /*packet*/) {}

  void Change(Entity& entity, const MetadataFields& metadata, View packet) {
    minecraft::SetMetadata(world_, entity, metadata, packet);
  }

  void Change(Entity& entity, const VelocityFields& velocity, View packet) {
    entity.velocity = velocity.Read(packet);
  }

  void Change(Entity& entity, const HeadFields& head, View packet) {
    entity.head_yaw = Degrees(packet[head.yaw].integer());
  }

  // The base is rounded to the delta's unit first. Plain addition could be off by half of one.
  void Change(Entity& entity, const MoveFields& move, View packet) {
    minecraft::Turn(entity, move.facing, packet);
    if (!move.delta) return;
    const Vector delta = move.delta->Read(packet);
    const double unit = move.delta_unit;
    Vector position = entity.delta_base;
    for (size_t axis = 0; axis < position.size(); ++axis) {
      if (delta[axis] != 0)
        position[axis] = (std::floor(position[axis] * unit + 0.5) + delta[axis]) / unit;
    }
    PlaceBase(entity, position);
  }

  void Change(Entity& entity, const TeleportFields& teleport, View packet) {
    const std::optional<View> relative = packet[teleport.relative];
    const auto is_set = [&](size_t bit) {
      return relative && (relative->integer() >> bit & 1) != 0;
    };
    const auto set = [&](double& held, double sent, size_t bit) {
      held = is_set(bit) ? held + sent : sent;
    };

    const minecraft::Facing before{entity.yaw, entity.pitch};
    const minecraft::Facing facing = teleport.facing.Read(packet);
    set(entity.yaw, facing.yaw, kYaw);
    set(entity.pitch, facing.pitch, kPitch);
    if (is_set(kRotatesVelocity)) {
      Rotate(entity.velocity[1], entity.velocity[2], before.pitch - entity.pitch);
      Rotate(entity.velocity[0], entity.velocity[2], before.yaw - entity.yaw);
    }
    if (teleport.velocity) {
      const Vector velocity = teleport.velocity->Read(packet);
      for (size_t axis = 0; axis < velocity.size(); ++axis)
        set(entity.velocity[axis], velocity[axis], kVelocityX + axis);
    }

    const Vector sent = minecraft::Scaled(teleport.position.Read(packet), teleport.position_unit);
    Vector position = entity.position;
    for (size_t axis = 0; axis < sent.size(); ++axis) set(position[axis], sent[axis], kX + axis);
    if (teleport.sets_delta_base) entity.delta_base = position;
    world_.Place(entity, position);
  }

  void Change(Entity& entity, const MinecartFields& minecart, View packet) {
    const View steps = packet[minecart.steps];
    if (steps.size() == 0) return;
    const View last = steps[steps.size() - 1];
    world_.Place(entity, minecart.position.Read(last));
    entity.velocity = minecart.velocity.Read(last);
    minecraft::Turn(entity, minecart.facing, last);
  }

  void Change(Entity& vehicle, const PassengerFields& fields, View packet) {
    world_.UnseatRidersOf(vehicle.handle);
    const View passengers = packet[fields.passengers];
    for (size_t i = 0; i < passengers.size(); ++i) {
      if (const Entity* rider = world_.Touch(passengers[i].integer()))
        world_.Seat(rider->handle, vehicle.handle);
    }
  }

  void Change(Entity& entity, const AttachFields& attach, View packet) {
    // Only 1.8 seats riders with this packet. Later it is always a leash, and has no such field.
    const std::optional<View> is_leash = packet[attach.is_leash];
    if (is_leash && is_leash->integer() == 0)
      minecraft::Attach(world_, entity, packet[attach.vehicle].integer());
  }

  // Later relative moves count from this position.
  void PlaceBase(Entity& entity, Vector position) {
    entity.delta_base = position;
    world_.Place(entity, position);
  }

  std::optional<std::string> world_name_;  // Unknown before the first login or respawn.
};

}  // namespace

minecraft::Category CategoryOf(const Message& spawn) {
  const Kind kind = KindOf(spawn.type);
  if (kind == Kind::kSpawnPlayer) return minecraft::Category::kPlayer;
  if (kind == Kind::kSpawnLiving) return minecraft::Category::kLiving;
  return minecraft::Category::kUnstated;
}

std::unique_ptr<minecraft::ClientState> MakeClientState(const minecraft::WorldOptions& options) {
  return std::make_unique<JavaClient>(options);
}

}  // namespace wiretape::java

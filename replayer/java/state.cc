#include "replayer/java/state.h"

#include <cmath>
#include <numbers>

#include "core/java/codec.h"

namespace wiretape::java {
namespace {

using minecraft::Degrees;
using minecraft::Entity;
using minecraft::Fields;
using minecraft::Scaled;
using minecraft::Vector;

constexpr int kWithDoubles = 107;
constexpr int kWithPackedVelocity = 773;
constexpr double kDeltaUnit = 4096;

class JavaClient : public minecraft::ClientState {
  void Apply(const Message& message, Context context) override {
    version_ = context.version;
    const Fields packet = minecraft::FieldsOf(message);
    switch (const Kind kind = KindOf(message.type)) {
      case Kind::kBundleDelimiter:
        return;
      case Kind::kLogin:
        world_name_ = WorldOf(packet);
        world_.Join(packet["entity_id"].integer(), packet["entity_id"].integer());
        return;
      case Kind::kRespawn:
        return Respawn(packet);
      case Kind::kSpawnEntity:
      case Kind::kSpawnEntityLiving:
      case Kind::kNamedEntitySpawn:
      case Kind::kSpawnEntityPainting:
      case Kind::kSpawnEntityExperienceOrb:
      case Kind::kSpawnEntityWeather:
        return Spawn(kind, message.name(), packet);
      case Kind::kEntityDestroy:
        for (const EntityId id : message.entities) {
          if (const Entity* entity = world_.Touch(id)) world_.Remove(*entity);
        }
        return;
      default:
        if (Entity* entity = world_.Touch(message.entities[0])) Update(kind, *entity, packet);
    }
  }

  static std::string WorldOf(const Fields& packet) {
    if (packet["world_state"]) return std::string(packet["world_state"]["name"].bytes());
    return packet["world_name"] ? std::string(packet["world_name"].bytes())
                                : std::to_string(packet["dimension"].integer());
  }

  void Respawn(const Fields& packet) {
    constexpr int64_t kKeepsMetadata = 2;
    // A recording that starts late cannot tell whether its first respawn changes the world.
    if (std::exchange(world_name_, WorldOf(packet)) != WorldOf(packet))
      world_.RemoveAllButPlayer("removed: the world changes");
    Entity* player = world_.player();
    if (player != nullptr && (packet["copy_metadata"].integer() & kKeepsMetadata) == 0)
      player->metadata.clear();
  }

  void Spawn(Kind kind, std::string_view name, const Fields& packet) {
    const Fields type = packet["type"];
    Entity& entity =
        world_.Spawn(packet["entity_id"].integer(), type ? Value(type.integer()) : Value(name));
    entity.is_player = kind == Kind::kNamedEntitySpawn ||
                       (kind == Kind::kSpawnEntity && IsPlayerType(version_, type.integer()));
    entity.is_living = entity.is_player || kind == Kind::kSpawnEntityLiving;
    PlaceBase(entity, packet["location"] ? packet["location"].vector() : Position(packet));
    Turn(entity, packet);
    entity.head_yaw = Degrees(packet["head_pitch"].integer());
    SetVelocity(entity, packet);
    SetMetadata(entity, packet["metadata"]);
  }

  void Update(Kind kind, Entity& entity, const Fields& packet) {
    switch (kind) {
      case Kind::kEntityMetadata:
        return SetMetadata(entity, packet["metadata"]);
      case Kind::kEntityVelocity:
        return SetVelocity(entity, packet);
      case Kind::kEntityLook:
        return Turn(entity, packet);
      case Kind::kRelEntityMove:
      case Kind::kEntityMoveLook:
        MoveBy(entity, Axes(packet, "d_x", "d_y", "d_z"));
        return Turn(entity, packet);
      case Kind::kEntityHeadRotation:
        entity.head_yaw = Degrees(packet["head_yaw"].integer());
        return;
      case Kind::kEntityTeleport:
      case Kind::kSyncEntityPosition:
        if (packet["dx"]) return Teleport(entity, packet, kind == Kind::kSyncEntityPosition);
        PlaceBase(entity, Position(packet));
        return Turn(entity, packet);
      case Kind::kMoveMinecart:
        if (const Fields last = packet["steps"][packet["steps"].size() - 1]) {
          world_.Place(entity, Position(last));
          entity.velocity = Axes(last, "vx", "vy", "vz");
          Turn(entity, last);
        }
        return;
      case Kind::kSetPassengers:
        world_.Vacate(entity.handle);
        for (size_t i = 0; i < packet["passengers"].size(); ++i) {
          if (const Entity* rider = world_.Touch(packet["passengers"][i].integer()))
            world_.Seat(rider->handle, entity.handle);
        }
        return;
      case Kind::kAttachEntity:
        // After 1.8 it is always a leash.
        if (!packet["leash"] || packet["leash"].integer() != 0) return;
        return Attach(entity, packet);
      default:
        return;
    }
  }

  Vector Position(const Fields& packet) const {
    return Scaled(Axes(packet, "x", "y", "z"),
                  version_ < kWithDoubles ? minecraft::kFixedPoint : 1);
  }

  void PlaceBase(Entity& entity, Vector position) {
    world_.Place(entity, entity.delta_base = position);
  }

  void SetVelocity(Entity& entity, const Fields& packet) const {
    entity.velocity = Scaled(packet["velocity"].vector(),
                             version_ < kWithPackedVelocity ? minecraft::kVelocityUnit : 1);
  }

  // The base is rounded to the delta's unit first. Plain addition could be off by half of one.
  void MoveBy(Entity& entity, Vector delta) {
    const double unit = version_ < kWithDoubles ? minecraft::kFixedPoint : kDeltaUnit;
    Vector position = entity.delta_base;
    for (size_t axis = 0; axis < position.size(); ++axis) {
      if (delta[axis] != 0)
        position[axis] = (std::floor(position[axis] * unit + 0.5) + delta[axis]) / unit;
    }
    PlaceBase(entity, position);
  }

  // The bits of `flags` make these relative, in turn: x, y, z, yaw, pitch, dx, dy and dz.
  void Teleport(Entity& entity, const Fields& packet, bool sets_base) {
    const int64_t flags = packet["flags"].integer();
    const auto set = [&](double& held, std::string_view name, int bit) {
      held = packet[name].number() + ((flags >> bit & 1) != 0 ? held : 0);
    };
    const Entity before{.yaw = entity.yaw, .pitch = entity.pitch};
    Vector position = entity.position;
    set(position[0], "x", 0);
    set(position[1], "y", 1);
    set(position[2], "z", 2);
    set(entity.yaw, "yaw", 3);
    set(entity.pitch, "pitch", 4);
    constexpr int64_t kRotatesVelocity = 1 << 8;
    if ((flags & kRotatesVelocity) != 0) {
      Rotate(entity.velocity[1], entity.velocity[2], before.pitch - entity.pitch);
      Rotate(entity.velocity[0], entity.velocity[2], before.yaw - entity.yaw);
    }
    set(entity.velocity[0], "dx", 5);
    set(entity.velocity[1], "dy", 6);
    set(entity.velocity[2], "dz", 7);
    sets_base ? PlaceBase(entity, position) : world_.Place(entity, position);
  }

  static void Rotate(double& a, double& b, double degrees) {
    const double radians = degrees * std::numbers::pi / 180;
    b = b * std::cos(radians) -
        std::exchange(a, a * std::cos(radians) + b * std::sin(radians)) * std::sin(radians);
  }

  int version_ = 0;
  std::optional<std::string> world_name_;
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState() { return std::make_unique<JavaClient>(); }

}  // namespace wiretape::java

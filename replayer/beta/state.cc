#include "replayer/beta/state.h"

#include "core/beta/codec.h"

namespace wiretape::beta {
namespace {

using minecraft::Entity;
using minecraft::Fields;
using minecraft::kFixedPoint;
using minecraft::Scaled;

constexpr double kItemVelocityUnit = 128;

class BetaClient : public minecraft::ClientState {
  void Apply(const Message& message, Context /*context*/) override {
    const Fields packet = minecraft::FieldsOf(message);
    switch (const Id id = IdOf(message)) {
      case Id::kLogin:
        dimension_ = packet["dimension"].integer();
        world_.Join(packet["entity_id"].integer(), packet["entity_id"].integer());
        return;
      case Id::kRespawn:
        if (std::exchange(dimension_, packet["dimension"].integer()) !=
            packet["dimension"].integer())
          world_.RemoveAllButPlayer("removed: the dimension changes");
        return;
      case Id::kPlayerPosition:
      case Id::kPlayerPositionLook:
        return PlacePlayer(packet);
      case Id::kSpawnPlayer:
      case Id::kSpawnItem:
      case Id::kSpawnObject:
      case Id::kSpawnMob:
      case Id::kSpawnPainting:
        return Spawn(id, message.name(), packet);
      case Id::kLightning:
        return;  // It is never removed, so it is not kept.
      default:
        if (message.entities.empty()) return;
        if (Entity* entity = world_.Touch(message.entities[0])) Update(id, *entity, packet);
    }
  }

  void Send(const Exchange& exchange) override {
    const Id id = IdOf(exchange.message);
    if (id == Id::kPlayerPosition || id == Id::kPlayerPositionLook)
      PlacePlayer(minecraft::FieldsOf(exchange.message));
  }

  // While riding, x and z are no position.
  void PlacePlayer(const Fields& packet) {
    Entity* player = world_.player();
    if (player == nullptr) return;
    if (packet["feet_y"].number() != kRidingHeight)
      player->position = Axes(packet, "x", "feet_y", "z");
    if (packet["yaw"]) player->yaw = packet["yaw"].number();
    if (packet["pitch"]) player->pitch = packet["pitch"].number();
  }

  void Spawn(Id id, std::string_view name, const Fields& packet) {
    Entity& entity = world_.Spawn(packet["entity_id"].integer(),
                                  packet["type"] ? Value(packet["type"].integer()) : Value(name));
    entity.position =
        Scaled(Axes(packet, "x", "y", "z"), id == Id::kSpawnPainting ? 1 : kFixedPoint);
    entity.velocity = id == Id::kSpawnItem
                          ? Scaled(Axes(packet, "vx", "vy", "vz"), kItemVelocityUnit)
                          : Scaled(packet["velocity"].vector(), minecraft::kVelocityUnit);
    Turn(entity, packet);
    SetMetadata(entity, packet["metadata"]);
  }

  void Update(Id id, Entity& entity, const Fields& packet) {
    switch (id) {
      case Id::kDestroyEntity:
        return world_.Remove(entity);
      case Id::kEntityMetadata:
        return SetMetadata(entity, packet["metadata"]);
      case Id::kEntityVelocity:
        entity.velocity = Scaled(Axes(packet, "vx", "vy", "vz"), minecraft::kVelocityUnit);
        return;
      case Id::kEntityTeleport:
        entity.position = Scaled(Axes(packet, "x", "y", "z"), kFixedPoint);
        return Turn(entity, packet);
      case Id::kEntityMove:
      case Id::kEntityLook:
      case Id::kEntityMoveLook:
        for (size_t axis = 0; const double delta : Axes(packet, "dx", "dy", "dz"))
          entity.position[axis++] += delta / kFixedPoint;
        return Turn(entity, packet);
      case Id::kAttachEntity:
        return Attach(entity, packet);
      default:
        return;
    }
  }

  std::optional<int64_t> dimension_;
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState() { return std::make_unique<BetaClient>(); }

}  // namespace wiretape::beta

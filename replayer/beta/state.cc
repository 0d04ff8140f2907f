#include "replayer/beta/state.h"

#include <optional>

#include "core/beta/packet_fields.h"
#include "replayer/minecraft/shared_packets.h"

namespace wiretape::beta {
namespace {

using minecraft::Entity;
using minecraft::kFixedPoint;
using minecraft::kVelocityUnit;
using minecraft::Scaled;
using schema::View;

// A dropped item's velocity is sent in bytes, which count 128ths of a block a tick.
constexpr double kItemVelocityUnit = 128;

class BetaClient : public minecraft::ClientState {
 public:
  using ClientState::ClientState;

 private:
  void Apply(const Message& message) override {
    const View packet = schema::ViewOf(message);
    if (const auto* fields = FieldsOf<DimensionFields>(message)) EnterDimension(*fields, packet);
    if (const auto* fields = FieldsOf<PlayerFields>(message)) PlacePlayer(*fields, packet);
    if (const auto* fields = FieldsOf<EntityFields>(message)) ApplyToEntity(*fields, message);
  }

  // The client moves its own player, and the server does not echo that.
  void Send(const Exchange& exchange) override {
    if (const auto* fields = FieldsOf<PlayerFields>(exchange.message))
      PlacePlayer(*fields, schema::ViewOf(exchange.message));
  }

  void EnterDimension(const DimensionFields& fields, View packet) {
    const int64_t dimension = packet[fields.dimension].integer();
    if (const std::optional<View> player = packet[fields.player]) {
      world_.Join(player->integer(), player->integer());
    } else if (dimension_ != dimension) {
      world_.RemoveAllButPlayer("removed: the dimension changes");
    }
    dimension_ = dimension;
  }

  // While riding, x and z are no position.
  void PlacePlayer(const PlayerFields& fields, View packet) {
    Entity* player = world_.player();
    if (player == nullptr) return;
    const minecraft::Vector feet = fields.feet.Read(packet);
    if (feet[1] != kRidingHeight) player->position = feet;
    minecraft::Turn(*player, fields.facing, packet);
  }

  void ApplyToEntity(const EntityFields& fields, const Message& message) {
    const View packet = schema::ViewOf(message);
    const Id id = IdOf(message);
    const int64_t entity_id = packet[fields.entity].integer();
    Entity* entity = IsSpawn(id) ? minecraft::Spawn(world_, message, entity_id, packet[fields.type])
                                 : world_.Touch(entity_id);
    if (entity == nullptr) return;
    if (id == Id::kDestroyEntity) {
      world_.Remove(*entity);
    } else {
      Change(*entity, id, fields, packet);
    }
  }

  void Change(Entity& entity, Id id, const EntityFields& fields, View packet) {
    if (fields.position) {
      // A painting hangs on a block, so it is placed in whole blocks.
      const double unit = id == Id::kSpawnPainting ? 1 : kFixedPoint;
      entity.position = Scaled(fields.position->Read(packet), unit);
    }
    if (fields.delta) {
      const minecraft::Vector delta = Scaled(fields.delta->Read(packet), kFixedPoint);
      for (size_t axis = 0; axis < delta.size(); ++axis) entity.position[axis] += delta[axis];
    }
    if (fields.velocity) {
      entity.velocity = Scaled(fields.velocity->Read(packet),
                               id == Id::kSpawnItem ? kItemVelocityUnit : kVelocityUnit);
    }
    if (const std::optional<View> thrown = packet[fields.thrown_velocity])
      entity.velocity = Scaled(minecraft::VectorOf(*thrown), kVelocityUnit);
    minecraft::Turn(entity, fields.facing, packet);
    if (fields.metadata) minecraft::SetMetadata(world_, entity, *fields.metadata, packet);
    if (const std::optional<View> vehicle = packet[fields.vehicle])
      minecraft::Attach(world_, entity, vehicle->integer());
  }

  std::optional<int64_t> dimension_;
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState(const minecraft::WorldOptions& options) {
  return std::make_unique<BetaClient>(options);
}

}  // namespace wiretape::beta

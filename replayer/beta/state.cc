#include "replayer/beta/state.h"

#include "core/beta/packet_fields.h"

namespace wiretape::beta {
namespace {

using minecraft::Entity;
using minecraft::kFixedPoint;
using minecraft::kVelocityUnit;
using minecraft::Scaled;
using schema::View;

constexpr double kItemVelocityUnit = 128;

class BetaClient : public minecraft::ClientState {
  void Apply(const Message& message) override {
    const View packet = schema::ViewOf(message);
    if (const auto* fields = FieldsOf<DimensionFields>(message)) EnterDimension(*fields, packet);
    if (const auto* fields = FieldsOf<PlayerFields>(message)) PlacePlayer(*fields, packet);
    if (const auto* fields = FieldsOf<EntityFields>(message)) ApplyToEntity(*fields, message);
  }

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
    Turn(*player, fields.facing, packet);
  }

  void ApplyToEntity(const EntityFields& fields, const Message& message) {
    const View packet = schema::ViewOf(message);
    const Id id = IdOf(message);
    const int64_t entity_id = packet[fields.entity].integer();
    if (IsSpawn(id)) {
      const std::optional<View> type = packet[fields.type];
      Entity& entity =
          world_.Spawn(entity_id, type ? Value(type->integer()) : Value(message.name()));
      return Change(entity, id, fields, packet);
    }
    Entity* entity = world_.Touch(entity_id);
    if (entity == nullptr) return;
    if (id == Id::kDestroyEntity) return world_.Remove(*entity);
    Change(*entity, id, fields, packet);
  }

  void Change(Entity& entity, Id id, const EntityFields& fields, View packet) {
    if (fields.position)
      entity.position =
          Scaled(fields.position->Read(packet), id == Id::kSpawnPainting ? 1 : kFixedPoint);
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
    Turn(entity, fields.facing, packet);
    if (fields.metadata) SetMetadata(entity, *fields.metadata, packet);
    if (const std::optional<View> vehicle = packet[fields.vehicle])
      Attach(entity, vehicle->integer());
  }

  std::optional<int64_t> dimension_;
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState() { return std::make_unique<BetaClient>(); }

}  // namespace wiretape::beta

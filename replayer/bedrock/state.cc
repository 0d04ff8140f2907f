#include "replayer/bedrock/state.h"

#include "core/bedrock/codec.h"
#include "core/bedrock/spawn_packets.h"
#include "core/bedrock/update_packets.h"
#include "core/visitors/show.h"

namespace wiretape::bedrock {
namespace {

using minecraft::Degrees;
using minecraft::Entity;

minecraft::Vector Widen(Vec3 vector) { return {vector[0], vector[1], vector[2]}; }

class BedrockClient : public minecraft::ClientState {
  void Apply(const Message& message) override {
    // Whether split-screen players share one world is not known, so only the first is followed.
    if (TargetInHeader(message.header) != 0) return;
    switch (IdOf(message)) {
      case Id::kStartGame: {
        const auto& start = message.As<StartGame>();
        return Pose(world_.Join(start.runtime_id, start.unique_id), start);
      }
      case Id::kAddActor:
        return Spawn(message.As<AddActor>(), ToValue(message.As<AddActor>().actor_type));
      case Id::kAddPlayer:
        return Spawn(message.As<AddPlayer>(), "player");
      case Id::kAddItemActor:
        return Spawn(message.As<AddItemActor>(), "item");
      case Id::kAddPainting:
        return Spawn(message.As<AddPainting>(), "painting");
      case Id::kSetActorData:
        return Update(message.As<SetActorData>());
      case Id::kSetActorMotion:
        return Update(message.As<SetActorMotion>());
      case Id::kUpdateAttributes:
        return Update(message.As<UpdateAttributes>());
      case Id::kMoveActorAbsolute:
        return Update(message.As<MoveActorAbsolute>());
      case Id::kMovePlayer:
        return Update(message.As<MovePlayer>());
      case Id::kMoveActorDelta:
        return MoveSome(message.As<MoveActorDelta>());
      case Id::kSetActorLink: {
        const ActorLink& link = message.As<SetActorLink>().link;
        const bool has_rider = world_.TouchHandle(link.rider_id) != nullptr;
        if (world_.TouchHandle(link.vehicle_id) != nullptr && has_rider) Link(link);
        return;
      }
      case Id::kRemoveActor:
        if (const Entity* entity = world_.TouchHandle(message.As<RemoveActor>().unique_id))
          world_.Remove(*entity);
        return;
      case Id::kChangeDimension:
        world_.RemoveAllButPlayer("removed: the dimension changes");
        if (Entity* player = world_.player()) Pose(*player, message.As<ChangeDimension>());
        return;
      default:
        return;
    }
  }

  void Spawn(const auto& packet, Value type) {
    Fill(world_.Spawn(packet.runtime_id, packet.unique_id, std::move(type)), packet);
  }

  void Update(const auto& packet) {
    if (Entity* entity = world_.Touch(packet.runtime_id)) Fill(*entity, packet);
  }

  // Takes whichever of these fields the packet has.
  void Fill(Entity& entity, const auto& packet) {
    Pose(entity, packet);
    if constexpr (requires { packet.data; }) {
      for (DataEntry& entry : packet.data) {
        world_.Set(entity, entry.key, kDataTypeNames[entry.type],
                   [&] { return ShowField({}, [&](Visitor& io) { DescribeValue(io, entry); }); });
      }
    }
    if constexpr (requires { packet.links; }) {
      for (const ActorLink& link : packet.links) Link(link);
    }
    if (!world_.keeps_values) return;
    if constexpr (requires { packet.properties; }) {
      for (const IntProperty& set : packet.properties.ints)
        entity.tables["int_properties"][std::to_string(set.index)] = set.value;
      for (const FloatProperty& set : packet.properties.floats)
        entity.tables["float_properties"][std::to_string(set.index)] = ToValue(set.value);
    }
    if constexpr (requires { packet.attributes; }) {
      for (const auto& attribute : packet.attributes) {
        entity.tables["attributes"][std::string(attribute.name)] =
            Value::Object({{"min", ToValue(attribute.min)},
                           {"value", ToValue(attribute.value)},
                           {"max", ToValue(attribute.max)}});
      }
    }
  }

  void Pose(Entity& entity, const auto& packet) {
    const auto degrees = [](auto angle) {
      return std::is_integral_v<decltype(angle)> ? Degrees(static_cast<int64_t>(angle)) : angle;
    };
    if constexpr (requires { packet.position; }) world_.Place(entity, Widen(packet.position));
    if constexpr (requires { packet.velocity; }) entity.velocity = Widen(packet.velocity);
    if constexpr (requires { packet.yaw; }) entity.yaw = degrees(packet.yaw);
    if constexpr (requires { packet.pitch; }) entity.pitch = degrees(packet.pitch);
    if constexpr (requires { packet.head_yaw; }) entity.head_yaw = degrees(packet.head_yaw);
  }

  void MoveSome(const MoveActorDelta& move) {
    Entity* entity = world_.Touch(move.runtime_id);
    if (entity == nullptr) return;
    const auto [x, y, z] = entity->position;
    world_.Place(*entity, {move.x ? *move.x : x, move.y ? *move.y : y, move.z ? *move.z : z});
    if (move.pitch) entity->pitch = Degrees(*move.pitch);
    if (move.yaw) entity->yaw = Degrees(*move.yaw);
    if (move.head_yaw) entity->head_yaw = Degrees(*move.head_yaw);
  }

  void Link(const ActorLink& link) {
    if (link.type == 0) world_.Unseat(link.rider_id);
    if (link.type == 1 || link.type == 2) world_.Seat(link.rider_id, link.vehicle_id, link.type);
  }
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState() {
  return std::make_unique<BedrockClient>();
}

}  // namespace wiretape::bedrock

#include "replayer/bedrock/state.h"

#include <string>
#include <type_traits>
#include <utility>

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
 public:
  using ClientState::ClientState;

 private:
  void Apply(const Message& message) override {
    // Whether split-screen players share one world is not known, so only the first is followed.
    if (TargetInHeader(message.header) != 0) return;
    switch (IdOf(message)) {
      case Id::kStartGame: {
        const auto& start = message.As<StartGame>();
        Pose(world_.Join(start.runtime_id, start.unique_id), start);
        return;
      }
      case Id::kAddActor:
        Spawn(message.As<AddActor>(), ToValue(message.As<AddActor>().actor_type));
        return;
      case Id::kAddPlayer:
        Spawn(message.As<AddPlayer>(), "player");
        return;
      case Id::kAddItemActor:
        Spawn(message.As<AddItemActor>(), "item");
        return;
      case Id::kAddPainting:
        Spawn(message.As<AddPainting>(), "painting");
        return;
      case Id::kSetActorData:
        Update(message.As<SetActorData>());
        return;
      case Id::kSetActorMotion:
        Update(message.As<SetActorMotion>());
        return;
      case Id::kUpdateAttributes:
        Update(message.As<UpdateAttributes>());
        return;
      case Id::kMoveActorAbsolute:
        Update(message.As<MoveActorAbsolute>());
        return;
      case Id::kMovePlayer:
        Update(message.As<MovePlayer>());
        return;
      case Id::kMoveActorDelta:
        MoveSomeAxes(message.As<MoveActorDelta>());
        return;
      case Id::kSetActorLink:
        LinkIfBothLive(message.As<SetActorLink>().link);
        return;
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
    Entity* entity = world_.Spawn(packet.runtime_id, packet.unique_id, std::move(type));
    if (entity != nullptr) Fill(*entity, packet);
  }

  void Update(const auto& packet) {
    if (Entity* entity = world_.Touch(packet.runtime_id)) Fill(*entity, packet);
  }

  // Takes whichever of these fields the packet has.
  void Fill(Entity& entity, const auto& packet) {
    Pose(entity, packet);
    if constexpr (requires { packet.data; }) {
      for (DataEntry& entry : packet.data) {
        world_.SetMetadata(entity, entry.key, kDataTypeNames[entry.type], [&] {
          return ShowField({}, [&](Visitor& io) { DescribeValue(io, entry); });
        });
      }
    }
    if constexpr (requires { packet.links; }) {
      for (const ActorLink& link : packet.links) Link(link);
    }
    if (!world_.options().keeps_values) return;
    if constexpr (requires { packet.properties; }) {
      for (const IntProperty& set : packet.properties.ints) {
        world_.SetInTable(entity, "int_properties", std::to_string(set.index), set.value);
      }
      for (const FloatProperty& set : packet.properties.floats) {
        world_.SetInTable(entity, "float_properties", std::to_string(set.index),
                          ToValue(set.value));
      }
    }
    if constexpr (requires { packet.attributes; }) {
      for (const auto& attribute : packet.attributes) {
        world_.SetInTable(entity, "attributes", std::string(attribute.name),
                          Value::Object({{"min", ToValue(attribute.min)},
                                         {"value", ToValue(attribute.value)},
                                         {"max", ToValue(attribute.max)}}));
      }
    }
  }

  // Takes whichever of the position, velocity and angles the packet has. An angle is in degrees if
  // it is a float, and in 256ths of a turn if it is a byte.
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

  // Despite its name, the packet holds new values, for just the axes that have changed.
  void MoveSomeAxes(const MoveActorDelta& move) {
    Entity* entity = world_.Touch(move.runtime_id);
    if (entity == nullptr) return;
    const auto [x, y, z] = entity->position;
    world_.Place(*entity, {move.x ? *move.x : x, move.y ? *move.y : y, move.z ? *move.z : z});
    if (move.pitch) entity->pitch = Degrees(*move.pitch);
    if (move.yaw) entity->yaw = Degrees(*move.yaw);
    if (move.head_yaw) entity->head_yaw = Degrees(*move.head_yaw);
  }

  // Unlike a link in a spawn, one that comes alone needs both of its ends.
  void LinkIfBothLive(const ActorLink& link) {
    const Entity* rider = world_.TouchHandle(link.rider_id);
    const Entity* vehicle = world_.TouchHandle(link.vehicle_id);
    if (rider != nullptr && vehicle != nullptr) Link(link);
  }

  void Link(const ActorLink& link) {
    if (link.type == kUnseat) {
      world_.Unseat(link.rider_id);
    } else if (link.type == kDriver || link.type == kPassenger) {
      world_.Seat(link.rider_id, link.vehicle_id, link.type);
    }
  }
};

}  // namespace

std::unique_ptr<minecraft::ClientState> MakeClientState(const minecraft::WorldOptions& options) {
  return std::make_unique<BedrockClient>(options);
}

}  // namespace wiretape::bedrock

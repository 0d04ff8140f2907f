// What the three editions' clients have in common.
#pragma once

#include "replayer/minecraft/world.h"

namespace wiretape::minecraft {

// The world outlasts its connection, so that a replay of a whole session shows how it ended.
class ClientState : public AuthorityState {
 public:
  void Receive(const Exchange& exchange, Decisions& decisions) final {
    if (std::exchange(disconnected_, false)) world_ = {};
    world_.Begin(exchange.message.name(), record_number, exchange.time_ns, decisions);
    Apply(exchange.message);
  }

  void Send(const Exchange& /*exchange*/) override {}
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) final {
    disconnected_ = true;
  }
  Value Report() const final { return world_.Report(); }
  EntitySnapshot SnapshotOf(EntityId id) const final { return world_.SnapshotOf(id); }

  World& world() { return world_; }

  uint64_t record_number = 0;  // What the world will remember the next packet by.

 protected:
  virtual void Apply(const Message& message) = 0;

  // The rest is for Java and Beta, whose packets are alike.

  static void Turn(Entity& entity, const std::optional<FacingFields>& fields, schema::View packet) {
    if (!fields) return;
    const Facing facing = fields->Read(packet);
    entity.yaw = facing.yaw;
    entity.pitch = facing.pitch;
  }

  // A vehicle of -1 dismounts.
  void Attach(const Entity& rider, int64_t vehicle) {
    world_.Unseat(rider.handle);
    if (vehicle != -1 && world_.Touch(vehicle) != nullptr) world_.Seat(rider.handle, vehicle);
  }

  void SetMetadata(Entity& entity, const MetadataFields& fields, schema::View packet) {
    fields.ForEach(packet, [&](const MetadataEntry& entry) {
      world_.Set(entity, entry.index, entry.type, [&] { return entry.value.Show(); });
    });
  }

  World world_;

 private:
  bool disconnected_ = false;
};

}  // namespace wiretape::minecraft

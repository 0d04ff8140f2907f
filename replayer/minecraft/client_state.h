// What the three editions' clients have in common.
#pragma once

#include "core/minecraft/shape.h"
#include "replayer/minecraft/world.h"

namespace wiretape::minecraft {

// The world outlasts its connection, so that a replay of a whole session shows how it ended.
class ClientState : public AuthorityState {
 public:
  void Receive(const Exchange& exchange, Decisions& decisions) final {
    if (std::exchange(disconnected_, false)) world_ = {};
    world_.Begin(exchange.message.name(), stamp, exchange.time_ns, decisions);
    Apply(exchange.message, exchange.context);
  }

  void Send(const Exchange& /*exchange*/) override {}
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) final {
    disconnected_ = true;
  }
  Value Report() const final { return world_.Report(); }
  Standing StandingOf(EntityId id) const final { return world_.StandingOf(id); }

  World& world() { return world_; }

  uint64_t stamp = 0;  // What the world will remember the next packet by.

 protected:
  virtual void Apply(const Message& message, Context context) = 0;

  // For Java and Beta, whose packets share their fields' names.
  static Vector Axes(const Fields& packet, std::string_view x, std::string_view y,
                     std::string_view z) {
    return {packet[x].number(), packet[y].number(), packet[z].number()};
  }

  static void Turn(Entity& entity, const Fields& packet) {
    if (packet["yaw"]) entity.yaw = Degrees(packet["yaw"].integer());
    if (packet["pitch"]) entity.pitch = Degrees(packet["pitch"].integer());
  }

  void Attach(const Entity& rider, const Fields& packet) {
    world_.Unseat(rider.handle);
    const int64_t vehicle = packet["vehicle_id"].integer();
    if (vehicle != -1 && world_.Touch(vehicle) != nullptr) world_.Seat(rider.handle, vehicle);
  }
  void SetMetadata(Entity& entity, const Fields& entries) {
    for (size_t i = 0; i < entries.size(); ++i) {
      const Fields entry = entries[i];
      world_.Set(entity, entry["index"].integer(), entry["type"].tag_name(),
                 [&] { return entry["value"].Show(); });
    }
  }

  World world_;

 private:
  bool disconnected_ = false;
};

// Positions in fixed point count 32nds of a block, and velocities 8000ths of a block a tick.
constexpr double kFixedPoint = 32;
constexpr double kVelocityUnit = 8000;

}  // namespace wiretape::minecraft

// What the three editions' clients have in common.
#pragma once

#include <cstdint>

#include "replayer/authority_state.h"
#include "replayer/minecraft/world.h"

namespace wiretape::minecraft {

// A World, and an edition's way of applying the server's packets to it. The world outlasts its
// connection, so that a replay of a whole session shows how it ended. The first packet of the next
// connection empties it.
class ClientState : public AuthorityState {
 public:
  explicit ClientState(const WorldOptions& options) : world_(options) {}

  void Receive(const Exchange& exchange, Decisions& decisions) final {
    if (disconnected_) ForgetWorld();
    disconnected_ = false;
    world_.Begin(exchange.message.name(), record_number_, exchange.time_ns, decisions);
    Apply(exchange.message);
  }

  void Send(const Exchange& /*exchange*/) override {}
  void Disconnect(const Endpoint& /*peer*/, Decisions& /*decisions*/) final {
    disconnected_ = true;
  }
  Value ReportSome(EntityFilter keeps) const final { return world_.ReportSome(keeps); }
  Value ReportEntity(EntityId id) const final { return world_.ReportEntity(id); }
  Value ReportTies(EntityId id) const final { return world_.ReportTies(id); }
  EntitySnapshot SnapshotOf(EntityId id) const final { return world_.SnapshotOf(id); }
  bool HasDroppedAtLimit() const final { return world_.has_dropped_at_limit(); }

  World& world() { return world_; }

  // Starts again with no entities and no player.
  void ForgetWorld() { world_ = World(world_.options()); }

  // Gives the number by which anomalies will cite the next packet.
  void set_record_number(uint64_t number) { record_number_ = number; }

 protected:
  // Gets each decoded packet from the server that bears on entities, after World::Begin.
  virtual void Apply(const Message& message) = 0;

  World world_;

 private:
  uint64_t record_number_ = 0;
  bool disconnected_ = false;
};

}  // namespace wiretape::minecraft

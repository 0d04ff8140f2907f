// The far markers that a gateway and a client hold. docs/nebula.md has their table.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "core/nebula/messages.h"
#include "replayer/nebula/node_state.h"

namespace wiretape::nebula {

// A gateway's markers. Each belongs to the worker that sent it last.
class GatewayMarkers {
 public:
  // Removes those whose worker has been silent for too long. Call it before each arrival.
  void Expire(int64_t now_ns);

  void Receive(const Arrival& arrival, const FarEntities& message);

  // A despawn ends the marker by a rule of its own, whatever it does to the replica.
  void OnDespawn(const Arrival& arrival, const Despawn& despawn);

  // Adds "markers" to a node's report, unless there are none.
  void AddTo(Value& report) const;

 private:
  struct Marker {
    uint32_t epoch = 0;
    std::optional<uint16_t> worker;
    Vec3d position{};
    int64_t expires_ns = 0;
  };

  void OnState(const Arrival& arrival, const FarEntry& entry);
  void OnGone(const Arrival& arrival, const FarEntry& entry);

  std::map<EntityId, Marker> markers_;
  int64_t next_expiry_ns_ = INT64_MAX;  // No marker expires before.
};

// A client's markers. It holds none for an entity of which it has a replica.
class ClientMarkers {
 public:
  void Receive(const Arrival& arrival, const FarEntities& message,
               FunctionRef<bool(EntityId)> has_replica);
  void Receive(const Arrival& arrival, const FarPoses& message);

  // Call each once the client has applied that message.
  void OnSpawn(EntityId entity);
  void OnDespawn(const Arrival& arrival);

  void AddTo(Value& report) const;

 private:
  struct Marker {
    uint32_t epoch = 0;
    uint16_t slot = 0;
    Vec3d origin{};  // The position in its last full entry.
    Vec3d position{};
  };

  void OnState(const Arrival& arrival, const FarEntry& entry, bool has_replica);
  void Set(const FarEntry& entry);
  bool Erase(EntityId entity);

  std::map<EntityId, Marker> markers_;
  std::map<uint16_t, EntityId> slots_;
  std::map<EntityId, FarEntry> put_aside_;  // Each waits for its replica's despawn.
};

}  // namespace wiretape::nebula

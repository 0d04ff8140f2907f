// A simulated gateway's far markers, and what each of its clients has been told of them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/base/function_ref.h"
#include "core/nebula/messages.h"

namespace wiretape::nebula {

// The markers that one client holds.
class FarView {
 public:
  explicit FarView(int version = 0) : has_slots_(version >= kWithFarClasses) {}

  bool has_slots() const { return has_slots_; }
  const std::map<EntityId, FarEntry>& held() const { return held_; }

  // Returns the entry as the client is to get it: in a slot, if its version has those.
  FarEntry Hold(FarEntry entry);

  // Frees the slot, if the marker is held.
  void Forget(EntityId entity);

 private:
  bool has_slots_;
  std::map<EntityId, FarEntry> held_;  // The last full entry of each.
  std::vector<uint16_t> free_slots_;
  uint16_t last_slot_ = 0;
};

class FarRelay {
 public:
  struct Update {
    std::vector<FarEntry> entries;
    std::vector<FarPose> poses;
  };

  void Receive(int worker, const FarEntities& message, uint32_t tick);
  void OnDespawn(int worker, const Despawn& despawn);

  // Drops the markers whose worker has been silent for 5 s.
  void Expire(uint32_t tick);

  // What brings the view up to date with the markers for which `is_wanted` holds.
  Update UpdateOf(FarView& view, FunctionRef<bool(const FarEntry&)> is_wanted) const;

  // The entry that takes the place of a replica which leaves the view, if the client can have one.
  std::optional<FarEntry> StandInFor(FarView& view, EntityId entity, uint32_t epoch) const;

 private:
  struct Marker {
    FarEntry entry;
    int worker = 0;
    uint32_t tick = 0;
  };

  std::map<EntityId, Marker> markers_;
};

}  // namespace wiretape::nebula

// One node's copy of an entity: the part that all three roles share.
#pragma once

#include <map>

#include "core/nebula/messages.h"
#include "replayer/authority_state.h"

namespace wiretape::nebula {

// The entity's replicated maps, by index.
class MapSet {
 public:
  // Takes a MapSection. What cannot be read of it is left out, as a fault inside a blob is no
  // error.
  void Apply(ByteView section);
  Value Report() const;

 private:
  std::map<uint8_t, std::map<std::string, std::string>> maps_;
};

struct Replica {
  uint32_t epoch = 0;
  std::optional<uint16_t> owner_worker;  // Unknown if a capture names the worker by address.
  std::optional<uint32_t> last_tick;
  uint16_t prefab_id = 0;
  uint32_t scene_id = 0;
  uint64_t owner_client_id = 0;
  uint64_t driver_client_id = 0;
  uint8_t flags = 0;
  Container container;
  Vec3 position{};
  Quaternion rotation{};
  Vec3 scale{};
  Vec3 velocity{};
  Buffer vars;
  MapSet maps;

  // What a spawn sets even for a client that knows the entity.
  void Update(const Spawn& spawn);

  // Update, with the pose and the prefab.
  void Overwrite(const Spawn& spawn);

  // Why a state entry is too old to apply, or empty.
  std::string_view WhyStale(const StateEntry& entry, uint32_t tick) const;
  void Move(const StateEntry& entry, uint32_t tick);

  // Applies what a Vars or Maps message changes. Other messages change nothing that is kept.
  void Change(const Message& message);

  Value Report(EntityId id) const;
};

// `replica` may be null.
EntitySnapshot SnapshotOf(const Replica* replica);

}  // namespace wiretape::nebula

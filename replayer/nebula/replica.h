// One node's copy of an entity: the part that all three roles share.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/nebula/messages.h"
#include "replayer/authority_state.h"
#include "replayer/nebula/node_state.h"

namespace wiretape::nebula {

// The entity's replicated maps, by index.
class MapSet {
 public:
  // Takes a MapSection. What cannot be read of it is left out, as a fault inside a blob is no
  // error.
  void Apply(ByteView section);
  // An object by map index, of objects whose keys and values are in hex.
  Value Report() const;

 private:
  std::map<uint8_t, std::map<std::string, std::string>> maps_;
};

// What a node keeps of the spawns and updates that it has applied to one entity.
struct Replica {
  uint32_t epoch = 0;                    // It rises with each handover.
  std::optional<uint16_t> owner_worker;  // Unknown if a capture names the worker by address.
  std::optional<uint32_t> last_tick;     // Of the last state entry since the spawn.
  uint16_t prefab_id = 0;                // The template that it was made from.
  uint32_t scene_id = 0;                 // The object in the level that it stands for, or 0.
  uint64_t owner_client_id = 0;          // The player to whom it belongs, or 0.
  uint64_t driver_client_id = 0;         // The player who steers it without owning it, or 0.
  uint8_t flags = 0;
  Container container;  // The position, rotation and scale are relative to this.
  Vec3 position{};
  Quaternion rotation{};
  Vec3 scale{};
  Vec3 velocity{};
  Buffer vars;  // The game's replicated variables, which only the game can read.
  MapSet maps;

  // What a spawn sets even for a client that knows the entity.
  void Update(const Spawn& spawn);

  // Update, with the pose and the prefab.
  void Overwrite(const Spawn& spawn);

  // Why a state entry is too old to apply, or empty.
  std::string_view WhyStale(const StateEntry& entry, uint32_t tick) const;
  // Takes the entry's epoch, and those parts of the pose that it holds.
  void Move(const StateEntry& entry, uint32_t tick);

  // Moves or does not, as WhyStale says, and gives `arrival` that decision. Returns whether it
  // moved.
  bool MoveOrDrop(const Arrival& arrival, const StateEntry& entry, uint32_t tick);

  // Applies what a Vars or Maps message changes. Other messages change nothing that is kept.
  void Change(const Message& message);

  // The members that docs/nebula.md lists for every role.
  Value Report(EntityId id) const;
};

// A null `replica` is an entity that is not held. One in a dynamic container rides its carrier.
EntitySnapshot SnapshotOf(const Replica* replica);

}  // namespace wiretape::nebula

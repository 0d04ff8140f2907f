// The kinds of entity in each version, and what each index of their metadata holds.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace wiretape::java {

// What one index of an entity's metadata holds.
struct MetadataIndex {
  std::string_view name;
  std::string_view type;  // As a metadata entry spells it. Empty if the index is not known.
};

// A kind of entity, with the indices that it has of its own and from its ancestors.
struct EntityKind {
  std::string_view name;  // Such as "zombie".
  bool is_player = false;
  bool has_every_index = false;        // Else those of its own class are not known.
  std::vector<MetadataIndex> indices;  // By index.

  // Empty for an index beyond the known ones. It must not be negative.
  MetadataIndex At(int64_t index) const {
    return index < std::ssize(indices) ? indices[index] : MetadataIndex();
  }
};

// The kinds of one version. It never changes, and is safe to share between threads.
class EntityKinds {
 public:
  // Those of a version that has layouts. They are made on first use, and last for ever.
  static const EntityKinds& Of(int version);

  explicit EntityKinds(int version);

  // What is known of any entity, of any living one, and of a player.
  const EntityKind& entity() const { return entity_; }
  const EntityKind& living() const { return living_; }
  const EntityKind& player() const { return player_; }

  // Whether spawn_entity's `type` tells the kind. Before 759, mobs have a packet of their own.
  bool has_types() const { return !by_type_.empty(); }

  // Null if no kind has that number.
  const EntityKind* OfType(int64_t type) const;

 private:
  EntityKind entity_;
  EntityKind living_;
  EntityKind player_;
  std::map<int64_t, EntityKind> by_type_;
};

}  // namespace wiretape::java

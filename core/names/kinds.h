// Finds the entities of some kinds in an input.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/result.h"
#include "core/names/directory.h"
#include "core/record/reopen.h"

namespace wiretape {

// An id counts only while it stands for such an entity, since servers give ids out again. It is not
// safe to share between threads.
class Kinds {
 public:
  // Of the wanted kinds together, counting each entity once for each link.
  static constexpr size_t kMaxLives = 1'000'000;

  // Reads the input once. Case makes no difference to a kind, nor does a space for an underscore,
  // and a namespace such as "minecraft:" may be left out. If one of `wanted` is in no spawn, the
  // error lists the kinds that are. The list must outlive the result.
  static Result<Kinds> Find(const ProtocolList& protocols, Reopen reopen,
                            std::span<const std::string> wanted);

  // Whether, at that record of the same input, the entity's own id is that of a wanted entity.
  bool Has(const Record& record, EntityId id);

  // Whether the record's message, or that part of it, names one by either of its ids.
  bool IsNamedIn(const Record& record, const Message& unit);

  // Their own ids, in the order in which they first appear.
  const std::vector<EntityId>& entities() const { return entities_; }

 private:
  class Finder;

  // From this record on, an id is or is not that of a wanted entity.
  struct Turn {
    uint64_t record;
    bool is_wanted;
  };
  using Turns = std::unordered_map<Roster::Key, std::vector<Turn>>;

  explicit Kinds(const ProtocolList& protocols) : scopes_(protocols, /*capacity=*/1) {}

  bool IsWanted(const Turns& turns, const Record& record, EntityId id);

  Directory scopes_;  // It is told nothing, and asked only for scopes.
  Turns by_own_id_;
  Turns by_alias_;
  std::vector<EntityId> entities_;
};

}  // namespace wiretape

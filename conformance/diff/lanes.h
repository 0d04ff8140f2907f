// What a comparison holds of one recording: its statements, sorted into lanes.
//
// Order counts only within a lane. An entity has a lane in each direction of each link, and so has
// a topic, such as a player. What names neither has the lane of its place, or else that of its
// name.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "conformance/diff/fields.h"
#include "conformance/diff/splitter.h"
#include "core/record/record.h"

namespace wiretape::diff {

struct Connection;
struct Entity;
struct Lane;

// A field that may differ between two runs and still mean the same.
struct Variable {
  uint64_t place = 0;
  uint64_t bits = 0;
  Entity* entity = nullptr;  // The one that it refers to, if any.
  Field::Sort sort = Field::Sort::kExact;
};

// What one message says about one entity, or about its link.
struct Statement {
  uint64_t fingerprint = 0;   // Of its name, its exact fields, and the places of its variables.
  Lane* lane = nullptr;       // Null once it has been settled.
  Statement* next = nullptr;  // In its lane.
  const FieldNode* message = nullptr;
  const OwnedRecord* record = nullptr;
  uint64_t ordinal = 0;         // Among the statements of its recording.
  uint64_t first_variable = 0;  // Likewise.
  uint32_t variable_count = 0;
  Outcome outcome = Outcome::kOk;
  bool is_context = false;  // It serves only to pair entities, and its differences do not count.
  PlaceInRecord place;

  bool is_opaque() const { return outcome == Outcome::kOpaque; }
  uint64_t record_number() const { return record->view().number; }
};

// The statements of a lane that have been read and not yet settled.
struct Lane {
  Statement* first = nullptr;
  Statement* last = nullptr;
  Connection* connection = nullptr;
  Entity* entity = nullptr;
  uint64_t key = 0;              // The direction of an entity's lane, or the key of a connection's.
  uint64_t after_agreement = 0;  // The number after that of the last record that agreed.
  uint32_t disagreements = 0;    // In a row.
};

// Whether an entity or a connection has a counterpart in the other recording.
template <typename T>
struct Pairing {  // NOLINT(bugprone-crtp-constructor-accessibility): both must stay aggregates.
  T* partner = nullptr;
  bool is_alone = false;  // It has been looked for, and has none.
  uint64_t kind = 0;      // A hash of what its partner must be too.
  uint64_t ordinal = 0;   // Of its first statement.

  // What a search found for it that is in no way unlike it: none, or the one with this ordinal.
  bool lacks_double = false;
  std::optional<uint64_t> double_at;

  bool is_open() const { return partner == nullptr && !is_alone; }
};

// What an entity is known by.
enum IdSpace : uint8_t { kFirstIds, kSecondIds, kTopics, kIdSpaces };

constexpr IdSpace SpaceOf(Field::Sort sort) {
  return sort == Field::Sort::kSecondId ? kSecondIds : kFirstIds;
}

// One life of one entity, as one link tells of it. A spawn after its removal begins another.
struct Entity : Pairing<Entity> {
  std::array<Lane, 2> lanes;
  std::array<std::optional<uint64_t>, kIdSpaces> ids;
  std::optional<uint64_t> opening;  // The fingerprint of its first statement.
  uint64_t last_use = 0;            // The ordinal of the last statement that names it.
  uint32_t joins = 0;               // Those of its connection, when it appeared.
  bool has_ended = false;
  bool is_reported = false;  // As being alone.
  bool are_joins_compared = false;
  bool has_diverged = false;  // From its partner.
};

// Items that still need a partner, in order of appearance within each group.
template <typename T>
using Waiting = std::map<std::pair<uint64_t, uint64_t>, T*>;

// Ids often differ only in their high bits, and the table looks at the low ones.
struct IdHash {
  size_t operator()(EntityId id) const { return ((id ^ (id >> 32)) * 0x9e3779b97f4a7c15) >> 32; }
};

// The records at which messages may be missing.
class Losses {
 public:
  void Add(uint64_t record);
  // Both ends are included.
  bool HasBetween(uint64_t first_record, uint64_t last_record) const;

 private:
  std::vector<std::pair<uint64_t, uint64_t>> ranges_;  // In order, and both ends included.
};

// One link.
struct Connection : Pairing<Connection> {
  std::shared_ptr<const Link> link;
  bool is_reversed = false;  // Its direction 0 is from the link's second end.
  bool is_closed = false;
  uint32_t joins = 0;  // How often its client has been put into a world.
  uint64_t last_use = 0;
  Losses losses;

  std::unordered_map<uint64_t, Lane> lanes;
  std::vector<std::unique_ptr<Entity>> entities;
  std::array<tsl::robin_map<uint64_t, Entity*, IdHash>, kIdSpaces> by_id;
  Waiting<Entity> waiting_by_kind;
  Waiting<Entity> waiting_by_opening;

  // Until it has a partner, the fingerprints of its first statements, and the same sorted.
  std::vector<uint64_t> openings;
  std::vector<uint64_t> sorted_openings;

  // The latest entity with that id, or null.
  Entity* Find(IdSpace space, uint64_t id) const {
    const auto found = by_id[space].find(id);
    return found != by_id[space].end() ? found->second : nullptr;
  }

  // An entity waits for a partner from its first statement on.
  void StartWaiting(Entity& entity);
  void StopWaiting(const Entity& entity);
};

}  // namespace wiretape::diff

// The differences between two recordings, grouped.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/base/function_ref.h"
#include "core/value/value.h"

namespace wiretape::diff {

// What is missing is only in the first recording, and what is extra only in the second.
enum class Change : uint8_t {
  kMissingLink,
  kExtraLink,
  kMissingEntity,
  kExtraEntity,
  kMissingMessage,
  kExtraMessage,
  kField,
};

// As JSON has it: "missing-entity".
std::string_view Name(Change change);

// Where one recording has a difference. Its text is not yet safe to print.
struct Sighting {
  bool is_present = true;  // Else this recording lacks the link, the entity or the message.
  // Of the message, or else of the last that agreed before the place where it would be.
  std::optional<uint64_t> record;
  std::string link;    // "server:s > client:c". Empty if it lacks the link.
  std::string entity;  // Its id there. Empty if there is none.
  // The field's, or nothing if it lacks the field. Of a whole message, its fields by path.
  std::optional<Value> value;
};

struct Example {
  std::string field;  // The whole path, with every index.
  std::array<Sighting, 2> sides;
  // The values are ids, and stand for different things. They may well be the same number.
  bool is_reference = false;
};

// What differences are grouped by.
struct Cause {
  Change change;
  std::string message;  // Its name. For an entity, that of its first; for a link, the protocol.
  std::string detail;   // The field's path, or the kind of the entity or the link.
  // A loss may explain it, or the messages have no layout, so that ids and times cannot be told.
  bool is_doubtful = false;

  auto operator<=>(const Cause&) const = default;
};

struct Group {
  Cause cause;
  uint64_t count = 0;
  std::multimap<uint64_t, Example> examples;  // The first few, by where they are in the first.
};

// The first difference between the two runs of one entity.
struct Divergence {
  Cause cause;
  Example example;
};

class Differences {
 public:
  static constexpr size_t kExamplesInGroup = 3;
  static constexpr size_t kMaxGroups = 1000;
  static constexpr size_t kMaxDivergences = 100;

  // `position` is a record number of the first recording. `example` is called only if it is kept.
  void Add(Cause cause, uint64_t position, FunctionRef<Example()> example,
           bool is_first_of_entity = false);

  // Of the entities that diverge first, in that order.
  const std::vector<Divergence>& divergences() const { return divergences_; }
  uint64_t diverging_entities() const { return diverging_entities_; }

  // Those that are certain come first, and then the earliest.
  std::vector<Group> Groups() const;

  uint64_t certain() const { return certain_; }
  uint64_t doubtful() const { return doubtful_; }
  // Those that are in no group, because there were too many groups.
  uint64_t unlisted() const { return unlisted_; }

 private:
  std::map<Cause, Group> groups_;
  std::vector<Divergence> divergences_;
  uint64_t diverging_entities_ = 0;
  uint64_t certain_ = 0;
  uint64_t doubtful_ = 0;
  uint64_t unlisted_ = 0;
};

}  // namespace wiretape::diff

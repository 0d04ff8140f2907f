// The entities of an input, with what people call them, so that a page can offer each by name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/names/directory.h"

namespace wiretape {

// An entity with two ids is listed once. One id may have several titles, since it may be given out
// again, or mean something else on another link.
class EntityList {
 public:
  // Beyond this many, only those that have a name or an owner are added, up to half as many again.
  static constexpr size_t kMostEntities = 20'000;

  struct Entry {
    EntityId id;
    std::string id_text;
    std::vector<std::string> titles;  // Safe to print. Empty if nothing is known of it.
    // The record from which a title holds, and its index. The last has none if there were too many.
    std::vector<std::pair<uint64_t, std::optional<size_t>>> turns;
    uint64_t mentions = 0;
    bool has_name = false;  // Or an owner.
    Identity latest;
  };

  // Those `asked_for` are never left out.
  explicit EntityList(std::span<const EntityId> asked_for)
      : asked_for_(asked_for.begin(), asked_for.end()) {}

  // Give it every message in order, after the directory.
  void Add(Directory& directory, const Record& record, const Message& message);

  // Of any entity, by any message.
  uint64_t mentions() const { return mentions_; }

  // Those with a name come first, and then those with a kind, each in order of appearance.
  std::vector<const Entry*> ByInterest() const;

  // As page/entities.js describes it. It has those of `first`, and then as many of the others as
  // fit in `most_bytes` of a page.
  Value Json(std::span<const EntityId> first, size_t most_bytes) const;

 private:
  void AddRef(const Codec& codec, const EntityRef& ref, uint64_t record);

  std::vector<EntityId> asked_for_;
  std::vector<Entry> entries_;
  std::unordered_map<EntityId, size_t> indexes_;
  uint64_t mentions_ = 0;
  bool has_left_out_ = false;
};

}  // namespace wiretape

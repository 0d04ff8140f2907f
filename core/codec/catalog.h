// The table that leads from a message's id or name to its layout.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "core/codec/message.h"

namespace wiretape {

// The message types of one version, phase and direction. A codec fills it once and then only reads
// it, since adding a type may move the others.
class Catalog {
 public:
  // Replaces any type with the same id. The name must not be empty.
  void Add(MessageType type);

  // Each gives null if there is no such type. Finding by name is a linear search.
  const MessageType* Find(uint32_t id) const {
    if (id >= by_id_.size()) return FindLarge(id);
    return !by_id_[id].name.empty() ? &by_id_[id] : nullptr;
  }
  const MessageType* Find(std::string_view name) const;

  // In order of id.
  std::vector<const MessageType*> types() const;

  // Whether an id that it lacks is one that the game lacks too, as far as is known.
  bool has_every_id = false;

  // Whether an id that it lacks is at least not that of a message about entities.
  bool has_every_entity_id = false;

 private:
  static constexpr uint32_t kFirstLargeId = 512;

  const MessageType* FindLarge(uint32_t id) const;

  std::vector<MessageType> by_id_;
  std::map<uint32_t, MessageType> by_large_id_;
};

}  // namespace wiretape

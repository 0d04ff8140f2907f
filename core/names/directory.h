// Follows one input, and says who its entities are at the place reached.
//
//   directory.Note(record, message);
//   Print(directory.TitleOf(*record.link, id));   // "zombie 11 (Daisy)"
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/names/naming.h"
#include "core/protocol/protocol_list.h"

namespace wiretape {

// An id in a message, with the entity that it stands for.
struct EntityRef {
  EntityId id;               // The entity's own, if that is known; else as the message has it.
  bool is_alias;             // The message has its other id.
  const Identity* identity;  // Null if nothing is known of it.
};

// A pointer to an Identity lasts until the next Note.
class Directory {
 public:
  // How many live entities it remembers at least, counting each once for each link.
  static constexpr size_t kDefaultCapacity = 50'000;

  // The list must outlive it.
  explicit Directory(const ProtocolList& protocols, size_t capacity = kDefaultCapacity)
      : protocols_(protocols), capacity_(capacity), roster_(capacity) {}

  // Give it every record in order, before asking about that record. `message` is null for an event.
  void Note(const Record& record, const Message* message);

  // By the id that the states know it by.
  const Identity* Find(const Link& link, EntityId id);
  std::string TitleOf(const Link& link, EntityId id);

  // Of the id at that place among the `entities` of a message, or of a part of a batch.
  EntityRef RefIn(const Link& link, const Message& unit, size_t index);

  // Whether it is an alias that is not known, and happens to be a known entity's own id.
  bool IsMistakable(const Link& link, const EntityRef& ref);

  // Whether the message has the number of a known entity only as the alias of some other one.
  bool MeansAnotherBy(const Link& link, const Message& message, EntityId id);

  // As Naming::Explain. There are none for an unknown protocol.
  Glosses Explain(const Link& link, const Explained& explained);

  // A number that two links share if an id means the same entity on both.
  uint64_t ScopeOf(const Link& link);
  bool HasIdsPerLink(const Link& link) { return ScopeOf(link) == link.id; }

  const ProtocolList& protocols() const { return protocols_; }
  // As ProtocolList::Of, but quick when it is that of the link before.
  const Protocol* ProtocolOf(const Link& link) { return Enter(link) ? protocol_ : nullptr; }

 private:
  // Returns false if the link's protocol is not known.
  bool Enter(const Link& link);
  void NoteUnreadSpawn(const Message& spawn);

  const ProtocolList& protocols_;
  size_t capacity_;
  Roster roster_;

  // Those of the link that was entered last.
  std::string protocol_name_;
  std::shared_ptr<const SchemaFile> schema_;
  const Protocol* protocol_ = nullptr;
  const Naming* naming_ = nullptr;
  std::optional<uint64_t> shared_scope_;  // Set if all its links have one scope.
};

}  // namespace wiretape

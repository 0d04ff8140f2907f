// A decoded message.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <typeinfo>

#include "core/base/arena.h"
#include "core/wire/byte_reader.h"
#include "core/wire/describe.h"
#include "core/wire/layout.h"

namespace wiretape {

// What a message does, for code that knows no protocol.
enum class MessageMark : uint8_t {
  kNone,      // It at most changes the fields of entities that are there already.
  kHello,     // It says who an end of the link is, or who the players are.
  kJoin,      // It puts a client into a world, which may end every entity that the client holds.
  kSpawn,     // It creates an entity.
  kTransfer,  // It moves the authority over an entity, or says where that went.
  kAttach,    // It ties an entity to another, or to those who may see it.
  kRemove,    // It ends the entities that it names.
};

// One entry of a catalog: a kind of message in one version, phase and direction.
struct MessageType {
  uint32_t id;
  std::string_view name;
  const Layout* layout;  // Null if only the name is known.
  int kind = 0;          // The protocol's own number for it, the same in every version.

  // It has no bearing on any entity's state. States are not given it, and a testee is asked about
  // it only if it claims it.
  bool is_peripheral = false;

  // Its layout is someone else's, and has not been checked.
  bool is_on_trust = false;

  // A field of it is marked as secret. If it does not decode, it is blanked whole: all becomes zero
  // but its id, and this many bytes after that.
  bool holds_secrets = false;
  uint8_t bytes_never_blanked = 0;

  // The first release had no layout for it, so the traces that it redacted hold only its id.
  bool has_late_layout = false;

  MessageMark mark = MessageMark::kNone;
  const void* handles = nullptr;  // The protocol's own means of reading its fields.
};

// Why a message is opaque.
enum class Opacity : uint8_t {
  kNoLayout,  // None is known for it, or for the rest of it.
  kMisfit,    // It does not fit a layout that is taken on trust, so either may be wrong.
  kBlanked,   // It held credentials, and was blanked whole.
  kRedacted,  // Redaction left only its id.
};

[[noreturn, gnu::cold]] void DieOfWrongBody(const MessageType* type, const std::type_info& wanted);

// Points into its bytes and into the arena that it was decoded in.
struct Message {
  ByteView bytes;
  uint32_t header = 0;                // The id, with any bits that the protocol packs beside it.
  const MessageType* type = nullptr;  // Null for an unknown id or version.
  Outcome outcome = Outcome::kOpaque;
  const void* body = nullptr;  // The struct of type->layout, if every field was read.
  ByteView tail;               // What the reader left unread.
  List<EntityId> entities;     // The ids that it names, in wire order.
  // Of those ids, the place of the first that is marked as kEntity. It is past the end if none is.
  uint32_t subject_index = UINT32_MAX;
  List<Message> parts;       // The messages inside it, if it is a batch.
  VersionRange same_layout;  // The versions whose readers would read it in the same way.

  bool only_numbers = false;  // Its fields hold no text, no blob and nothing personal.
  bool on_trust = false;      // Reading it met a layout that is taken on trust.
  Opacity opacity = Opacity::kNoLayout;

  bool decoded() const { return body != nullptr; }
  std::string_view name() const { return type != nullptr ? type->name : std::string_view(); }

  // The entity that it is about, as opposed to those that it only refers to. Of a message about
  // several, such as a list of removals, this is the first.
  std::optional<EntityId> subject() const {
    if (subject_index >= entities.size()) return std::nullopt;
    return entities[subject_index];
  }

  // Whether it, or a part of it, has the id in any field.
  bool Names(EntityId entity) const {
    return std::ranges::any_of(units(), [entity](const Message& unit) {
      return std::ranges::find(unit.entities, entity) != unit.entities.end();
    });
  }

  // Asking for another struct than the layout's, or before it is decoded, is a bug in the caller
  // and ends the program.
  template <typename T>
  const T& As() const {
    if (!decoded() || *type->layout->body_type != typeid(T)) DieOfWrongBody(type, typeid(T));
    return *static_cast<const T*>(body);
  }

  // What a receiver acts on: a batch's parts, or else the message itself.
  std::span<const Message> units() const {
    return parts.empty() ? std::span(this, 1)
                         : std::span<const Message>(parts.begin(), parts.size());
  }
};

}  // namespace wiretape

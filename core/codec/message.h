// A decoded message.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <typeinfo>

#include "core/base/arena.h"
#include "core/base/bytes.h"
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
  uint32_t id;            // As on the wire. It may differ between versions, phases and directions.
  std::string_view name;  // As dumps and JSON spell it. It is the same in every version.
  const Layout* layout;   // Null if only the name is known.
  int kind = 0;           // The protocol's own number for it, the same in every version.

  // It has no bearing on any entity's state. Reference states are not given it, and a testee is
  // asked about it only if it says that it knows it.
  bool is_peripheral = false;

  // Its layout comes from another project, and has not been checked against real traffic. A message
  // that does not fit it is opaque, not malformed, since the layout may be what is wrong.
  bool is_on_trust = false;

  // Its layout was inferred from its makers' code. A message that does not fit it is malformed, but
  // that is only a warning, and no case about it is required.
  bool is_unconfirmed = false;

  // A field of it is marked as secret. If such a message does not decode, that field cannot be
  // found, so the message is blanked whole: all becomes zero but its id and `bytes_never_blanked`
  // after that.
  bool holds_secrets = false;
  uint8_t bytes_never_blanked = 0;

  // The first release had no layout for it, so the traces that it redacted hold only its id.
  bool has_late_layout = false;

  // What it does to entities and links. Ask Codec::MessageMarkOf, which may look at the content
  // too.
  MessageMark mark = MessageMark::kNone;

  // The protocol's own means of reading its fields, or null. Only that protocol knows the type.
  const void* handles = nullptr;
};

// Why a message is opaque.
enum class Opacity : uint8_t {
  kNoLayout,  // None is known for it, or for the rest of it.
  kMisfit,    // It does not fit a layout that is taken on trust, so either may be wrong.
  kBlanked,   // It held credentials, and was blanked whole.
  kRedacted,  // Redaction left only its id.
};

// Reports a bug in the caller on standard error, and aborts.
[[noreturn, gnu::cold]] void DieOfWrongBody(const MessageType* type, const std::type_info& wanted);

// What Codec::Decode makes of some bytes. It points into them, and into the arena that it was
// decoded in.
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

  bool only_numbers = false;             // Its fields hold no text, no blob and nothing personal.
  bool on_trust = false;                 // Reading it met a layout that is taken on trust.
  Opacity opacity = Opacity::kNoLayout;  // Why, if the outcome is kOpaque.

  // Whether it has a body, and so whether As may be called.
  bool decoded() const { return body != nullptr; }
  // Whether it does not fit its layout. The fault may be in the bytes or in the layout.
  bool is_refused() const { return outcome == Outcome::kMalformed || opacity == Opacity::kMisfit; }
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

// A decoded message.
#pragma once

#include <span>
#include <string_view>

#include "core/base/arena.h"
#include "core/wire/byte_reader.h"
#include "core/wire/describe.h"

namespace wiretape {

struct Layout;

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

  const void* handles = nullptr;  // The protocol's own means of reading its fields.
};

// Why a message is opaque.
enum class Opacity : uint8_t {
  kNoLayout,  // None is known for it, or for the rest of it.
  kMisfit,    // It does not fit a layout that is taken on trust, so either may be wrong.
  kBlanked,   // It held credentials, and was blanked whole.
  kRedacted,  // Redaction left only its id.
};

// Points into its bytes and into the arena that it was decoded in.
struct Message {
  ByteView bytes;
  uint32_t header = 0;                // The id, with any bits that the protocol packs beside it.
  const MessageType* type = nullptr;  // Null for an unknown id or version.
  Outcome outcome = Outcome::kOpaque;
  const void* body = nullptr;  // The struct of type->layout, if every field was read.
  ByteView tail;               // What the reader left unread.
  List<EntityId> entities;     // The ids that it names, in wire order.
  List<Message> parts;         // The messages inside it, if it is a batch.
  VersionRange same_layout;    // The versions whose readers would read it in the same way.

  bool only_numbers = false;  // Its fields hold no text, no blob and nothing personal.
  bool on_trust = false;      // Reading it met a layout that is taken on trust.
  Opacity opacity = Opacity::kNoLayout;

  bool decoded() const { return body != nullptr; }
  std::string_view name() const { return type != nullptr ? type->name : std::string_view(); }

  // The caller knows T from the type.
  template <typename T>
  const T& As() const {
    return *static_cast<const T*>(body);
  }

  // What a receiver acts on: a batch's parts, or else the message itself.
  std::span<const Message> units() const {
    return parts.empty() ? std::span(this, 1)
                         : std::span<const Message>(parts.begin(), parts.size());
  }
};

}  // namespace wiretape

// One protocol's messages: bytes to structs and fields, and back.
//
//   Arena arena;
//   const Message message = codec.Decode({.version = 25}, bytes, arena);
//   if (message.outcome == Outcome::kMalformed) Report(codec.Inspect(...).problem);
//
// A protocol supplies its traits and a catalog of layouts; the rest is the same for all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/codec/catalog.h"
#include "core/codec/inspection.h"
#include "core/codec/meaning.h"
#include "core/codec/message.h"
#include "core/codec/player_mention.h"
#include "core/value/value.h"
#include "core/wire/byte_writer.h"

namespace wiretape {

// The role that has a table of ids of its own.
constexpr std::string_view kClientRole = "client";

// A message of a loaded protocol that has more fields than this is opaque.
constexpr size_t MaxLoadedValues(size_t message_bytes) {
  return std::min<size_t>(4096 + 128 * message_bytes, 500'000);
}

// The two ids of one entity, in a protocol that gives it two.
struct EntityAlias {
  EntityId id;  // The one by which the states know it.
  EntityId alias;
};

// How far a message matters to those after it, and so when a slice must carry it as context.
enum class LastingEffect : uint8_t {
  kNone,
  kOnEntity,  // It creates, hands over, attaches or removes what it names.
  kOnLink,    // It says who the ends are, or changes what holds for every entity.
};

// A protocol derives from it, and overrides CatalogFor and whichever other virtual functions it has
// something to say in. It is stateless, and safe to share between threads.
class Codec {
 public:
  // The facts about a protocol that shared code needs. The views must outlive the codec.
  struct Traits {
    std::string_view name;  // As links and the command line spell it.
    // What an end of a link can be.
    std::vector<std::string_view> roles;
    std::vector<int> versions;          // Those with layouts, ascending.
    int reference_version = 0;          // The one to use where the user names none.
    bool varint_header = false;         // Else it is one byte.
    uint32_t id_mask = UINT32_MAX;      // The bits of the header that are the id.
    bool keeps_tail = false;            // Else bytes after the last field are malformed.
    bool signed_entity_ids = false;     // Whether people read an id with a sign.
    std::string_view default_sender;    // The role that sends a client a message of unstated ends.
    std::optional<EntityId> no_entity;  // The id that a field holds to say "none".
    // The fields of a spawn that tell people what the entity is, the best first.
    std::span<const std::string_view> title_fields;
    std::span<const MeaningRow> meanings;

    // It comes from a user's schema. Each layout then includes the header, a number may be a
    // secret, and any two peers may differ in version.
    bool is_loaded = false;
    bool has_named_entities = false;    // Some ids are text or UUIDs. See EntityIdNamed.
    bool has_secrets = false;           // Only a loaded protocol says so.
    bool has_named_nodes = false;       // Messages name nodes by text, as their links' ends do.
    int implied_version = 0;            // That of a link which states none, if there is only one.
    std::string framing;                // In words, if the schema gives one.
    bool is_framed_by_layouts = false;  // No reader can skip a message that it does not know.
  };

  // Spans say where each field lies, and come with the fields.
  enum class Detail { kFields, kSpans };

  explicit Codec(Traits traits) : traits_(std::move(traits)) {}
  virtual ~Codec() = default;

  const Traits& traits() const { return traits_; }
  std::string_view name() const { return traits_.name; }
  // Whether the version has layouts.
  bool Knows(int version) const;
  // The id in decimal, with a sign if the protocol's ids have one; or the name that it stands for.
  // It is safe to print.
  virtual std::string EntityName(EntityId id) const;

  // Null for a version without layouts.
  virtual const Catalog* CatalogFor(Context context) const = 0;

  // The role to name for what no client sends: the default sender, or else the first that is not
  // the client.
  std::string_view ServerRole() const;

  // Whether a catalog has the type only because a peer of a newer version may send it.
  bool IsOfNewerVersion(const MessageType& type) const {
    return traits_.is_loaded && type.is_peripheral;
  }

  // One context for each different catalog of the version.
  std::vector<Context> ContextsOf(int version) const;

  // Those of every version, phase and direction, with repeats.
  virtual std::vector<std::string_view> MessageNames() const;

  // Whether the protocol promises that a reader of another version gets every field that it knows.
  virtual bool PromisesTolerance(const MessageType& type, int writer, int reader) const;

  // Takes any bytes: what is wrong with them is the message's outcome. The message points into the
  // bytes and the arena. A batch is malformed or non-canonical if a part is, and opaque if all are.
  Message Decode(Context context, ByteView bytes, Arena& arena) const;

  // Comes to the same outcome as Decode, much more slowly, and also names the fields and any
  // problem.
  Inspection Inspect(Context context, ByteView bytes, Detail detail = Detail::kFields) const;

  // For a message with a tail: what a newer version makes of it, if a peer of that version may have
  // sent it and the tail is then accounted for. `arena` must hold nothing that is still needed.
  struct NewerReading {
    Context context;
    Message message;
  };
  std::optional<NewerReading> DecodeAsNewer(Context context, const Message& message,
                                            Arena& arena) const;

  // Reads a message's header, and no more. Null for an unknown id or version.
  const MessageType* TakeType(Context context, ByteReader& in) const;

  // How far the first message of a stream reaches.
  struct Measure {
    size_t size = 0;  // If it is not complete, how many bytes are worth waiting for.
    bool complete = false;
    bool invalid = false;  // No more bytes can help: its id is unknown, or it breaks its layout.
  };

  // For a stream without lengths, which can be split only by reading each message to its end.
  virtual Measure MeasureFirst(Context context, ByteView stream, Arena& arena) const;

  // Both ids of an entity, if this decoded message ties them together.
  virtual std::optional<EntityAlias> AliasIn(const Message& /*message*/) const {
    return std::nullopt;
  }

  // Visits what a decoded message, or one part of a batch, says about players.
  virtual void ForEachPlayer(Context /*context*/, const Message& /*unit*/,
                             PlayerVisitor /*visit*/) const {}

  // The bytes of a message, field by field, as lines for people. Nothing unless the protocol can
  // spell them out.
  virtual std::optional<std::string> SpellLayout(Context /*context*/,
                                                 const MessageType& /*type*/) const {
    return std::nullopt;
  }

  // The mark of a message, or of one part of a batch. By default it is that of its type; override
  // it where the content decides.
  virtual MessageMark MessageMarkOf(const Message& unit) const;

  // Whether a timer decides when this message is sent, though not every message of its type. A type
  // of which that always holds has Meaning::kKeepAlive.
  virtual bool IsKeepAliveByContent(const Message& /*unit*/) const { return false; }

  // What follows from the marks. Of a batch, it is the greatest of its parts.
  LastingEffect LastingEffectOf(const Message& message) const;

  // Appends a message that has a body. Ask `out` whether it failed.
  void Encode(Context context, const Message& message, ByteWriter& out) const;

  // Encodes {"message": NAME, "fields": {...}, "tail": HEX, "header": N}. Only the name is
  // required, and a missing field has its default. An error names the field at fault.
  Result<Buffer> EncodeFields(Context context, const Value& content) const;

 protected:
  // A loaded protocol overrides these two. The first reads the header, and returns its id. The
  // second is null for an unknown version.
  virtual uint32_t ReadLoadedHeader(Context /*context*/, ByteReader& /*in*/) const { return 0; }
  virtual const Layout* HeaderLayoutFor(Context /*context*/) const { return nullptr; }

 private:
  Inspection InspectHeader(Context context, ByteView bytes, uint32_t id, Detail detail) const;
  uint32_t IdOf(uint32_t header) const { return header & traits_.id_mask; }
  Message DecodeOne(Context context, Reader& reader) const;
  void DecodeParts(Context context, Reader& reader, Message& message) const;
  Inspection InspectOne(Context context, ByteView bytes, Detail detail) const;
  const MessageType* ReadType(Context context, ByteReader& in, uint32_t& header) const;
  ByteView ReadTail(Reader& reader) const;
  std::string WhyOpaque(Context context, const MessageType* type, uint32_t header) const;

  Traits traits_;
};

}  // namespace wiretape

// One protocol's messages: bytes to structs and fields, and back.
//
//   Arena arena;
//   const Message message = codec.Decode({.version = 25}, bytes, arena);
//   if (message.outcome == Outcome::kMalformed) Report(codec.Inspect(...).problem);
//
// A protocol supplies its traits and a catalog of layouts; the rest is the same for all.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/codec/message.h"
#include "core/value/value.h"
#include "core/visitors/inspector.h"
#include "core/wire/byte_writer.h"

namespace wiretape {

// Every protocol has this role.
constexpr std::string_view kClientRole = "client";

// The message types of one version, phase and direction.
class Catalog {
 public:
  void Add(MessageType type);

  const MessageType* Find(uint32_t id) const {
    return id < by_id_.size() && !by_id_[id].name.empty() ? &by_id_[id] : nullptr;
  }
  const MessageType* Find(std::string_view name) const;

  // In order of id.
  std::vector<const MessageType*> types() const;

  // Whether an id that it lacks is one that the game lacks too, as far as is known.
  bool has_every_id = false;

 private:
  std::vector<MessageType> by_id_;
};

// A message in full, for showing.
struct Inspection {
  Outcome outcome = Outcome::kOpaque;
  const MessageType* type = nullptr;
  std::optional<uint32_t> header;  // If it holds more than the id.
  Value fields;                    // Null without a layout. After a failure, those that precede it.
  Opacity opacity = Opacity::kNoLayout;
  ByteView tail;
  std::vector<FieldSpan> spans;
  Problem problem;  // Unless the outcome is kOk.
  std::vector<Inspection> parts;
  size_t offset = 0;  // Of a part, within its batch.
};

// The spans in wire order, with those of each part in place of its bytes.
std::vector<FieldSpan> FlatSpans(const Inspection& inspection);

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

// Stateless, and safe to share between threads.
class Codec {
 public:
  struct Traits {
    std::string_view name;
    std::vector<std::string_view> roles;
    std::vector<int> versions;  // Those with layouts, ascending.
    int reference_version = 0;
    bool varint_header = false;     // Else it is one byte.
    uint32_t id_mask = UINT32_MAX;  // The bits of the header that are the id.
    bool keeps_tail = false;        // Else bytes after the last field are malformed.
    bool signed_entity_ids = false;
    std::string_view default_sender;    // The role that sends a client a message of unstated ends.
    std::optional<EntityId> no_entity;  // The id that a field holds to say "none".
    // The fields of a spawn that tell people what the entity is, the best first.
    std::span<const std::string_view> title_fields;
  };

  // Each includes the one before. Labels name keys and flags, for people.
  enum class Detail { kFields, kLabels, kSpans };

  explicit Codec(Traits traits) : traits_(std::move(traits)) {}
  virtual ~Codec() = default;

  const Traits& traits() const { return traits_; }
  std::string_view name() const { return traits_.name; }
  bool Knows(int version) const;
  std::string EntityName(EntityId id) const;

  // Null for a version without layouts.
  virtual const Catalog* CatalogFor(Context context) const = 0;

  // One context for each different catalog of the version.
  std::vector<Context> ContextsOf(int version) const;

  // Those of every version, phase and direction, with repeats.
  virtual std::vector<std::string_view> MessageNames() const;

  // Whether the protocol promises that a reader of another version gets every field that it knows.
  virtual bool PromisesTolerance(const MessageType& type, int writer, int reader) const;

  // Takes any bytes. A batch is malformed or non-canonical if a part is, and opaque if all are.
  Message Decode(Context context, ByteView bytes, Arena& arena) const;
  Inspection Inspect(Context context, ByteView bytes, Detail detail = Detail::kFields) const;

  // For a message with a tail: what the next version makes of it, if a peer of that version may
  // have sent it and the tail is then accounted for.
  std::optional<Message> DecodeAsNextVersion(Context context, const Message& message,
                                             Arena& arena) const;

  // Reads a message's header, and no more. Null for an unknown id or version.
  const MessageType* TakeType(Context context, ByteReader& in) const;

  // For a stream without lengths: how long its first message is.
  struct Measure {
    size_t size = 0;  // If it is not complete, how many bytes are worth waiting for.
    bool complete = false;
    bool invalid = false;
  };
  Measure MeasureFirst(Context context, ByteView stream, Arena& arena) const;

  // Both ids of an entity, if this decoded message ties them together.
  virtual std::optional<EntityAlias> AliasIn(const Message& /*message*/) const {
    return std::nullopt;
  }

  // The mark of its type. Override it where the content decides.
  virtual MessageMark MessageMarkOf(const Message& unit) const;

  // What follows from the marks. Of a batch, it is the greatest of its parts.
  LastingEffect LastingEffectOf(const Message& message) const;

  // Appends a message that has a body. Ask `out` whether it failed.
  void Encode(Context context, const Message& message, ByteWriter& out) const;

  // Encodes {"message": NAME, "fields": {...}, "tail": HEX, "header": N}; only the name is
  // required.
  Result<Buffer> EncodeFields(Context context, const Value& content) const;

 private:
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

#include "core/codec/codec.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/text.h"
#include "core/value/field_path.h"
#include "core/value/json.h"
#include "core/value/spelling.h"
#include "core/visitors/inspector.h"
#include "core/visitors/loader.h"
#include "core/wire/layout_of.h"

namespace wiretape {
namespace {

constexpr std::string_view kNestedBatch = "a batch inside a batch";

[[gnu::noinline, gnu::cold]] void RejectSurplus(ByteReader& in) {
  in.Reject(fmt::format("followed by {} too many", Count(in.remaining(), "byte")));
}

// For a loaded protocol, whose layouts start at the header. Its fields may take no bytes, so the
// limit on them follows the size of the message.
[[gnu::noinline]] void StartAgain(Reader& reader, ByteView bytes) {
  reader.in() = ByteReader(bytes);
  reader.LimitValues(MaxLoadedValues(bytes.size()));
}

// Whether the body is what blanking leaves of a message with secrets that could not be decoded.
bool IsBlanked(const MessageType& type, ByteView body) {
  return type.holds_secrets && body.size() > type.bytes_never_blanked &&
         std::ranges::all_of(body.subspan(type.bytes_never_blanked),
                             [](uint8_t byte) { return byte == 0; });
}

// For a message that does not fit its layout: why it is only opaque, or nothing if it is malformed.
// `body` follows its id.
[[gnu::noinline, gnu::cold]] std::optional<Opacity> ExcuseFor(const Reader& reader, Context context,
                                                              const MessageType* type,
                                                              ByteView body) {
  if (type != nullptr && type->has_late_layout && context.is_redacted && body.empty())
    return Opacity::kRedacted;
  if (!reader.on_trust()) return std::nullopt;
  return type != nullptr && IsBlanked(*type, body) ? Opacity::kBlanked : Opacity::kMisfit;
}

std::optional<Opacity> ExcuseIfMalformed(Reader& reader, Context context, const MessageType* type,
                                         ByteView body) {
  if (reader.in().outcome() != Outcome::kMalformed) return std::nullopt;
  return ExcuseFor(reader, context, type, body);
}

LastingEffect EffectOfMark(MessageMark mark) {
  switch (mark) {
    case MessageMark::kNone:
      return LastingEffect::kNone;
    case MessageMark::kHello:
    case MessageMark::kJoin:
      return LastingEffect::kOnLink;
    case MessageMark::kSpawn:
    case MessageMark::kTransfer:
    case MessageMark::kAttach:
    case MessageMark::kRemove:
      return LastingEffect::kOnEntity;
  }
  std::unreachable();
}

// The worst outcome among the batch and its parts. Opaque parts count only if all of them are.
Outcome BatchOutcome(Outcome own, List<Message> parts) {
  bool all_opaque = own == Outcome::kOk && !parts.empty();
  for (const Message& part : parts) {
    if (part.outcome == Outcome::kOpaque) continue;
    own = std::max(own, part.outcome);
    all_opaque = false;
  }
  return all_opaque ? Outcome::kOpaque : own;
}

}  // namespace

bool Codec::Knows(int version) const {
  return std::ranges::binary_search(traits_.versions, version);
}

std::string Codec::EntityName(EntityId id) const {
  return traits_.signed_entity_ids ? std::to_string(static_cast<int64_t>(id)) : std::to_string(id);
}

std::string_view Codec::ServerRole() const {
  if (!traits_.default_sender.empty()) return traits_.default_sender;
  const auto is_server = [](std::string_view role) { return role != kClientRole; };
  const auto first = std::ranges::find_if(traits_.roles, is_server);
  return first != traits_.roles.end() ? *first : std::string_view();
}

std::vector<std::string_view> Codec::MessageNames() const {
  std::vector<std::string_view> names;
  for (const int version : traits_.versions) {
    for (const Context context : ContextsOf(version)) {
      for (const MessageType* type : CatalogFor(context)->types()) names.push_back(type->name);
    }
  }
  return names;
}

std::vector<Context> Codec::ContextsOf(int version) const {
  std::vector<Context> contexts;
  for (int phase = 0; phase <= static_cast<int>(Phase::kConfiguration); ++phase) {
    for (const bool from_client : {false, true}) {
      const Context context{version, from_client, static_cast<Phase>(phase)};
      const auto has_same_catalog = [&](Context other) {
        return CatalogFor(other) == CatalogFor(context);
      };
      if (CatalogFor(context) != nullptr && std::ranges::none_of(contexts, has_same_catalog))
        contexts.push_back(context);
    }
  }
  return contexts;
}

bool Codec::PromisesTolerance(const MessageType& /*type*/, int /*writer*/, int /*reader*/) const {
  return false;
}

[[gnu::always_inline]] inline const MessageType* Codec::ReadType(Context context, ByteReader& in,
                                                                 uint32_t& header) const {
  if (traits_.is_loaded) [[unlikely]] {
    header = ReadLoadedHeader(context, in);
  } else {
    header = traits_.varint_header ? in.ReadVarint<uint32_t>() : in.Read<uint8_t>();
  }
  const Catalog* catalog = CatalogFor(context);
  return catalog != nullptr && !in.failed() ? catalog->Find(IdOf(header)) : nullptr;
}

const MessageType* Codec::TakeType(Context context, ByteReader& in) const {
  uint32_t header = 0;
  return ReadType(context, in, header);
}

[[gnu::always_inline]] inline ByteView Codec::ReadTail(Reader& reader) const {
  reader.Finish();
  ByteReader& in = reader.in();
  const ByteView tail = in.rest();
  if (!tail.empty() && !traits_.keeps_tail) RejectSurplus(in);
  return tail;
}

// It returns one literal, since clearing a Message first would cost more than decoding a small one.
[[gnu::always_inline]] inline Message Codec::DecodeOne(Context context, Reader& reader) const {
  ByteReader& in = reader.in();
  const ByteView bytes = in.rest();
  uint32_t header = 0;
  const MessageType* type = ReadType(context, in, header);
  const bool has_layout = type != nullptr && type->layout != nullptr;
  void* body = has_layout ? type->layout->New(reader.arena()) : nullptr;
  const ByteView after_id = in.rest();
  if (has_layout && traits_.is_loaded) [[unlikely]] {
    StartAgain(reader, bytes);
  }
  if (has_layout && type->is_on_trust) reader.Trust();
  if (has_layout) type->layout->read(reader, body);
  const ByteView tail = has_layout ? ReadTail(reader) : ByteView();
  const std::optional<Opacity> excuse = ExcuseIfMalformed(reader, context, type, after_id);
  return {.bytes = bytes,
          .header = header,
          .type = type,
          .outcome = (has_layout || in.failed()) && !excuse ? in.outcome() : Outcome::kOpaque,
          .body = in.failed() ? nullptr : body,
          .tail = tail,
          .entities = reader.entities(),
          .subject_index = reader.subject_index(),
          .parts = {},
          .same_layout = reader.same_layout(),
          .only_numbers = reader.only_numbers(),
          .on_trust = reader.on_trust(),
          .opacity = excuse.value_or(Opacity::kNoLayout)};
}

Message Codec::Decode(Context context, ByteView bytes, Arena& arena) const {
  Reader reader(context, bytes, arena);
  Message message = DecodeOne(context, reader);
  if (!reader.nested().empty()) DecodeParts(context, reader, message);
  return message;
}

[[gnu::noinline]] void Codec::DecodeParts(Context context, Reader& reader, Message& message) const {
  Arena& arena = reader.arena();
  message.parts = arena.NewList<Message>(reader.nested().size());
  for (size_t i = 0; i < message.parts.size(); ++i) {
    Reader part_reader(context, reader.nested()[i], arena);
    Message& part = message.parts[i];
    part = DecodeOne(context, part_reader);
    if (part.type == message.type) {
      part.outcome = Outcome::kMalformed;
      part.body = nullptr;
    }
  }
  message.outcome = BatchOutcome(message.outcome, message.parts);
}

std::optional<Codec::NewerReading> Codec::DecodeAsNewer(Context context, const Message& message,
                                                        Arena& arena) const {
  const auto try_version = [&](int version) -> std::optional<NewerReading> {
    if (!PromisesTolerance(*message.type, version, context.version)) return std::nullopt;
    const Message newer = Decode(context.At(version), message.bytes, arena);
    if (newer.outcome == Outcome::kMalformed || !newer.tail.empty()) return std::nullopt;
    return NewerReading{context.At(version), newer};
  };
  if (context.version == std::numeric_limits<int>::max()) return std::nullopt;
  // A built-in protocol's peer is at most one version ahead, which may have no layouts.
  if (!traits_.is_loaded) return try_version(context.version + 1);
  for (const int version : traits_.versions) {
    if (version <= context.version) continue;
    arena.Reset();
    std::optional<NewerReading> reading = try_version(version);
    if (reading && reading->message.decoded()) return reading;
  }
  return std::nullopt;
}

MessageMark Codec::MessageMarkOf(const Message& unit) const {
  return unit.type != nullptr ? unit.type->mark : MessageMark::kNone;
}

LastingEffect Codec::LastingEffectOf(const Message& message) const {
  LastingEffect greatest = LastingEffect::kNone;
  for (const Message& unit : message.units()) {
    greatest = std::max(greatest, EffectOfMark(MessageMarkOf(unit)));
  }
  return greatest;
}

Codec::Measure Codec::MeasureFirst(Context context, ByteView stream, Arena& arena) const {
  Reader reader(context, stream, arena);
  ByteReader& in = reader.in();
  uint32_t header = 0;
  const MessageType* type = ReadType(context, in, header);
  const bool known = type != nullptr && type->layout != nullptr;
  if (known && traits_.is_loaded) StartAgain(reader, stream);
  if (known) type->layout->read(reader, type->layout->New(arena));
  if (in.wanted() > 0) return {.size = in.wanted()};
  return {.size = in.offset(), .complete = known && !in.failed(), .invalid = !known || in.failed()};
}

std::string Codec::WhyOpaque(Context context, const MessageType* type, uint32_t header) const {
  if (context.version == 0) return "the version is not known";
  if (!Knows(context.version)) return fmt::format("version {} has no layouts", context.version);
  return fmt::format("{} has no layout in version {}",
                     type != nullptr ? std::string(type->name) : fmt::format("id {}", IdOf(header)),
                     context.version);
}

// For a loaded protocol's message whose type is not known.
Inspection Codec::InspectHeader(Context context, ByteView bytes, uint32_t id, Detail detail) const {
  Inspection inspection{.problem = {.cause = WhyOpaque(context, nullptr, id)}};
  const Layout* header = HeaderLayoutFor(context);
  if (header == nullptr) return inspection;
  Arena arena;
  Reader reader(context, bytes, arena);
  StartAgain(reader, bytes);
  Inspector inspector(context, reader, detail == Detail::kSpans ? &inspection.spans : nullptr);
  header->visit(inspector, header->New(arena));
  if (reader.in().failed()) {
    inspection.outcome = reader.in().outcome();
    inspection.problem = inspector.problem();
  }
  return inspection;
}

Inspection Codec::InspectOne(Context context, ByteView bytes, Detail detail) const {
  Arena arena;
  Reader reader(context, bytes, arena);
  ByteReader& in = reader.in();
  Inspection inspection;
  uint32_t header = 0;
  inspection.type = ReadType(context, in, header);
  if (traits_.is_loaded) {
    if (inspection.type == nullptr) return InspectHeader(context, bytes, header, detail);
    StartAgain(reader, bytes);
  }
  if (in.failed()) {
    const std::optional<Opacity> excuse = ExcuseFor(reader, context, nullptr, {});
    return {.outcome = excuse ? Outcome::kOpaque : Outcome::kMalformed,
            .opacity = excuse.value_or(Opacity::kNoLayout),
            .problem = {.path = "id", .offset = 0, .cause = in.cause()}};
  }

  const bool with_spans = detail == Detail::kSpans;
  if (header != IdOf(header)) inspection.header = header;
  if (with_spans && !traits_.is_loaded) {
    inspection.spans.push_back({.path = SpanPath::Member(nullptr, "id"),
                                .offset = 0,
                                .size = in.offset(),
                                .value = IdOf(header)});
  }
  if (inspection.type == nullptr || inspection.type->layout == nullptr) {
    inspection.problem.cause = WhyOpaque(context, inspection.type, header);
    return inspection;
  }

  Inspector inspector(context, reader, with_spans ? &inspection.spans : nullptr);
  inspector.NoticeProblem();
  const ByteView after_id = in.rest();
  if (inspection.type->is_on_trust) reader.Trust();
  inspection.type->layout->visit(inspector, inspection.type->layout->New(arena));
  inspection.tail = ReadTail(reader);
  inspector.NoticeProblem();
  if (with_spans && !inspection.tail.empty()) {
    inspection.spans.push_back({.path = SpanPath::Member(nullptr, "tail"),
                                .offset = bytes.size() - inspection.tail.size(),
                                .size = inspection.tail.size(),
                                .value = Value::Hex(inspection.tail)});
  }
  inspection.outcome = in.outcome();
  inspection.fields = inspector.TakeFields();
  inspection.problem = inspector.problem();
  const std::optional<Opacity> excuse =
      ExcuseIfMalformed(reader, context, inspection.type, after_id);
  if (!excuse) return inspection;

  inspection.outcome = Outcome::kOpaque;
  inspection.opacity = *excuse;
  if (excuse == Opacity::kBlanked) inspection.problem = {.cause = "its credentials were blanked"};
  if (excuse == Opacity::kRedacted) inspection.problem = {.cause = "redaction left only its id"};
  return inspection;
}

Inspection Codec::Inspect(Context context, ByteView bytes, Detail detail) const {
  Inspection inspection = InspectOne(context, bytes, detail);
  Arena arena;
  const Message message = Decode(context, bytes, arena);
  for (const Message& part : message.parts) {
    Inspection& inner = inspection.parts.emplace_back(InspectOne(context, part.bytes, detail));
    inner.offset = part.bytes.data() - bytes.data();
    if (part.type == message.type) {
      inner.outcome = Outcome::kMalformed;
      inner.problem = {.cause = std::string(kNestedBatch)};
    }
    // The batch takes its problem from the first part that explains its outcome.
    if (inner.outcome == message.outcome && inspection.outcome != message.outcome) {
      inspection.outcome = message.outcome;
      inspection.problem = {
          .path = MemberPath(ItemPath("items", inspection.parts.size() - 1), inner.problem.path),
          .offset = inner.offset + inner.problem.offset,
          .cause = inner.problem.cause};
    }
  }
  return inspection;
}

void Codec::Encode(Context context, const Message& message, ByteWriter& out) const {
  if (traits_.varint_header) {
    out.WriteVarint(message.header);
  } else if (!traits_.is_loaded) {
    out.Write(static_cast<uint8_t>(message.header));
  }
  Writer writer(context, out, message.tail);
  // Describe takes the struct by reference for every job, and the Writer leaves it alone.
  message.type->layout->write(writer, const_cast<void*>(message.body));
  writer.Finish();
}

Result<Buffer> Codec::EncodeFields(Context context, const Value& content) const {
  const Catalog* catalog = CatalogFor(context);
  if (catalog == nullptr) return Fail("cannot encode fields: {}", WhyOpaque(context, nullptr, 0));
  const MessageType* type = catalog->Find(content["message"].text());
  if (type == nullptr || type->layout == nullptr) {
    return Fail("{} {} has no layout for a message called {}", name(), context.version,
                Brief(content["message"]));
  }

  Arena arena;
  const auto encode_nested = [&](const Value& nested) -> Result<Buffer> {
    if (nested["message"].text() == type->name) return Fail("{}", kNestedBatch);
    return EncodeFields(context, nested);
  };
  Loader loader(context, arena, encode_nested);
  if (traits_.is_loaded) loader.FillMissingLists();
  void* body = type->layout->New(arena);
  const Status loaded = loader.Load(content["fields"], [&] { type->layout->visit(loader, body); });
  if (!loaded) return Forward(loaded);

  Message message{.header = type->id, .type = type, .body = body};
  if (const Value& tail = content["tail"]; !tail.is_null()) {
    if (Status read = FromValue(tail, message.tail, arena); !read) return Forward(read, "tail");
  }
  if (const Value& header = content["header"]; !header.is_null()) {
    if (Status read = FromValue(header, message.header, arena); !read)
      return Forward(read, "header");
    if (IdOf(message.header) != type->id) return Fail("header: it is not that of {}", type->name);
  }
  ByteWriter out;
  Encode(context, message, out);
  if (out.failed()) return Fail("fields: {}", out.cause());
  return ToBuffer(out.bytes());
}

}  // namespace wiretape

#include "recorder/redact/redactor.h"

#include "core/base/text.h"
#include "recorder/flows/recorder.h"
#include "recorder/redact/credentials.h"
#include "recorder/redact/scrubber.h"
#include "recorder/redact/unread_bytes.h"

namespace wiretape {
namespace {

// A sender may be a version ahead of its link, and then the tail is fields that must be redacted.
std::optional<Context> ContextOfNewerWriter(const Codec& codec, Context context,
                                            const Message& unit) {
  if (unit.tail.empty()) return std::nullopt;
  Arena arena;
  const std::optional<Codec::NewerReading> newer = codec.DecodeAsNewer(context, unit, arena);
  return newer && newer->message.decoded() ? std::optional(newer->context) : std::nullopt;
}

}  // namespace

Record Redactor::Redact(const Record& record, const Message* message) {
  Record redacted = links_.Apply(record);
  if (record.is_message()) {
    const Record blanked = WithoutCredentials(protocols_, record, blanked_);
    const bool is_decoded = message != nullptr && blanked.payload.data() == message->bytes.data();
    redacted.payload = RedactMessage(blanked, is_decoded ? *message : decoder_.Decode(blanked));
  } else if (HoldsWireBytes(record.kind)) {
    ++opaque_records_;
    if (!keep_opaque_) redacted.payload = {};
  } else {
    // The words of an event may have come from anywhere.
    redacted.payload = {};
  }
  return redacted;
}

void Redactor::RedactLink(Link& link) {
  const Protocol* protocol = protocols_.Of(link);
  const Codec::Traits* traits = protocol != nullptr ? &protocol->codec.traits() : nullptr;
  // The blobs that it lays out are about to be replaced.
  if (protocol != nullptr && protocol->blobs != nullptr) link.schema.reset();
  Endpoint capture_point = Endpoint::Labelled(link.captured_at);
  for (const Endpoint& end : link.ends) {
    if (end.Label() == link.captured_at) capture_point.address = end.address;
  }
  // In a user's protocol any role may be a player's, so only a number is known to be harmless.
  const auto redact = [&](Endpoint& end) {
    RedactEnd(end, traits != nullptr && traits->is_loaded &&
                       (traits->has_named_nodes || !ParseNumber<int64_t>(end.name)));
  };
  for (Endpoint& end : link.ends) redact(end);
  redact(capture_point);
  link.captured_at = capture_point.Label();
  if (!link.key.empty()) link.key = std::to_string(link.id);
}

// The name of a server is an index or an id that messages repeat, so it stays unless it is a
// host's, or the messages have it as text that gets a pseudonym.
void Redactor::RedactEnd(Endpoint& end, bool is_free_text) {
  const bool is_in_messages = is_free_text && end.name != end.address;
  if (LooksLikeHost(end.name) && !is_in_messages) {
    end.name = pseudonyms_.ForAddress(end.name);
  } else if (end.role == kClientRole || end.role.empty() || is_in_messages) {
    end.name = pseudonyms_.ForText(end.name);
  }
  end.address = pseudonyms_.ForAddress(end.address);
}

ByteView Redactor::RedactMessage(const Record& record, const Message& message) {
  if (message.decoded() && message.only_numbers && message.tail.empty()) return record.payload;
  if (!message.decoded()) ++opaque_records_;
  const Protocol* protocol = decoder_.ProtocolOf(record);
  if (protocol == nullptr) return keep_opaque_ ? record.payload : ByteView();

  copy_.assign(record.payload.begin(), record.payload.end());
  const size_t kept = RedactUnit(*protocol, record.context(), message, {record.payload, copy_});
  return ByteView(copy_).first(kept);
}

size_t Redactor::RedactUnit(const Protocol& protocol, Context context, const Message& unit,
                            MessageCopy bytes) {
  const bool is_read_whole = unit.decoded() && unit.tail.empty();
  if (!is_read_whole || !FindPrivateFields(context, unit, fields_))
    return RedactByInspecting(protocol, context, unit, bytes);
  HideContent(protocol, context, unit, bytes);
  return unit.bytes.size();
}

size_t Redactor::RedactByInspecting(const Protocol& protocol, Context context, const Message& unit,
                                    MessageCopy bytes) {
  const Codec& codec = protocol.codec;
  const Context writers_context = ContextOfNewerWriter(codec, context, unit).value_or(context);
  const Inspection inspection = codec.Inspect(writers_context, unit.bytes, Codec::Detail::kSpans);
  FindPrivateFields(unit, inspection, fields_);
  HideContent(protocol, context, unit, bytes);
  if (keep_opaque_) return unit.bytes.size();

  const size_t understood = EraseUnreadBytes(codec, writers_context, unit, inspection, bytes.copy);
  // A message without a layout is as opaque without its filler.
  const bool has_no_layout = unit.outcome == Outcome::kOpaque && inspection.fields.is_null();
  return has_no_layout ? understood : unit.bytes.size();
}

void Redactor::HideContent(const Protocol& protocol, Context context, const Message& unit,
                           MessageCopy bytes) {
  for (const Message& part : unit.parts)
    RedactUnit(protocol, context, part, bytes.Narrowed(part.bytes));
  if (!unit.parts.empty()) return;

  Scrubber scrubber(bytes, pseudonyms_, keep_opaque_);
  const auto own_way = RecorderOf(&protocol).redact;
  for (const PrivateField& field : fields_) {
    if (own_way != nullptr) {
      own_way(unit, field, scrubber);
    } else {
      scrubber.Hide(field);
    }
  }
}

}  // namespace wiretape

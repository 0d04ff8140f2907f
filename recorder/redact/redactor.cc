#include "recorder/redact/redactor.h"

#include "core/base/text.h"
#include "recorder/flows/recorder.h"
#include "recorder/redact/credentials.h"
#include "recorder/redact/scrubber.h"

namespace wiretape {
namespace {

// A sender may be a version ahead of its link, and then the tail is fields that must be redacted.
Context WritersContext(const Codec& codec, const Record& record, const Message& unit) {
  const Context context = record.context();
  if (unit.tail.empty()) return context;
  Arena arena;
  const std::optional<Message> newer = codec.DecodeAsNextVersion(context, unit, arena);
  return newer && newer->decoded() ? context.At(context.version + 1) : context;
}

// A layout on trust that cannot finish a message may have read its text as numbers. So only its id
// is safe to keep, and the entity that it starts with, by which its finding is known.
size_t EndOfIdAndEntity(const Inspection& message) {
  if (message.spans.empty()) return 0;
  const bool starts_with_entity =
      message.spans.size() > 1 && message.spans[1].mark == Mark::kEntity;
  const FieldSpan& last = message.spans[starts_with_entity ? 1 : 0];
  return last.offset + last.size;
}

}  // namespace

Record Redactor::Redact(const Record& record) {
  Record redacted = links_.Apply(record);
  if (record.is_message()) {
    redacted.payload = RedactMessage(WithoutCredentials(protocols_, record, blanked_));
    return redacted;
  }
  // The words of an event may have come from anywhere.
  opaque_records_ += HoldsWireBytes(record.kind) ? 1 : 0;
  if (!HoldsWireBytes(record.kind) || !keep_opaque_) redacted.payload = {};
  return redacted;
}

void Redactor::RedactLink(Link& link) {
  // The name of a server is an index or an id that messages repeat, unless it is a host's.
  const auto redact = [&](Endpoint& end) {
    if (Scrubber::LooksLikeHost(end.name)) {
      end.name = pseudonyms_.ForAddress(end.name);
    } else if (end.role == kClientRole || end.role.empty()) {
      end.name = pseudonyms_.ForText(end.name);
    }
    end.address = pseudonyms_.ForAddress(end.address);
  };
  for (Endpoint& end : link.ends) redact(end);
  Endpoint vantage = Endpoint::Labelled(link.captured_at);
  redact(vantage);
  link.captured_at = vantage.Label();
  if (!link.key.empty()) link.key = std::to_string(link.id);
}

ByteView Redactor::RedactMessage(const Record& record) {
  const Message& message = decoder_.Decode(record);
  if (message.decoded() && message.only_numbers && message.tail.empty()) return record.payload;
  const Codec* codec = decoder_.CodecOf(record);
  opaque_records_ += message.decoded() ? 0 : 1;
  if (codec == nullptr) return keep_opaque_ ? record.payload : ByteView();
  original_ = record.payload;
  copy_.assign(original_.begin(), original_.end());
  return ByteView(copy_).first(RedactUnit(*codec, record, message));
}

size_t Redactor::RedactUnit(const Codec& codec, const Record& record, const Message& unit) {
  const Context context = WritersContext(codec, record, unit);
  const Inspection inspection = codec.Inspect(context, unit.bytes, Codec::Detail::kSpans);
  size_t read = 0;
  for (const FieldSpan& span : inspection.spans) read = std::max(read, span.offset + span.size);
  if (!inspection.tail.empty()) read = unit.bytes.size() - inspection.tail.size();
  if (unit.on_trust && !unit.decoded()) read = EndOfIdAndEntity(inspection);

  if (!unit.parts.empty()) {
    for (const Message& part : unit.parts) RedactUnit(codec, record, part);
  } else {
    Scrubber scrubber(unit.bytes, CopyOf(unit.bytes), pseudonyms_, keep_opaque_);
    if (const auto redact = RecorderOf(protocols_.Find(codec.name())).redact) {
      redact(inspection, scrubber);
    } else {
      for (const FieldSpan& span : inspection.spans) scrubber.Hide(span);
    }
  }
  if (keep_opaque_ || read == unit.bytes.size()) return unit.bytes.size();
  DropUnread(codec, context, unit, read);
  return unit.outcome == Outcome::kOpaque && inspection.fields.is_null() ? read : unit.bytes.size();
}

// Zeros could mend a malformed message, and then ones are written instead.
void Redactor::DropUnread(const Codec& codec, Context context, const Message& unit, size_t read) {
  const std::span<uint8_t> copy = CopyOf(unit.bytes);
  for (const uint8_t filler : {0x00, 0xff}) {
    std::ranges::fill(copy.subspan(read), filler);
    Arena arena;
    const Message filled = codec.Decode(context, copy, arena);
    if (filled.outcome == unit.outcome && filled.opacity == unit.opacity &&
        filled.decoded() == unit.decoded()) {
      return;
    }
  }
}

std::span<uint8_t> Redactor::CopyOf(ByteView bytes) {
  if (bytes.empty()) return {};
  return std::span(copy_).subspan(bytes.data() - original_.data(), bytes.size());
}

}  // namespace wiretape

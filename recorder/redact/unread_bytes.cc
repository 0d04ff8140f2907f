#include "recorder/redact/unread_bytes.h"

#include <algorithm>
#include <vector>

namespace wiretape {
namespace {

// Each place that is tried costs two decodings.
constexpr size_t kMaxPlacesTried = 256;

size_t EndOf(const FieldSpan& span) { return span.offset + span.size; }

size_t EndOfFields(const Message& message, const Inspection& inspection) {
  if (!inspection.tail.empty()) return message.bytes.size() - inspection.tail.size();
  size_t end = 0;
  for (const FieldSpan& span : inspection.spans) end = std::max(end, EndOf(span));
  return end;
}

// The places from which the message may be erased, the safest first.
std::vector<size_t> PlacesToEraseFrom(Context context, const Message& message,
                                      const Inspection& inspection) {
  const std::span<const FieldSpan> spans = inspection.spans;
  if (!message.on_trust || message.decoded() || spans.empty())
    return {EndOfFields(message, inspection)};

  // A layout on trust that cannot finish a message may have read its text as numbers. So only the
  // id is safe to keep, and the entity that follows it, by which the message's finding is known.
  const size_t safe_spans = spans.size() > 1 && spans[1].mark == Mark::kEntity ? 2 : 1;
  std::vector<size_t> places = {EndOf(spans[safe_spans - 1])};
  if (context.is_borrowed || message.type == nullptr || message.type->is_on_trust) return places;

  // This is a checked layout with a part on trust. Filler that came before that part would make the
  // message malformed, so as many fields stay as it takes to get there.
  for (const FieldSpan& span : spans.subspan(safe_spans)) {
    if (places.size() == kMaxPlacesTried) break;
    places.push_back(EndOf(span));
  }
  places.push_back(EndOfFields(message, inspection));
  return places;
}

// Zeros could mend a malformed message, and then ones are written instead. Returns whether either
// keeps the outcome.
bool FillKeepingOutcome(const Codec& codec, Context context, const Message& message, size_t from,
                        std::span<uint8_t> bytes) {
  for (const uint8_t filler : {0x00, 0xff}) {
    std::ranges::fill(bytes.subspan(from), filler);
    Arena arena;
    const Message filled = codec.Decode(context, bytes, arena);
    if (filled.outcome == message.outcome && filled.opacity == message.opacity &&
        filled.decoded() == message.decoded()) {
      return true;
    }
  }
  return false;
}

}  // namespace

size_t EraseUnreadBytes(const Codec& codec, Context context, const Message& message,
                        const Inspection& inspection, std::span<uint8_t> copy) {
  const std::vector<size_t> places = PlacesToEraseFrom(context, message, inspection);
  if (places.front() == copy.size()) return copy.size();

  for (const size_t place : places) {
    Buffer trial = ToBuffer(copy);
    if (!FillKeepingOutcome(codec, context, message, place, trial)) continue;
    std::ranges::copy(trial, copy.begin());
    return place;
  }
  // Privacy comes before the outcome. `wiretape redact` warns if a finding has changed.
  std::ranges::fill(copy.subspan(places.front()), 0xff);
  return places.front();
}

}  // namespace wiretape

#include "recorder/redact/scrubber.h"

namespace wiretape {

void Scrubber::Hide(const FieldSpan& span) {
  // A secret has been blanked already, and must still be known for that.
  if (span.mark == Mark::kPublic || span.mark == Mark::kSecret) return;
  if (span.content_kind == ContentKind::kNumbers) {
    // A count or a flag has no value, and must stay for the rest to be read.
    if (span.mark == Mark::kPersonal && span.value)
      std::ranges::fill(copy_.subspan(span.offset, span.size), 0);
    return;
  }
  if (span.content_kind == ContentKind::kBytes) return Drop(span.content);
  const bool is_nil = span.content_kind == ContentKind::kUuid &&
                      std::ranges::all_of(span.content, [](uint8_t byte) { return byte == 0; });
  if (!is_nil) pseudonyms_.Replace(span.content_kind, Copy(span.content));
}

}  // namespace wiretape

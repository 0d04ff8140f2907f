#include "recorder/redact/scrubber.h"

#include <algorithm>

namespace wiretape {
namespace {

// A UUID or an id of all zeros means "none", and the rules must still see that.
bool NamesNothing(const FieldSpan& span) {
  return (span.content_kind == ContentKind::kUuid || IsEntityMark(span.mark)) &&
         std::ranges::all_of(span.content, [](uint8_t byte) { return byte == 0; });
}

}  // namespace

void Scrubber::Hide(const FieldSpan& span) {
  // A secret has been blanked already, and must still be recognisable as blanked.
  if (span.mark == Mark::kPublic || span.mark == Mark::kSecret) return;

  if (span.content_kind == ContentKind::kNumbers) {
    // A count or a flag has no value, and must stay for the rest to be read.
    const bool is_personal = span.mark == Mark::kPersonal && span.value.has_value();
    if (is_personal) std::ranges::fill(message_.copy.subspan(span.offset, span.size), 0);
  } else if (span.content_kind == ContentKind::kBytes && !IsEntityMark(span.mark)) {
    Drop(span.content);
  } else if (!NamesNothing(span)) {
    pseudonyms_.Replace(span.content_kind, message_.At(span.content));
  }
}

void Scrubber::HideHost(std::string_view name) {
  if (LooksLikeHost(name)) pseudonyms_.Replace(ContentKind::kUtf8, message_.At(AsBytes(name)));
}

void Scrubber::Drop(ByteView bytes) {
  if (!keep_opaque_) std::ranges::fill(message_.At(bytes), 0);
}

void Scrubber::Disguise(ByteView bytes) {
  if (!keep_opaque_) pseudonyms_.Replace(ContentKind::kBytes, message_.At(bytes));
}

}  // namespace wiretape

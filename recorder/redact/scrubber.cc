#include "recorder/redact/scrubber.h"

#include <algorithm>

namespace wiretape {
namespace {

// A UUID or an id of all zeros means "none", and the rules must still see that.
bool NamesNothing(const PrivateField& field) {
  return (field.content_kind == ContentKind::kUuid || IsEntityMark(field.mark)) &&
         std::ranges::all_of(field.bytes, [](uint8_t byte) { return byte == 0; });
}

}  // namespace

void Scrubber::Hide(const PrivateField& field) {
  // A secret has been blanked already, and must still be recognisable as blanked.
  if (field.mark == Mark::kPublic || field.mark == Mark::kSecret) return;

  if (field.content_kind == ContentKind::kNumbers) {
    std::ranges::fill(message_.At(field.bytes), 0);
  } else if (field.content_kind == ContentKind::kBytes && !IsEntityMark(field.mark)) {
    Drop(field.bytes);
  } else if (!NamesNothing(field)) {
    pseudonyms_.Replace(field.content_kind, message_.At(field.bytes));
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

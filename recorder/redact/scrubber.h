// Overwrites the private parts of one message, in a copy of the same length.
#pragma once

#include "core/codec/codec.h"
#include "recorder/redact/pseudonyms.h"

namespace wiretape {

// Views and spans are those of the original, whose credentials must have been blanked.
class Scrubber {
 public:
  Scrubber(ByteView original, std::span<uint8_t> copy, Pseudonyms& pseudonyms, bool keep_opaque)
      : original_(original), copy_(copy), pseudonyms_(pseudonyms), keep_opaque_(keep_opaque) {}

  // What a field gets unless its protocol knows better. Text and UUIDs become pseudonyms, and a
  // blob is dropped, unless the field is marked as public. A number stays, unless it is marked as
  // personal.
  void Hide(const FieldSpan& span);

  // For a server's name, which stays unless it looks like a host's.
  void HideHost(std::string_view name) {
    if (LooksLikeHost(name)) pseudonyms_.Replace(ContentKind::kUtf8, Copy(AsBytes(name)));
  }
  static bool LooksLikeHost(std::string_view name) { return name.find_first_of(".:") != name.npos; }

  // For bytes whose meaning is not known.
  void Drop(ByteView bytes) {
    if (!keep_opaque_) std::ranges::fill(Copy(bytes), 0);
  }

  // The same, where it matters which such bytes are equal.
  void Disguise(ByteView bytes) {
    if (!keep_opaque_) pseudonyms_.Replace(ContentKind::kBytes, Copy(bytes));
  }

  // "epoch" for "entries[3].epoch", and "removes" for "removes[2]".
  static std::string_view NameOf(const FieldSpan& span) {
    const std::string_view last = std::string_view(span.path).substr(span.path.rfind('.') + 1);
    return last.substr(0, last.find('['));
  }

  static bool IsNamed(const FieldSpan& span, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, NameOf(span)) != names.end();
  }

 private:
  std::span<uint8_t> Copy(ByteView bytes) {
    if (bytes.empty()) return {};
    return copy_.subspan(bytes.data() - original_.data(), bytes.size());
  }

  ByteView original_;
  std::span<uint8_t> copy_;
  Pseudonyms& pseudonyms_;
  bool keep_opaque_;
};

}  // namespace wiretape

// Overwrites the private parts of one message, in a copy of the same length.
#pragma once

#include <string_view>

#include "recorder/redact/message_copy.h"
#include "recorder/redact/private_fields.h"
#include "recorder/redact/pseudonyms.h"

namespace wiretape {

// Whether a name could be a host's name or address, and so could say where a machine is.
inline bool LooksLikeHost(std::string_view name) {
  return name.find_first_of(".:") != std::string_view::npos;
}

// Every view and field that it takes is one of the original, whose credentials must have been
// blanked already. With `keep_opaque`, Drop and Disguise leave their bytes alone.
class Scrubber {
 public:
  Scrubber(MessageCopy message, Pseudonyms& pseudonyms, bool keep_opaque)
      : message_(message), pseudonyms_(pseudonyms), keep_opaque_(keep_opaque) {}

  // What a field gets unless its protocol knows better. Text and UUIDs become pseudonyms, and a
  // blob is dropped, unless the field is marked as public. A personal number becomes zero.
  void Hide(const PrivateField& field);

  // For a server's name, which stays unless it looks like a host's.
  void HideHost(std::string_view name);

  // Zeroes bytes whose meaning is not known.
  void Drop(ByteView bytes);

  // Gives such bytes a pseudonym instead, where a rule needs to know which of them are equal.
  void Disguise(ByteView bytes);

 private:
  MessageCopy message_;
  Pseudonyms& pseudonyms_;
  bool keep_opaque_;
};

}  // namespace wiretape

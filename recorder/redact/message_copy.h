// A copy of a message, which redaction overwrites while it reads the original.
#pragma once

#include <span>

#include "core/base/bytes.h"

namespace wiretape {

// A view of both. They have the same length, so a field lies at the same offset in each.
struct MessageCopy {
  ByteView original;
  std::span<uint8_t> copy;

  // The bytes of the copy that stand for `part`, which is empty or lies within the original.
  std::span<uint8_t> At(ByteView part) const {
    if (part.empty()) return {};
    return copy.subspan(part.data() - original.data(), part.size());
  }

  // The same pair, for one message of a batch.
  MessageCopy Narrowed(ByteView part) const { return {part, At(part)}; }
};

}  // namespace wiretape

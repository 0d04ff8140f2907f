// Messages made from their layouts.
#pragma once

#include "core/base/random.h"
#include "core/codec.h"

namespace wiretape {

enum class Variation {
  kRandom,
  kBoundary,        // The ends of each type's range.
  kQuantitiesOnly,  // Only what no implementation has a reason to refuse.
};

// A canonical message of the type, made from `model` if that is not empty. Nothing if none was
// found.
std::optional<Buffer> Generate(const Codec& codec, Context context, const MessageType& type,
                               Variation variation, Random& random, ByteView model = {});

}  // namespace wiretape

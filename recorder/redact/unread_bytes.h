// Erasing the part of a message that its layout does not account for.
#pragma once

#include <cstddef>
#include <span>

#include "core/codec/codec.h"

namespace wiretape {

// Overwrites the end of `copy`, a copy of the message's bytes, from where they stop being
// understood. It chooses that place and the filler so that the copy decodes with the same outcome,
// wherever that can be done. `inspection` is the message's, with its spans.
//
// Returns the offset from which it overwrote, which is the size if all was understood.
size_t EraseUnreadBytes(const Codec& codec, Context context, const Message& message,
                        const Inspection& inspection, std::span<uint8_t> copy);

}  // namespace wiretape

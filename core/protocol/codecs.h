// The protocols that wiretape knows.
#pragma once

#include <span>
#include <string_view>

#include "core/codec/codec.h"

namespace wiretape {

std::span<const Codec* const> AllCodecs();

// Null for an unknown name.
const Codec* FindCodec(std::string_view protocol);

// The same, with an error that lists the names.
Result<const Codec*> CodecNamed(std::string_view protocol);

}  // namespace wiretape

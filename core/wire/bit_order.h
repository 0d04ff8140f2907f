// How a bit stream fills its bytes.
#pragma once

#include <cstdint>

namespace wiretape {

// With kLowFirst, a number's lowest bit comes first and takes a byte's lowest free bit. With
// kHighFirst, both are the highest.
enum class BitOrder : uint8_t { kNoStream, kLowFirst, kHighFirst };

}  // namespace wiretape

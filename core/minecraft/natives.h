// The types that Minecraft's schemas take from C++.
#pragma once

#include <span>

#include "core/schema/native.h"

namespace wiretape::minecraft {

// A block's position in one word. Its value is an int64_t.
extern const schema::Native kPositionXyz;
extern const schema::Native kPositionXzy;

// Its value is the bytes, as a std::string_view.
extern const schema::Native kPackedVelocity;

// Those, Java's NBT with and without a name at its root, and Beta's two kinds of text.
std::span<const schema::Native* const> JavaAndBetaNatives();

}  // namespace wiretape::minecraft

// Checks a Minecraft codec against vectors that other projects' libraries made. A vector is an
// object with "name", "protocol" (the version), "message", "hex", "fields" and perhaps "dir".
#pragma once

#include <span>

#include "core/codec/codec.h"
#include "core/value/value.h"

namespace wiretape::minecraft {

// The vector's version, and its direction: from the client if "dir" is "c2s".
Context ContextOfVector(const Value& vector);

// Requires each vector of one of `versions` to survive the round trip, and to have the fields that
// the library gave it. Those are in the spelling of node-minecraft-protocol, which this translates.
// A vector may be opaque only if its version has no message of that name.
void ExpectLibraryVectors(const Codec& codec, std::span<const int> versions,
                          std::span<const Value> vectors);

}  // namespace wiretape::minecraft

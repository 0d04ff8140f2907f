// Schemas that are mostly valid, so that a fuzzer gets past the parser and into the engine.
#pragma once

#include <string>

#include "core/base/bytes.h"

namespace wiretape::fuzz {

// Each byte makes one choice, so a small change to them gives a similar schema.
std::string GenerateSchema(ByteView choices);

}  // namespace wiretape::fuzz

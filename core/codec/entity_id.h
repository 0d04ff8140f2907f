// Entity ids as people type them.
#pragma once

#include <string_view>

#include "core/base/result.h"
#include "core/wire/describe.h"

namespace wiretape {

// Takes decimal, signed or not, or hex after "0x".
Result<EntityId> ParseEntity(std::string_view text);

}  // namespace wiretape

// The values of Codec::Traits that the three editions share.
#pragma once

#include <array>
#include <string_view>

#include "core/wire/describe.h"

namespace wiretape::minecraft {

constexpr std::string_view kServerRole = "server";

// As a vehicle or a target, -1 means none.
constexpr auto kNoEntity = static_cast<EntityId>(-1);

inline constexpr auto kTitleFields =
    std::to_array<std::string_view>({"name", "username", "actor_type", "type"});

}  // namespace wiretape::minecraft

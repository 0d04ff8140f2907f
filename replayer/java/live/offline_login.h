// What both ends of a login in offline mode need.
#pragma once

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/hash.h"

namespace wiretape::java {

// The `next_state` of a handshake.
constexpr int kAsksForStatus = 1;
constexpr int kAsksToLogIn = 2;

// A UUID that is always the same for a name. No peer in offline mode checks it.
inline std::string UuidFor(std::string_view name) {
  const uint64_t high = Hash(AsBytes(name));
  return fmt::format("{:016x}{:016x}", high, Hash(AsBytes(name), high));
}

}  // namespace wiretape::java

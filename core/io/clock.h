// The clocks, for what talks to a live program or records one. Nothing else may depend on them.
#pragma once

#include <chrono>
#include <cstdint>

namespace wiretape {

// Nanoseconds since 1970, for the times of records. It may step back.
inline int64_t WallClockNs() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Nanoseconds that never step back, for intervals.
inline int64_t SteadyClockNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace wiretape

// The clocks and the pace of a live recording.
#pragma once

#include <chrono>

#include "core/record/record.h"

namespace wiretape {

// Traffic must be on the disk within a second. At worst it waits for two polls (the proxy's and the
// spool's), for its link to be named, and for a flush, so their sum must stay below that.
constexpr std::chrono::milliseconds kPollInterval(20);
constexpr int64_t kLiveNamingPatience = 500 * kMillisecond;
constexpr int64_t kFlushInterval = 250 * kMillisecond;

// Nanoseconds since 1970, for the times of records. It may step back.
inline int64_t WallClockNs() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Nanoseconds that never step back, for intervals.
inline int64_t SteadyClockNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace wiretape

// The clocks and the pace of a live recording.
#pragma once

#include <chrono>

#include "core/record/record.h"

namespace wiretape {

// Traffic waits for the sum of these at most, with a poll at each of two hand-overs, before it is
// on the disk. That must stay under a second.
constexpr std::chrono::milliseconds kPollInterval(20);
constexpr int64_t kLiveNamingPatience = 500 * kMillisecond;
constexpr int64_t kFlushInterval = 250 * kMillisecond;

// For the times of records.
inline int64_t WallClockNs() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// For intervals.
inline int64_t SteadyClockNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace wiretape

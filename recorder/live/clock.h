// The pace of a live recording.
#pragma once

#include <chrono>

#include "core/io/clock.h"
#include "core/record/record.h"

namespace wiretape {

// Traffic must be on the disk within a second. At worst it waits for two polls (the proxy's and the
// spool's), for its link to be named, and for a flush, so their sum must stay below that.
constexpr std::chrono::milliseconds kPollInterval(20);
constexpr int64_t kLiveNamingPatience = 500 * kMillisecond;
constexpr int64_t kFlushInterval = 250 * kMillisecond;

}  // namespace wiretape

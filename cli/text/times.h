// Times, as people read and type them.
#pragma once

#include <cstdint>
#include <string>

#include "core/base/result.h"

namespace wiretape::cli {

// "2026-03-01T12:00:00.250000Z" for a wall-clock time; otherwise seconds, "0.250000".
std::string FormatTime(int64_t time_ns);

// Takes both of those forms, with any number of decimals.
Result<int64_t> ParseTime(std::string_view text);

}  // namespace wiretape::cli

// The details of the records that stand for missing parts of a rotated recording.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace wiretape {

// For the kMidConnection that stands for the parts before this one.
inline std::string DescribeStartAtPart(uint32_t part) {
  return fmt::format("this is a recording from its part {} on", part);
}

// For the kDamage that stands for these parts, both included.
inline std::string DescribeMissingParts(uint32_t first, uint32_t last) {
  if (first == last) return fmt::format("part {} of the recording is missing", first);
  return fmt::format("parts {} to {} of the recording are missing", first, last);
}

}  // namespace wiretape

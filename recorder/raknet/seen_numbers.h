// Which values of one of RakNet's 24-bit counters have been seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace wiretape::raknet {

// How far one 24-bit counter is ahead of another; negative if behind.
constexpr int32_t Ahead(int64_t a, int64_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a - b) << 8) >> 8;
}

// The numbers are kept unwrapped, as runs. Beyond kMaxRuns, the oldest hole counts as seen.
class SeenNumbers {
 public:
  static constexpr size_t kMaxRuns = 4096;

  // From the start, the counter begins at 0. Otherwise it begins at the lowest number seen.
  explicit SeenNumbers(bool from_start);

  // Of the numbers that a counter's value may mean, the nearest to the highest so far.
  int64_t Unwrapped(uint32_t value) const;

  // Returns false if the number had been seen.
  bool Add(int64_t number);

  // The first number from this one on that has not been seen, since the counter began.
  int64_t NextMissing(int64_t number) const;

  bool has_begun() const { return !runs_.empty(); }
  size_t holes() const { return has_begun() ? runs_.size() - 1 : 0; }
  int64_t highest() const { return runs_.rbegin()->second - 1; }  // It must have begun.

  // Makes the numbers in all holes count as seen.
  void FillHoles();

 private:
  std::map<int64_t, int64_t> runs_;  // From the first of each to one past its last.
};

}  // namespace wiretape::raknet

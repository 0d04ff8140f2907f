// Makes each mutation in each way of recording, and counts what `check` makes of it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/mutate/mutations.h"
#include "tools/mutate/ways_of_recording.h"

namespace wiretape::mutate {

// One kind of mutation.
struct TrafficRow {
  using Counts = std::array<int, 3>;  // By Caught.

  std::string_view name;
  Caught promised;
  std::array<Counts, kWayNames.size()> by_way{};
};

// Each seed from 1 on picks a mesh, and the place of each change in the middle of its recordings.
// After restarts, that is a message about an entity whose creator has restarted.
std::vector<TrafficRow> MutateMeshes(uint64_t seeds);

// The same for a session of each edition. A row has the counts of all three.
std::vector<TrafficRow> MutateSessions(uint64_t seeds);

// A Markdown table, without the ways in which no change had a place.
std::string TrafficTable(std::span<const TrafficRow> rows);

}  // namespace wiretape::mutate

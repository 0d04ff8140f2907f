// Healthy traffic, as each way of recording shows it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/record/record.h"

namespace wiretape::mutate {

enum class Way : uint8_t {
  kWhole,
  kLate,
  kWithGaps,
  kAtServer,
  kAtGateway,
  kMerged,
  kAfterRestarts
};

constexpr auto kWayNames = std::to_array<std::string_view>(
    {"Whole", "Late", "With gaps", "At a server", "At a gateway", "Merged", "After restarts"});

// A simulated mesh. The server is a worker, and the merge is of every server's capture.
std::vector<OwnedRecord> RecordMesh(uint64_t seed, Way way);

// A session of corpora/, which must be in the working directory. The merge is of both ends'
// captures, and a restart has the clients play it all again. Empty for kAtGateway.
std::vector<OwnedRecord> RecordSession(std::string_view edition, uint64_t seed, Way way);

}  // namespace wiretape::mutate

// Simulated traffic of a Nebula mesh: workers, gateways and clients on a network that delays, and
// that drops where the real transport would. It shares no logic with the rules or the reference
// states, and so can test both.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/nebula/protocol.h"
#include "core/record/record_source.h"

namespace wiretape::nebula {

// A mistake that one node makes on purpose, so that a rule has something to find.
enum class Bug : uint8_t {
  kNone,
  kEpochRegression,
  kSplitBrain,
  kDoubleTransfer,
  kKeepsPublishing,
  kTransferMismatch,
  kWrongReceiver,
  kLeakClaims,
  kTruncatedMessage,
  kStaleRelay,
  kLeakAudience,
  kLeakOwnerState,
};

// One row of the table in docs/nebula.md.
struct BugInfo {
  Bug bug;
  std::string_view name;       // As --bug takes it.
  std::string_view rule;       // The one that should catch it.
  int since = kOldestVersion;  // Earlier versions lack what it gets wrong.
};

// Every bug but kNone.
std::span<const BugInfo> AllBugs();

// How the traffic is recorded. It never changes what happens, apart from when a bug strikes.
struct Vantage {
  std::string node;  // Only this node's links, in its order. Empty for every message as it arrives.
  int64_t clock_offset_ns = 0;  // Added to the time of each record.
  int64_t start_ns = 0;         // The recording begins this long after the simulation.
  uint32_t gap_every = 0;       // Loses about one message in this many. 0 for none.
};

// It needs at least one worker and one gateway. It ends with the duration or the records, whichever
// runs out first.
struct SimulationOptions {
  uint64_t seed = 1;
  // Of the servers. From 26 on, every third client is one version behind, if gateways accept that.
  int version = kReferenceVersion;
  int workers = 3;
  int gateways = 2;
  int clients = 6;
  int entities = 60;
  int64_t duration_ns = 20 * kSecond;
  uint64_t most_records = UINT64_MAX;
  // It strikes once, at its first chance after half the duration or the records, and not in the
  // first quarter of a late recording.
  Bug bug = Bug::kNone;
  int culprit = 1;  // The worker that has the bug, if it is a worker's. All but the first restart.
  Vantage vantage;
};

// The same options always give the same records, in constant memory. It fails if the vantage or the
// culprit is no node of the mesh, or if the version is unknown or cannot have the bug. The source
// ends with an error if the bug had no chance to strike.
Result<std::unique_ptr<RecordSource>> Simulate(SimulationOptions options);

}  // namespace wiretape::nebula

// Simulated traffic of a Nebula mesh: workers, gateways and clients on a network that delays, and
// that drops where the real transport would. It shares no logic with the rules or the reference
// states, and so can test both.
#pragma once

#include <memory>
#include <span>

#include "core/record/record_source.h"

namespace wiretape::nebula {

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

struct BugInfo {
  Bug bug;
  std::string_view name;
  std::string_view rule;  // The one that should catch it.
};

std::span<const BugInfo> AllBugs();

// How the traffic is recorded. It never changes what happens.
struct Vantage {
  std::string node;  // Only this node's links, in its order. Empty for every message as it arrives.
  int64_t clock_offset_ns = 0;
  int64_t start_ns = 0;
  uint32_t gap_every = 0;  // Loses about one message in this many. 0 for none.
};

struct SimulationOptions {
  uint64_t seed = 1;
  int workers = 3;
  int gateways = 2;
  int clients = 6;
  int entities = 60;
  int64_t duration_ns = 20 * kSecond;
  uint64_t most_records = UINT64_MAX;
  Bug bug =
      Bug::kNone;  // InjectsBug once, at its first chance after half the duration or the records.
  Vantage vantage;
};

// The same options always give the same records, in constant memory.
Result<std::unique_ptr<RecordSource>> Simulate(SimulationOptions options);

}  // namespace wiretape::nebula

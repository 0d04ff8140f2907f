// Replays records into a testee and the reference together.
#pragma once

#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "replayer/testee/testee.h"

namespace wiretape {

struct Divergence {
  OwnedRecord record;
  std::string node;
  std::string path;  // Of the field; empty if the testee gave no answer.
  std::optional<Value> expected;
  std::optional<Value> actual;
  std::string message;  // All of that in words. Safe to print.
};

struct LockStepResult {
  uint64_t compared = 0;  // Messages that reached a node in the testee's scope.
  std::optional<Divergence> divergence;
};

// Compares a node's state after everything that it sends or receives, and stops at the first
// difference. Nodes outside the testee's scope are replayed by the reference alone.
Result<LockStepResult> ReplayInLockStep(const ProtocolList& protocols, RecordSource& source,
                                        Testee& testee);

}  // namespace wiretape

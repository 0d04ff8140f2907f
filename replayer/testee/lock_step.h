// Replays records into a testee and the reference together.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"
#include "replayer/testee/testee.h"

namespace wiretape {

// The first place where a testee's state is not the reference's.
struct Divergence {
  OwnedRecord record;  // The one after which they differ.
  std::string node;
  std::string path;               // Of the field; empty if the testee gave no answer.
  std::optional<Value> expected;  // Each is nothing if that side lacks the field.
  std::optional<Value> actual;
  std::string message;  // All of that in words. Safe to print.
};

// A replay without a divergence shows nothing unless something was compared.
struct LockStepResult {
  uint64_t compared = 0;  // Messages that reached a node in the testee's scope.
  std::optional<Divergence> divergence;
};

// Compares a node's state after everything that it sends or receives, and stops at the first
// difference. Nodes outside the testee's scope are replayed by the reference alone. A testee that
// crashes or refuses diverges too. It is an error if the source cannot be read, or if the two
// differ after the reference has reached one of its limits, since the testee may then be right.
Result<LockStepResult> ReplayInLockStep(const ProtocolList& protocols, RecordSource& source,
                                        Testee& testee);

}  // namespace wiretape

// Replays records into a testee and the reference together.
#pragma once

#include <cstdint>
#include <vector>

#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"
#include "replayer/testee/step_judge.h"
#include "replayer/testee/testee.h"

namespace wiretape {

struct LockStepOptions {
  double tolerance = 0;      // How far off a computed number may be, such as a position.
  bool keeps_going = false;  // Else the replay ends at the first divergence.
};

// A replay without a divergence shows nothing unless something was compared.
struct LockStepResult {
  uint64_t compared = 0;                // Messages that reached a node in the testee's scope.
  std::vector<Divergence> divergences;  // In order of record.
  bool has_more = false;                // There were more than StepJudge::kMaxDivergences.
};

// Compares a node's state after everything that it sends or receives. Nodes outside the testee's
// scope are replayed by the reference alone. A testee that crashes or refuses diverges too.
//
// A testee that can report named entities is asked only for those that a step concerns, and for its
// whole state now and then. That can notice a divergence late, so the input is then replayed once
// more, asking for the entities that went wrong after every step.
//
// It is an error if the source cannot be read, or if the two differ after the reference has reached
// one of its limits, since the testee may then be right.
Result<LockStepResult> ReplayInLockStep(const ProtocolList& protocols, Reopen reopen,
                                        Testee& testee, LockStepOptions options = {});

}  // namespace wiretape

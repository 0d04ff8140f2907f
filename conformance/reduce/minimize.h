// Shrinks a failing trace to the few records that still fail in the same way.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "conformance/check/findings.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"
#include "replayer/testee/lock_step.h"

namespace wiretape {

// Takes out runs of records, then single ones, for as long as `still_fails` holds. In the result no
// one record can go. The order is kept, and `still_fails` must hold for the records as given.
std::vector<OwnedRecord> Shrink(std::vector<OwnedRecord> records,
                                FunctionRef<bool(std::span<const OwnedRecord>)> still_fails);

// A finding, and the records that are enough to raise it. They keep their numbers.
struct Minimized {
  Finding finding;  // As the whole input has it.
  std::vector<OwnedRecord> records;
};

// Follows the rule's first finding, or its first for `entity`. Nothing if there is none. It reads
// the input several times, and fails if the finding needs more records than it can hold in memory.
Result<std::optional<Minimized>> Minimize(const ProtocolList& protocols, Reopen reopen,
                                          const Rule& rule, std::optional<EntityId> entity);

// The few records on which the testee still diverges at that node and field. It fails if the
// divergence does not come back, as with a testee that is not deterministic.
Result<std::vector<OwnedRecord>> MinimizeDivergence(const ProtocolList& protocols, Reopen reopen,
                                                    Testee& testee, const Divergence& divergence,
                                                    double tolerance = 0);

}  // namespace wiretape

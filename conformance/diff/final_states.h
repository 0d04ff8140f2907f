// What each entity ends as, in a form that is compared as a recording is.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "conformance/diff/splitter.h"
#include "core/protocol/protocol_list.h"
#include "core/record/record_source.h"

namespace wiretape::diff {

struct FinalStates {
  // A link for each node, and a message for each entity that it holds, in order of appearance. The
  // message is the entity's report as JSON, and has the number of the last record that named it.
  std::vector<OwnedRecord> records;

  // What the states never saw, if they may be wrong for it. `records` then starts with a gap.
  std::vector<std::string> not_applied;
};

// Replays the whole source into the reference states. The closes after the last message are left
// out, so that it does not matter whether a recording stopped just before its links did, or just
// after.
Result<FinalStates> ReplayToEnd(const ProtocolList& protocols, RecordSource& source);

// For those records. Both arguments must outlive it.
std::unique_ptr<Splitter> MakeStateSplitter(const ProtocolList& protocols, FieldTree& tree,
                                            bool has_tolerance);

}  // namespace wiretape::diff

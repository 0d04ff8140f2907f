// One entity's story: each record that concerns it, and what its receiver did.
#pragma once

#include "replayer/replayer.h"

namespace wiretape::cli {

// The steps that one record adds. Each has record, time_ns, from, to, message, node, epoch, effect
// and reason.
std::vector<Value> StorySteps(EntityId entity, const Record& record, const Message* message,
                              std::span<const NodeDecision> decisions);

// One line, safe to print. It names the entity if the step has been given an "entity".
std::string StoryLine(const Record& record, const Value& step);

}  // namespace wiretape::cli

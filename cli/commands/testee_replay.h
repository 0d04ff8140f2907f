// `replay --testee`: what came of a replay in lock step.
#pragma once

#include "cli/flags/lock_step_flags.h"
#include "cli/flags/traffic_flags.h"

namespace wiretape::cli {

// Runs it, and prints the divergences.
Result<Exit> ReplayIntoTestee(const ProtocolList& protocols, TrafficFlags& traffic,
                              LockStepFlags& lock_step, bool json);

}  // namespace wiretape::cli

// What a Java client holds. docs/minecraft.md says what each packet does.
#pragma once

#include <memory>

#include "replayer/minecraft/client_state.h"
#include "replayer/minecraft/state_model.h"

namespace wiretape::java {

std::unique_ptr<minecraft::ClientState> MakeClientState();

inline constexpr StateModel kStateModel = minecraft::kStateModelOf<MakeClientState>;

}  // namespace wiretape::java

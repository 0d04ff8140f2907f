// What a Java client holds. docs/minecraft.md says what each packet does.
#pragma once

#include <memory>

#include "replayer/minecraft/client_state.h"

namespace wiretape::java {

std::unique_ptr<minecraft::ClientState> MakeClientState();

}  // namespace wiretape::java

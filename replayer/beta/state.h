// What a Beta client holds. docs/minecraft.md says what each packet does.
#pragma once

#include <memory>

#include "replayer/minecraft/client_state.h"

namespace wiretape::beta {

std::unique_ptr<minecraft::ClientState> MakeClientState();

}  // namespace wiretape::beta

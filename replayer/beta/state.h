// What a Beta client holds. docs/minecraft.md says what each packet does.
#pragma once

#include <memory>

#include "replayer/minecraft/client_state.h"
#include "replayer/minecraft/state_model.h"

namespace wiretape::beta {

// A client that holds nothing yet. It must be given packets of this edition only.
std::unique_ptr<minecraft::ClientState> MakeClientState(const minecraft::WorldOptions& options);

// The part that the list of protocols points to.
inline constexpr StateModel kStateModel = minecraft::kStateModelOf<MakeClientState>;

}  // namespace wiretape::beta

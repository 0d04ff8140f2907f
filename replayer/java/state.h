// What a Java client holds. docs/minecraft.md says what each packet does.
#pragma once

#include <memory>

#include "core/codec/message.h"
#include "replayer/minecraft/client_state.h"
#include "replayer/minecraft/state_model.h"

namespace wiretape::java {

// A client that holds nothing yet. It must be given packets of this edition only.
std::unique_ptr<minecraft::ClientState> MakeClientState(const minecraft::WorldOptions& options);

// What the name of a spawn packet says of the entity that it spawns.
minecraft::Category CategoryOf(const Message& spawn);

// The part that the list of protocols points to.
inline constexpr StateModel kStateModel = minecraft::kStateModelOf<MakeClientState>;

}  // namespace wiretape::java

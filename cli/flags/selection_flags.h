// The flags that pick records.
#pragma once

#include "cli/program/command.h"
#include "core/protocol/selection.h"

namespace wiretape::cli {

// --records, --time, --link and --entity.
void DeclareSelection(Flags& flags, Selection& selection);
void DeclareMessageFilter(const ProtocolList& protocols, Flags& flags, Selection& selection);

Flag& DeclareEntity(Flags& flags, std::string help, std::optional<EntityId>& entity);

}  // namespace wiretape::cli

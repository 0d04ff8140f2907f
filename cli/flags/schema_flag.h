// --schema, which every command has that deals with a protocol.
#pragma once

#include <memory>
#include <string>

#include "cli/program/command.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::cli {

// The command, with a flag that adds schemas to `protocols` before any other flag is looked at.
// That must be the list that the command was made with.
std::unique_ptr<Command> WithSchemaFlag(ProtocolList& protocols, std::unique_ptr<Command> command);

// The flags that were given, each behind a space, as the user would type them again.
std::string SchemaFlagsOf(const ProtocolList& protocols);

}  // namespace wiretape::cli

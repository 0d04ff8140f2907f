// The subcommands of the wiretape program. Each is in a file of its name.
#pragma once

#include <memory>
#include <vector>

#include "cli/program/command.h"

namespace wiretape::cli {

// In the order in which `wiretape --help` lists them. Each can be run once. Their --schema adds to
// the list.
std::vector<std::unique_ptr<Command>> AllCommands(ProtocolList& protocols);

std::unique_ptr<Command> ImportCommand(const ProtocolList& protocols);
std::unique_ptr<Command> RecordCommand(const ProtocolList& protocols);
std::unique_ptr<Command> InfoCommand(const ProtocolList& protocols);
std::unique_ptr<Command> DumpCommand(const ProtocolList& protocols);
std::unique_ptr<Command> ReplayCommand(const ProtocolList& protocols);
std::unique_ptr<Command> CheckCommand(const ProtocolList& protocols);
std::unique_ptr<Command> ProbeCommand(const ProtocolList& protocols);
std::unique_ptr<Command> DiffCommand(const ProtocolList& protocols);
std::unique_ptr<Command> CompatCommand(const ProtocolList& protocols);
std::unique_ptr<Command> ReportCommand(const ProtocolList& protocols);
std::unique_ptr<Command> TesteeCommand(const ProtocolList& protocols);
std::unique_ptr<Command> MergeCommand(const ProtocolList& protocols);
std::unique_ptr<Command> SliceCommand(const ProtocolList& protocols);
std::unique_ptr<Command> MinimizeCommand(const ProtocolList& protocols);
std::unique_ptr<Command> RedactCommand(const ProtocolList& protocols);
std::unique_ptr<Command> RecoverCommand(const ProtocolList& protocols);
std::unique_ptr<Command> SimulateCommand(const ProtocolList& protocols);
std::unique_ptr<Command> RulesCommand(const ProtocolList& protocols);
std::unique_ptr<Command> MessagesCommand(const ProtocolList& protocols);

}  // namespace wiretape::cli

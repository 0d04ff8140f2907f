// Each command is in a file of its name.
#pragma once

#include "cli/program/command.h"

namespace wiretape {
class Implementation;
}

namespace wiretape::cli {

std::unique_ptr<Command> ImportCommand();
std::unique_ptr<Command> RecordCommand();
std::unique_ptr<Command> InfoCommand();
std::unique_ptr<Command> DumpCommand();
std::unique_ptr<Command> ReplayCommand();
std::unique_ptr<Command> CheckCommand();
std::unique_ptr<Command> ReportCommand();
std::unique_ptr<Command> CertifyCommand();
std::unique_ptr<Command> TesteeCommand();
std::unique_ptr<Command> MergeCommand();
std::unique_ptr<Command> SliceCommand();
std::unique_ptr<Command> MinimizeCommand();
std::unique_ptr<Command> RedactCommand();
std::unique_ptr<Command> RecoverCommand();
std::unique_ptr<Command> SimulateCommand();
std::unique_ptr<Command> RulesCommand();
std::unique_ptr<Command> MessagesCommand();

// certify, for an implementation that is linked into the program.
using ImplementationFactory = std::unique_ptr<Implementation> (*)();
std::unique_ptr<Command> CertifyLinkedCommand(ImplementationFactory linked);

}  // namespace wiretape::cli

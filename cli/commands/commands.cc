#include "cli/commands/commands.h"

#include "cli/commands/certify.h"

namespace wiretape::cli {

std::vector<std::unique_ptr<Command>> AllCommands(const ProtocolList& protocols) {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {ImportCommand, RecordCommand, InfoCommand, DumpCommand, ReplayCommand,
                          CheckCommand, ProbeCommand, DiffCommand, ReportCommand, CertifyCommand,
                          TesteeCommand, MergeCommand, SliceCommand, MinimizeCommand, RedactCommand,
                          RecoverCommand, SimulateCommand, RulesCommand, MessagesCommand}) {
    commands.push_back(make(protocols));
  }
  return commands;
}

}  // namespace wiretape::cli

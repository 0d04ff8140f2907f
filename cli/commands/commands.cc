#include "cli/commands/commands.h"

#include "cli/commands/certify.h"
#include "cli/flags/schema_flag.h"

namespace wiretape::cli {

std::vector<std::unique_ptr<Command>> AllCommands(ProtocolList& protocols) {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {ImportCommand,  RecordCommand,  InfoCommand,     DumpCommand,   ReplayCommand,
        CheckCommand,   ProbeCommand,   DiffCommand,     CompatCommand, ReportCommand,
        CertifyCommand, TesteeCommand,  MergeCommand,    SliceCommand,  MinimizeCommand,
        RedactCommand,  RecoverCommand, SimulateCommand, RulesCommand,  MessagesCommand}) {
    // These speak only built-in protocols, or take their schemas in another way.
    const bool takes_schemas = make != ProbeCommand && make != SimulateCommand &&
                               make != CompatCommand && make != RecoverCommand;
    commands.push_back(takes_schemas ? WithSchemaFlag(protocols, make(protocols))
                                     : make(protocols));
  }
  return commands;
}

}  // namespace wiretape::cli

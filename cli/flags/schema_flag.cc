#include "cli/flags/schema_flag.h"

#include <utility>

#include "core/loaded/schema_file.h"

namespace wiretape::cli {
namespace {

class CommandWithSchemas : public Command {
 public:
  CommandWithSchemas(ProtocolList& protocols, std::unique_ptr<Command> command)
      : Command(protocols), growing_list_(protocols), command_(std::move(command)) {}

 private:
  Help Declare(Flags& flags) override {
    const auto add = [this](const std::string& path) {
      return loaded::AddSchemaFile(growing_list_, path);
    };
    flags.Parsed("--schema", "FILE", "A .wire file that defines a protocol of your own", add)
        .repeatable = true;
    return command_->Declare(flags);
  }

  Result<Exit> Run() override { return command_->Run(); }

  ProtocolList& growing_list_;
  std::unique_ptr<Command> command_;
};

}  // namespace

std::unique_ptr<Command> WithSchemaFlag(ProtocolList& protocols, std::unique_ptr<Command> command) {
  return std::make_unique<CommandWithSchemas>(protocols, std::move(command));
}

std::string SchemaFlagsOf(const ProtocolList& protocols) {
  std::string flags;
  for (const std::string& path : protocols.schema_paths()) flags += " --schema " + ShellPath(path);
  return flags;
}

}  // namespace wiretape::cli

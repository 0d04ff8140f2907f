// The only file that includes CLI11, which is slow to compile.

#include <CLI/CLI.hpp>
#include <fcntl.h>
#include <unistd.h>

#include "cli/program/command.h"
#include "cli/program/console.h"
#include "core/base/text.h"
#include "core/base/version.h"

namespace wiretape::cli {
namespace {

constexpr std::string_view kFooter =
    "An input is a trace, a capture, a ReplayMod recording or JSON Lines; - is standard input.\n"
    "Exit: 0 done or passed, 1 a rule was broken, 2 the job could not be done,\n"
    "      3 no error found, but part of the input was lost or nothing could be checked.";

struct DeclaredCommand {
  Command* command;
  Flags flags;
  CLI::App* app = nullptr;
  std::vector<CLI::Option*> options;
};

CLI::Option* AddOption(CLI::App& app, const Flag& flag) {
  if (flag.value_name.empty())
    return app.add_flag(flag.names)->description(flag.help)->disable_flag_override();
  CLI::Option* option = app.add_option(flag.names)
                            ->description(flag.help)
                            ->type_name(flag.value_name)
                            ->required(flag.required);
  if (!flag.repeatable) return option;
  // A repeatable option takes one value each time, so that it does not swallow the inputs after it.
  if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
  return option->take_all();
}

Result<Exit> Run(const DeclaredCommand& declared) {
  for (size_t i = 0; i < declared.options.size(); ++i) {
    for (const std::string& value : declared.options[i]->results()) {
      if (Status set = declared.flags.all()[i].set(value); !set)
        return Forward(set, declared.options[i]->get_name());
    }
  }
  return declared.command->Run();
}

// Otherwise the first files opened would take their numbers. Each is opened the wrong way round, so
// that using it still fails.
void FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

Exit RunCommandLine(int argc, char** argv, const std::vector<std::unique_ptr<Command>>& commands) {
  FillClosedStreams();
  CLI::App app("Records, replays and checks the protocols that replicate game entities.",
               "wiretape");
  app.set_version_flag("--version", fmt::format("wiretape {}", kVersion));
  app.footer(std::string(kFooter));
  app.require_subcommand(0, 1);

  std::vector<DeclaredCommand> all;
  for (const auto& command : commands) {
    DeclaredCommand& declared = all.emplace_back(DeclaredCommand{command.get()});
    const Command::Help help = command->Declare(declared.flags);
    declared.app = app.add_subcommand(std::string(help.name), std::string(help.summary));
    declared.app->footer(fmt::format("Example:\n  {}", help.example));
    for (const Flag& flag : declared.flags.all())
      declared.options.push_back(AddOption(*declared.app, flag));
  }

  Result<Exit> exit = Fail("name a command; `wiretape --help` lists them");
  try {
    app.parse(argc, argv);
    for (const DeclaredCommand& declared : all) {
      if (declared.app->parsed()) exit = Run(declared);
    }
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    Print(text.str());
    exit = Exit::kDone;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    exit = Fail("{}; see `wiretape {}--help`", Printable(error.what()),
                chosen.empty() ? "" : chosen[0]->get_name() + " ");
  } catch (const std::bad_alloc&) {
    exit = Fail("out of memory");
  }

  if (const Status flushed = FlushOutput(); !flushed) exit = Forward(flushed);
  if (!exit && !OutputWasClosed()) Warn(exit.error().message);
  return exit.value_or(Exit::kUnable);
}

}  // namespace wiretape::cli

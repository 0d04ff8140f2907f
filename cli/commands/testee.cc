#include "replayer/testee/testee.h"

#include "cli/commands/commands.h"
#include "cli/program/console.h"
#include "core/io/line_reader.h"
#include "core/value/json.h"
#include "replayer/testee/scope.h"

namespace wiretape::cli {
namespace {

class ServeTestee : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Text("--protocol", "NAME", "Claim only this protocol", protocol_);
    flags.Number("--protocol-version", "Claim only this version", version_, 1, INT32_MAX);
    flags.Switch("--every-message", "Claim all Minecraft packets, not only those about entities",
                 every_message_);
    return {"testee", "Serve the built-in implementation on standard input and output",
            "wiretape certify --testee 'wiretape testee'"};
  }

  Result<Exit> Run() override {
    const auto testee = InProcessTestee(protocols_, BuiltInImplementation(protocols_));
    if (!testee) return Forward(testee);
    Scope scope = (*testee)->scope();
    for (Capability& capability : scope.capabilities)
      std::erase_if(capability.versions,
                    [&](int version) { return version_ != 0 && version != version_; });
    for (Capability& capability : scope.capabilities) {
      if (every_message_) capability.messages = {std::string(kEveryMessage)};
    }
    std::erase_if(scope.capabilities, [&](const Capability& capability) {
      return capability.versions.empty() ||
             (!protocol_.empty() && capability.protocol != protocol_);
    });
    if (scope.capabilities.empty()) return Fail("no protocol has that name and version");
    PrintJson(GreetingOf(scope));
    if (Status flushed = FlushOutput(); !flushed) return Forward(flushed);

    Result<Input> input = Input::Open("-");
    if (!input) return Forward(input);
    for (LineReader lines(std::move(*input));;) {
      const Result<std::optional<std::string_view>> line = lines.Next();
      if (!line) return Forward(line);
      if (!*line) return Exit::kDone;
      const Result<Value> request = ParseJson(**line);
      if (!request) return Forward(request, lines.place());
      Value reply = std::move((*testee)->Ask({&*request, 1}).replies.front());
      reply.Add("id", (*request)["id"]);
      PrintJson(reply);
      if (Status flushed = FlushOutput(); !flushed) return Forward(flushed);
    }
  }

  std::string protocol_;
  int version_ = 0;
  bool every_message_ = false;
};

}  // namespace

std::unique_ptr<Command> TesteeCommand(const ProtocolList& protocols) {
  return std::make_unique<ServeTestee>(protocols);
}

}  // namespace wiretape::cli

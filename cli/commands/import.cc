#include "cli/commands/commands.h"
#include "cli/flags/trace_output.h"
#include "cli/flags/traffic_flags.h"
#include "recorder/redact/credentials.h"

namespace wiretape::cli {
namespace {

class Import : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    traffic_.DeclareCapturedAt(flags);
    output_.Declare(flags);
    flags.Switch("--keep-secrets", "Do not blank credentials", keep_secrets_);
    return {"import", "Convert captures or JSON Lines to a trace",
            "wiretape import worker1.pcap --captured-at worker:1 -o worker1.wtape"};
  }

  Result<Exit> Run() override {
    auto opened = traffic_.Open();
    if (!opened) return Forward(opened);

    std::unique_ptr<RecordSource> source = std::move(*opened);
    if (!keep_secrets_) source = BlankCredentials(protocols_, std::move(source));
    if (Status saved = output_.Save(traffic_.files(), *source); !saved) return Forward(saved);
    return traffic_.exit();
  }

  TrafficFlags traffic_{protocols_};
  TraceOutput output_{protocols_, &traffic_.threads()};
  bool keep_secrets_ = false;
};

}  // namespace

std::unique_ptr<Command> ImportCommand(const ProtocolList& protocols) {
  return std::make_unique<Import>(protocols);
}

}  // namespace wiretape::cli

#include "cli/commands/commands.h"
#include "cli/flags/traffic_flags.h"
#include "cli/flags/verdict_flags.h"

namespace wiretape::cli {
namespace {

class CheckTraffic : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    traffic_.DeclareCapturedAt(flags);
    verdict_.Declare(flags);
    return {"check", "Run the rules on each input, and give a verdict",
            "wiretape check worker1.pcap --deny warnings --junit report.xml"};
  }

  Result<Exit> Run() override {
    if (Status prepared = verdict_.Prepare(); !prepared) return Forward(prepared);
    for (const std::vector<std::string>& one : traffic_.Groups()) {
      const auto traffic = traffic_.Open(one);
      if (!traffic) return Forward(traffic);
      Result<CheckResult> result = verdict_.Check(**traffic);
      if (!result) return Forward(result);
      verdict_.Add({(*traffic)->name(), traffic_.CommandFor("dump", one), std::move(*result)});
    }
    return verdict_.Conclude(traffic_.files());
  }

  TrafficFlags traffic_{protocols_};
  VerdictFlags verdict_{protocols_};
};

}  // namespace

std::unique_ptr<Command> CheckCommand(const ProtocolList& protocols) {
  return std::make_unique<CheckTraffic>(protocols);
}

}  // namespace wiretape::cli

#include "cli/commands/commands.h"
#include "cli/flags/side_by_side.h"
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
    const std::vector<std::vector<std::string>> inputs = traffic_.Groups();
    SideBySide side_by_side(protocols_, traffic_, verdict_, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      std::optional<Result<CheckResult>> ready = side_by_side.Take(i);
      Result<CheckResult> result = ready ? std::move(*ready) : CheckNow(inputs[i]);
      if (!result) return Forward(result);
      verdict_.Add({NameOf(inputs[i]), traffic_.CommandFor("dump", inputs[i]), std::move(*result)});
    }
    return verdict_.Conclude(traffic_.files());
  }

  Result<CheckResult> CheckNow(std::span<const std::string> input) {
    const auto traffic = traffic_.Open(input);
    if (!traffic) return Forward(traffic);
    return verdict_.Check(**traffic, traffic_.threads().workers());
  }

  TrafficFlags traffic_{protocols_};
  VerdictFlags verdict_{protocols_};
};

}  // namespace

std::unique_ptr<Command> CheckCommand(const ProtocolList& protocols) {
  return std::make_unique<CheckTraffic>(protocols);
}

}  // namespace wiretape::cli

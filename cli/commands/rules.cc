#include "cli/commands/commands.h"
#include "cli/program/console.h"
#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"
#include "core/protocol/protocol_list.h"

namespace wiretape::cli {
namespace {

class ListRules : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    flags.Switch("--json", "Print one JSON object", json_);
    return {"rules", "List the rules that check runs", "wiretape rules"};
  }

  Result<Exit> Run() override {
    Value rules = Value::Array();
    for (const Rule* rule : AllRules(protocols_)) {
      std::vector<std::string_view> protocols;
      for (const Protocol& protocol : protocols_) {
        if (std::ranges::count(RulesOf(protocol), rule) > 0) protocols.push_back(protocol.name());
      }
      rules.Push(Value::Object({{"rule", rule->name},
                                {"severity", Name(rule->severity)},
                                {"protocols", Value::ArrayOf(protocols)},
                                {"summary", rule->summary}}));
      if (!json_)
        Print(fmt::format("{} ({}; {})\n  {}\n", rule->name, Name(rule->severity), Join(protocols),
                          rule->summary));
    }
    if (json_) PrintJson(Value::Object({{"rules", rules}}));
    return Exit::kDone;
  }

  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> RulesCommand(const ProtocolList& protocols) {
  return std::make_unique<ListRules>(protocols);
}

}  // namespace wiretape::cli

#include "conformance/reduce/minimize.h"

#include "cli/commands/commands.h"
#include "cli/flags/lock_step_flags.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/trace_output.h"
#include "cli/flags/traffic_flags.h"
#include "conformance/check/checker.h"
#include "conformance/check/rule_catalog.h"

namespace wiretape::cli {
namespace {

class MinimizeInput : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    traffic_.DeclareCapturedAt(flags);
    flags.Text("--rule", "NAME", "The rule that must stay broken", rule_);
    lock_step_.Declare(flags);
    DeclareEntity(protocols_, flags,
                  "The entity that must go on breaking it (default: the first that does)", entity_);
    player_.Declare(flags, "The same for any entity of this player");
    kind_.Declare(flags, "The same for any entity of this kind");
    output_.Declare(flags);
    return {"minimize", "Shrink a failing trace to the few records that still fail",
            "wiretape minimize incident.wtape --rule epoch/split-brain -o split-brain.jsonl"};
  }

  Result<Exit> Run() override {
    if (lock_step_.has_testee() == !rule_.empty()) return Fail("give either --rule or --testee");
    if (lock_step_.has_testee()) return ShrinkDivergence();
    if (lock_step_.first_seed()) return Fail("--faults and --seeds need --testee");
    if (Status refused = lock_step_.RefuseWithoutTestee(); !refused) return Forward(refused);
    const Result<const Rule*> rule = RuleNamed(protocols_, rule_);
    if (!rule) return Forward(rule, "--rule");
    if (Status ready = Prepare(traffic_, output_); !ready) return Forward(ready);
    const Result<std::optional<Minimized>> minimized = MinimizeForTheChosen(**rule);
    if (!minimized) return Forward(minimized);
    if (!*minimized) {
      return Fail("the input does not break {}{}", rule_, ForWhom());
    }

    const Finding& finding = (*minimized)->finding;
    VectorSource records((*minimized)->records);
    if (Status written = output_.WriteAll(records); !written) return Forward(written);
    const Status finished = output_.Finish(
        Value::Object(
            {{"rule", rule_}, {"entity", finding.entity ? Value(finding.entity_name) : Value()}}),
        fmt::format("they break {} {}", rule_, finding.entity_name));
    if (!finished) return Forward(finished);
    return Exit::kDone;
  }

  std::string_view ForWhom() const {
    if (entity_) return " for that entity";
    if (player_.is_given()) return " for that player";
    return kind_.is_given() ? " for that kind" : "";
  }

  Result<std::optional<Minimized>> MinimizeForTheChosen(const Rule& rule) {
    const auto reopen = [&] { return traffic_.OpenPass(traffic_.paths); };
    if (!player_.is_given() && !kind_.is_given())
      return Minimize(protocols_, reopen, rule, entity_);
    Result<std::vector<EntityId>> entities = EntitiesOf(player_, kind_, traffic_);
    if (!entities) return Forward(entities);
    if (entity_) entities->insert(entities->begin(), *entity_);

    // There may be thousands, so one reading shows which of them break the rule.
    const auto source = reopen();
    if (!source) return Forward(source);
    const Result<CheckResult> result =
        Check(protocols_, **source, {}, traffic_.threads().workers());
    if (!result) return Forward(result);
    const std::set<FindingKey>& keys = result->findings.keys();
    for (const EntityId entity : *entities) {
      if (keys.size() < Findings::kMaxKeys && !keys.contains({rule.name, entity})) continue;
      Result<std::optional<Minimized>> minimized = Minimize(protocols_, reopen, rule, entity);
      if (!minimized || *minimized) return minimized;
    }
    return std::nullopt;
  }

  Result<Exit> ShrinkDivergence() {
    if (player_.is_given()) return Fail("--player needs --rule");
    if (kind_.is_given()) return Fail("--kind needs --rule");
    if (Status opened = output_.Open(traffic_.files()); !opened) return Forward(opened);
    const Result<LockStepFlags::Found> found = lock_step_.Search(traffic_);
    if (!found) return Forward(found);
    if (found->result.divergences.empty()) return Fail("the testee does not diverge on this input");
    const Divergence& divergence = found->result.divergences.front();
    const auto records = MinimizeDivergence(
        protocols_, [&] { return LockStepFlags::Open(traffic_, found->seed); }, lock_step_.testee(),
        divergence, lock_step_.options().tolerance);
    if (!records) return Forward(records);
    VectorSource source(*records);
    if (Status written = output_.WriteAll(source); !written) return Forward(written);
    const Status finished =
        output_.Finish(Value::Object({{"node", divergence.node}, {"field", divergence.path}}),
                       "they make the testee diverge, with no --faults");
    if (!finished) return Forward(finished);
    return Exit::kDone;
  }

  TrafficFlags traffic_{protocols_};
  LockStepFlags lock_step_{protocols_};
  std::string rule_;
  std::optional<EntityId> entity_;
  PlayerFlag player_{protocols_};
  KindFlag kind_{protocols_};
  TraceOutput output_{protocols_, &traffic_.threads()};
};

}  // namespace

std::unique_ptr<Command> MinimizeCommand(const ProtocolList& protocols) {
  return std::make_unique<MinimizeInput>(protocols);
}

}  // namespace wiretape::cli

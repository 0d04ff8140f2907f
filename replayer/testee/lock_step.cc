#include "replayer/testee/lock_step.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/codec/entity_id.h"
#include "replayer/replayer.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

// The whole states are compared after so many steps, or after as many as they last held entities.
constexpr size_t kLeastStepsBetweenWholeStates = 4096;

// How many of the entities that went wrong are followed through every step of a second replay.
constexpr size_t kMostWatched = 20;

// What a replay must look at closely, since an earlier one went wrong there.
struct Suspects {
  std::map<std::string, std::set<EntityId>> entities;  // By node.

  // The first record without a reply, when the testee crashed or hung. Replies that it had buffered
  // were lost, so the fault may lie in any step of that batch.
  std::optional<uint64_t> unanswered_record;
};

bool IsInScope(const Scope& scope, const Link& link, const Endpoint& node) {
  return std::ranges::any_of(scope.capabilities, [&](const Capability& capability) {
    return capability.protocol == link.protocol &&
           Has(capability.versions, link.layout_version()) && Has(capability.roles, node.role);
  });
}

// A node that both the reference and the testee keep.
struct PairedNode {
  std::string label;
  const Protocol& protocol;
  std::unique_ptr<AuthorityState> reference;
  std::vector<Value> unsent;  // The reset waits here for the first step.
  std::shared_ptr<const OwnedRecord> last_record;
};

// What the reference has just been given, and what it made of that.
struct NodeEvent {
  std::string_view op;
  const Endpoint& peer;
  const Exchange* exchange = nullptr;  // Null for the end of a link.
  std::span<const Decision> decisions;
};

// One replay of the input.
class LockStepPass {
 public:
  LockStepPass(const ProtocolList& protocols, Testee& testee, LockStepOptions options,
               Suspects suspects)
      : protocols_(protocols),
        testee_(testee),
        options_(options),
        suspects_(std::move(suspects)),
        judge_(testee, options.tolerance) {}

  // The divergences are in the order in which they were noticed.
  Result<LockStepResult> Run(Reopen reopen);

  // Gives the testee what the reference has just had, and has the two compared.
  void Step(const std::shared_ptr<PairedNode>& node, const NodeEvent& event);

 private:
  bool is_over() {
    if (judge_.has_lost_testee() || judge_.has_more()) return true;
    return !options_.keeps_going && !judge_.divergences().empty();
  }

  std::unique_ptr<AuthorityState> MakeState(const Protocol& protocol, const Endpoint& end);
  ReplayStep BeginStep(PairedNode& node) const;
  void AskForWholeState(const PairedNode& node, ReplayStep& step);
  void AskForNamedEntities(const PairedNode& node, const NodeEvent& event, ReplayStep& step) const;
  void CompareWholeStates();

  const ProtocolList& protocols_;
  Testee& testee_;
  LockStepOptions options_;
  Suspects suspects_;
  size_t single_steps_ = 0;
  StepJudge judge_;
  const Record* record_ = nullptr;  // The one that is being applied.
  uint64_t compared_ = 0;

  // Since the whole states were last compared.
  std::map<std::string, std::shared_ptr<PairedNode>> nodes_that_stepped_;
  size_t steps_ = 0;
  size_t entities_then_ = 0;
};

// Stands in for a node's reference state, and tells the pass of all that happens to it.
class PairedState : public AuthorityState {
 public:
  PairedState(std::shared_ptr<PairedNode> node, LockStepPass& pass)
      : node_(std::move(node)), pass_(pass) {}

  void Receive(const Exchange& exchange, Decisions& decisions) override {
    const size_t before = decisions.size();
    node_->reference->Receive(exchange, decisions);
    pass_.Step(node_, {"receive", exchange.peer, &exchange, std::span(decisions).subspan(before)});
  }

  void Send(const Exchange& exchange) override {
    node_->reference->Send(exchange);
    pass_.Step(node_, {"send", exchange.peer, &exchange});
  }

  void Disconnect(const Endpoint& peer, Decisions& decisions) override {
    const size_t before = decisions.size();
    node_->reference->Disconnect(peer, decisions);
    pass_.Step(node_, {"disconnect", peer, nullptr, std::span(decisions).subspan(before)});
  }

  Value ReportSome(EntityFilter keeps) const override {
    return node_->reference->ReportSome(keeps);
  }
  Value ReportEntity(EntityId id) const override { return node_->reference->ReportEntity(id); }

 private:
  std::shared_ptr<PairedNode> node_;
  LockStepPass& pass_;
};

Result<LockStepResult> LockStepPass::Run(Reopen reopen) {
  const Result<std::unique_ptr<RecordSource>> source = reopen();
  if (!source) return Forward(source);
  Replayer replayer(protocols_, [this](const Protocol& protocol, const Endpoint& end) {
    return MakeState(protocol, end);
  });
  while (!is_over()) {
    const Result<const Record*> next = (*source)->Next();
    if (!next) return Forward(next);
    record_ = *next;
    if (record_ == nullptr) break;
    replayer.Apply(*record_);
  }
  // After a divergence too, since another may have come before it and gone unnoticed.
  CompareWholeStates();
  judge_.Flush();
  return LockStepResult{compared_, std::move(judge_.divergences()), judge_.has_more()};
}

std::unique_ptr<AuthorityState> LockStepPass::MakeState(const Protocol& protocol,
                                                        const Endpoint& end) {
  const Link& link = *record_->link;
  std::unique_ptr<AuthorityState> reference = MakeReferenceState(protocol, end);
  if (!IsInScope(testee_.scope(), link, end) || !HasTestableState(protocol, end.role))
    return reference;

  // The reset is about to wipe out what an earlier node of this name held.
  if (nodes_that_stepped_.contains(end.Label())) CompareWholeStates();
  auto node = std::make_shared<PairedNode>(PairedNode{end.Label(), protocol, std::move(reference)});
  node->unsent.push_back(Value::Object({{"op", "reset"},
                                        {"node", node->label},
                                        {"protocol", link.protocol},
                                        {"version", link.layout_version()}}));
  return std::make_unique<PairedState>(std::move(node), *this);
}

void LockStepPass::Step(const std::shared_ptr<PairedNode>& node, const NodeEvent& event) {
  const bool goes_alone = suspects_.unanswered_record &&
                          record_->number >= *suspects_.unanswered_record &&
                          single_steps_ <= StepJudge::kStepsInFlight;
  if (goes_alone) {
    ++single_steps_;
    nodes_that_stepped_.erase(node->label);
    CompareWholeStates();
    judge_.Flush();
  }

  const bool receives = event.op == "receive";
  if (receives) ++compared_;
  node->last_record = std::make_shared<OwnedRecord>(*record_);
  ReplayStep step = BeginStep(*node);
  Value& request = step.requests.emplace_back(
      Value::Object({{"op", event.op}, {"node", node->label}, {"peer", event.peer.Label()}}));
  if (event.exchange != nullptr) {
    request.Add("hex", Value::Hex(event.exchange->message.bytes));
    request.Add("time_ns", Value::Wide(event.exchange->time_ns));
  }
  if (receives && node->protocol.states->compares_drops &&
      !event.exchange->message.entities.empty()) {
    step.dropped = DroppedAll(event.decisions);
  }

  if (goes_alone || !testee_.scope().reports_named_entities) {
    AskForWholeState(*node, step);
    judge_.Add(std::move(step));
    if (goes_alone) judge_.Flush();
    return;
  }
  AskForNamedEntities(*node, event, step);
  judge_.Add(std::move(step));
  nodes_that_stepped_[node->label] = node;
  ++steps_;
  if (steps_ >= std::max(kLeastStepsBetweenWholeStates, entities_then_)) CompareWholeStates();
}

ReplayStep LockStepPass::BeginStep(PairedNode& node) const {
  return {.record = node.last_record,
          .compared = compared_,
          .node = node.label,
          .requests = std::exchange(node.unsent, {}),
          .entity_keys = node.protocol.states->entity_keys,
          .is_at_limit = node.reference->HasDroppedAtLimit()};
}

void LockStepPass::AskForWholeState(const PairedNode& node, ReplayStep& step) {
  step.requests.push_back(Value::Object({{"op", "state"}, {"node", node.label}}));
  step.state = node.reference->Report();
  entities_then_ += step.state["entities"].size();
}

void LockStepPass::AskForNamedEntities(const PairedNode& node, const NodeEvent& event,
                                       ReplayStep& step) const {
  const auto suspected = suspects_.entities.find(node.label);
  std::set<EntityId> ids;
  if (suspected != suspects_.entities.end()) ids = suspected->second;
  for (const Decision& decision : event.decisions) {
    if (decision.entity) ids.insert(*decision.entity);
  }
  if (event.exchange != nullptr) {
    for (const Message& unit : event.exchange->message.units())
      ids.insert(unit.entities.begin(), unit.entities.end());
  }

  step.state = Value::Object();
  Value& entities = step.state.Add("entities", Value::Array());
  std::vector<std::string>& names = step.only_entities.emplace();
  for (const EntityId id : ids) {
    names.push_back(node.protocol.codec.EntityName(id));
    Value entity = node.reference->ReportEntity(id);
    if (!entity.is_null()) entities.Push(std::move(entity));
  }
  step.requests.back().Add("entities", Value::ArrayOf(names));
  std::ranges::sort(names);
}

void LockStepPass::CompareWholeStates() {
  steps_ = 0;
  entities_then_ = 0;
  for (const auto& [label, node] : std::exchange(nodes_that_stepped_, {})) {
    ReplayStep step = BeginStep(*node);
    AskForWholeState(*node, step);
    judge_.Add(std::move(step));
  }
}

std::map<std::string, std::set<EntityId>> EntitiesIn(std::span<const Divergence> divergences) {
  std::map<std::string, std::set<EntityId>> by_node;
  size_t count = 0;
  for (const Divergence& divergence : divergences) {
    if (divergence.entity.empty() || count == kMostWatched) continue;
    const bool is_new = by_node[divergence.node].insert(EntityIdNamed(divergence.entity)).second;
    if (is_new) ++count;
  }
  return by_node;
}

std::optional<uint64_t> UnansweredRecordIn(std::span<const Divergence> divergences) {
  const auto lost = std::ranges::find_if(divergences, &Divergence::has_lost_testee);
  if (lost == divergences.end()) return std::nullopt;
  return lost->record.view().number;
}

}  // namespace

Result<LockStepResult> ReplayInLockStep(const ProtocolList& protocols, Reopen reopen,
                                        Testee& testee, LockStepOptions options) {
  Result<LockStepResult> result = LockStepPass(protocols, testee, options, {}).Run(reopen);
  if (!result || result->divergences.empty()) return result;

  Suspects suspects;
  const auto replay_again = [&] {
    Result<LockStepResult> again = LockStepPass(protocols, testee, options, suspects).Run(reopen);
    // A testee that is not deterministic may get it right the second time.
    if (!again || !again->divergences.empty()) result = std::move(again);
  };
  suspects.unanswered_record = UnansweredRecordIn(result->divergences);
  if (suspects.unanswered_record) replay_again();
  if (!result) return result;
  if (testee.scope().reports_named_entities) suspects.entities = EntitiesIn(result->divergences);
  if (!suspects.entities.empty()) replay_again();
  if (!result) return result;

  std::vector<Divergence>& divergences = result->divergences;
  std::ranges::stable_sort(divergences, {},
                           [](const Divergence& each) { return each.record.view().number; });
  if (!options.keeps_going) {
    divergences.erase(divergences.begin() + 1, divergences.end());
    result->compared = divergences.front().compared;
    result->has_more = false;
  }
  if (const Divergence& first = divergences.front(); first.is_at_limit) {
    return Fail(
        "record {}: the reference state of {} has reached one of wiretape's limits, so the testee "
        "cannot be judged",
        first.record.view().number, Printable(first.node));
  }
  std::erase_if(divergences, [](const Divergence& each) { return each.is_at_limit; });
  return result;
}

}  // namespace wiretape

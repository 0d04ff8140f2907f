#include "replayer/testee/lock_step.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/text.h"
#include "core/value/json.h"
#include "replayer/replayer.h"
#include "replayer/testee/compare.h"
#include "replayer/testee/scope.h"

namespace wiretape {
namespace {

// What the states of all nodes share during one replay.
struct Session {
  Testee& testee;
  const Record* record = nullptr;  // The one that is being applied.
  LockStepResult result;
  bool diverged_at_limit = false;
};

bool IsInScope(const Scope& scope, const Link& link, const Endpoint& node) {
  return std::ranges::any_of(scope.capabilities, [&](const Capability& capability) {
    return capability.protocol == link.protocol &&
           Has(capability.versions, link.layout_version()) && Has(capability.roles, node.role);
  });
}

// The reference state, with the testee's beside it.
class PairedState : public AuthorityState {
 public:
  PairedState(std::unique_ptr<AuthorityState> reference, const StateModel& model, const Link& link,
              std::string node, Session& session)
      : reference_(std::move(reference)), model_(model), node_(std::move(node)), session_(session) {
    unsent_.push_back(Value::Object({{"op", "reset"},
                                     {"node", node_},
                                     {"protocol", link.protocol},
                                     {"version", link.layout_version()}}));
  }

  void Receive(const Exchange& exchange, Decisions& decisions) override {
    const size_t before = decisions.size();
    reference_->Receive(exchange, decisions);
    std::optional<bool> dropped;
    if (model_.compares_drops && !exchange.message.entities.empty()) {
      dropped = DroppedAll(std::span(decisions).subspan(before));
    }
    Step("receive", exchange.peer, &exchange, dropped);
    ++session_.result.compared;
  }

  void Send(const Exchange& exchange) override {
    reference_->Send(exchange);
    Step("send", exchange.peer, &exchange, std::nullopt);
  }

  void Disconnect(const Endpoint& peer, Decisions& decisions) override {
    reference_->Disconnect(peer, decisions);
    Step("disconnect", peer, nullptr, std::nullopt);
  }

  Value ReportSome(EntityFilter keeps) const override { return reference_->ReportSome(keeps); }

 private:
  // Gives the testee what the reference has just had, and compares the two. If there is a
  // `dropped`, the testee's reply must agree with it.
  void Step(std::string_view op, const Endpoint& peer, const Exchange* exchange,
            std::optional<bool> dropped) {
    if (session_.result.divergence) return;
    Value& request =
        unsent_.emplace_back(Value::Object({{"op", op}, {"node", node_}, {"peer", peer.Label()}}));
    if (exchange != nullptr) {
      request.Add("hex", Value::Hex(exchange->message.bytes));
      request.Add("time_ns", Value::Wide(exchange->time_ns));
    }
    unsent_.push_back(Value::Object({{"op", "state"}, {"node", node_}}));
    const Testee::Answers answers = session_.testee.Ask(unsent_);
    unsent_.clear();
    Judge(answers, dropped);
  }

  // The last two replies are to the step and to the request for the state.
  void Judge(const Testee::Answers& answers, std::optional<bool> dropped) {
    if (!answers.trouble.empty()) {
      Diverge({}, answers.trouble);
      return;
    }
    for (const Value& reply : answers.replies) {
      if (reply["error"].is_null()) continue;
      Diverge({}, "it refused: " + Brief(reply["error"]));
      return;
    }
    std::optional<Difference> difference =
        CompareStates(Report(), answers.replies.back()["state"], model_.entity_keys);
    const Value& said = answers.replies[answers.replies.size() - 2]["dropped"];
    if (!difference && dropped && said != Value(*dropped)) difference = {"dropped", *dropped, said};
    if (!difference) return;
    session_.diverged_at_limit = reference_->HasDroppedAtLimit();
    Diverge(*difference, Printable(difference->ToString()));
  }

  void Diverge(const Difference& difference, std::string message) {
    session_.result.divergence = Divergence{.record = OwnedRecord(*session_.record),
                                            .node = node_,
                                            .path = difference.path,
                                            .expected = difference.expected,
                                            .actual = difference.actual,
                                            .message = std::move(message)};
  }

  std::unique_ptr<AuthorityState> reference_;
  const StateModel& model_;
  std::string node_;
  Session& session_;
  std::vector<Value> unsent_;  // The reset waits here for the first step.
};

}  // namespace

Result<LockStepResult> ReplayInLockStep(const ProtocolList& protocols, RecordSource& source,
                                        Testee& testee) {
  Session session{testee};
  Replayer replayer(
      protocols,
      [&](const Protocol& protocol, const Endpoint& node) -> std::unique_ptr<AuthorityState> {
        const Link& link = *session.record->link;
        std::unique_ptr<AuthorityState> reference = MakeReferenceState(protocol, node);
        const bool in_scope = IsInScope(testee.scope(), link, node);
        if (!in_scope || !HasTestableState(protocol, node.role)) return reference;
        return std::make_unique<PairedState>(std::move(reference), *protocol.states, link,
                                             node.Label(), session);
      });
  while (!session.result.divergence) {
    const Result<const Record*> next = source.Next();
    if (!next) return Forward(next);
    session.record = *next;
    if (session.record == nullptr) break;
    replayer.Apply(**next);
  }
  if (session.diverged_at_limit) {
    return Fail(
        "record {}: the reference state of {} has reached one of wiretape's limits, so the testee "
        "cannot be judged",
        session.record->number, Printable(session.result.divergence->node));
  }
  return std::move(session.result);
}

}  // namespace wiretape

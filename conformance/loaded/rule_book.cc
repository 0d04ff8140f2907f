#include "conformance/loaded/rule_book.h"

#include <algorithm>

#include "conformance/check/deferred_checks.h"
#include "conformance/check/shared_rules.h"
#include "conformance/loaded/holders.h"
#include "conformance/loaded/link_histories.h"
#include "conformance/loaded/nodes.h"
#include "core/base/text.h"

namespace wiretape::loaded {
namespace {

class MarkedRules : public Rules {
 public:
  MarkedRules(const LoadedCodec& codec, Findings& findings) : codec_(codec), findings_(findings) {}

  void OnMessage(const Record& record, const Message& message) override {
    now_ns_ = std::max(now_ns_, record.time_ns);
    deferred_.RunDue(now_ns_);
    const SentMessage sent{record, message, nodes_.OnMessage(record, message)};
    if (message.type == nullptr && message.outcome == Outcome::kOpaque) CheckUnknownId(record);
    if (!message.decoded()) return;
    CheckSender(record, message);
    if (!codec_.IsBelieved(record.from().role) || sent.mark() == MessageMark::kHello) return;
    ForEachMention(codec_, message, [&](const Mention& mention) {
      if (mention.epoch && record.from().role.empty())
        findings_.NoteUnchecked("the epochs of a sender whose role is not known");
      histories_.On(sent, mention);
      holders_.On(sent, mention);
    });
  }

  void OnEvent(const Record& record) override { nodes_.OnEvent(record); }

  void Finish() override { deferred_.Finish(); }

 private:
  void CheckSender(const Record& record, const Message& message) {
    const std::string& role = record.from().role;
    const MessageFacts& facts = FactsOf(*message.type);
    if (role.empty() || facts.MayBeSentBy(role)) return;
    findings_.Report(codec_, kWrongDirection, message.subject(), {record.number},
                     "{} sends {} to {}, and only a {} sends that", record.from().Label(),
                     message.name(), record.to().Label(), Join(facts.senders, " or a "));
  }

  // A client has ids of its own, so a message that goes the wrong way is an unknown one at first.
  void CheckUnknownId(const Record& record) {
    Context opposite = record.context();
    opposite.from_client = !opposite.from_client;
    Arena arena;
    const Message as_opposite = codec_.Decode(opposite, record.payload, arena);
    if (as_opposite.outcome == Outcome::kOk && as_opposite.tail.empty()) {
      CheckSender(record, as_opposite);
      return;
    }
    if (!findings_.Wants(kUnknownMessage, std::nullopt)) return;
    findings_.Add(codec_, kUnknownMessage, std::nullopt, {record.number},
                  fmt::format("from {}: {}", record.from().Label(),
                              codec_.Inspect(record.context(), record.payload).problem.cause));
  }

  const LoadedCodec& codec_;
  Findings& findings_;
  int64_t now_ns_ = INT64_MIN;
  DeferredChecks deferred_;
  Nodes nodes_{findings_};
  Holders holders_{codec_, nodes_, findings_};
  LinkHistories histories_{codec_, nodes_, holders_, deferred_, findings_};
};

}  // namespace

std::vector<const Rule*> RulesThatApply(const LoadedCodec& codec) {
  const Facts& facts = codec.facts();
  std::vector<const Rule*> rules = {&kUnknownMessage, &kWrongDirection};
  if (facts.has_spawn) rules.push_back(&kUnknownEntity);
  if (!facts.Says(schema::kSaysEpoch)) return rules;
  rules.insert(rules.end(), {&kBackwards, &kSplitBrain, &kPossibleReuse, &kFormerHolder});
  if (facts.has_transfer)
    rules.insert(rules.end(), {&kDuplicateTransfer, &kTransferWithoutAuthority});
  return rules;
}

std::unique_ptr<Rules> MakeRules(const Codec& codec, Findings& findings) {
  return std::make_unique<MarkedRules>(static_cast<const LoadedCodec&>(codec), findings);
}

}  // namespace wiretape::loaded

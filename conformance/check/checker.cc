#include "conformance/check/checker.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "conformance/check/decode_ahead.h"
#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"

namespace wiretape {

namespace {

class NoRules : public Rules {
  void OnMessage(const Record& /*record*/, const Message& /*message*/) override {}
  void OnEvent(const Record& /*record*/) override {}
};

std::unique_ptr<Rules> MakeRules(const Protocol& protocol, Findings& findings) {
  if (protocol.rules == nullptr) return std::make_unique<NoRules>();
  if (const auto make = protocol.rules->make_for) return make(protocol.codec, findings);
  return protocol.rules->make(findings);
}

}  // namespace

std::string_view Name(Verdict verdict) {
  if (verdict == Verdict::kPass) return "pass";
  return verdict == Verdict::kFail ? "fail" : "inconclusive";
}

std::vector<std::string> CheckResult::Unchecked() const {
  std::vector<std::string> lines;
  if (has_decoded_too_little()) {
    // Rounded down, so that it never shows as the share that was demanded.
    lines.push_back(fmt::format(
        "too much: {}% of the messages were decoded, and --min-decoded asks for {}%",
        std::floor(100 * ledger.decoded_percent()) / 100, findings.policy().least_decoded_percent));
  }
  for (Ledger::Entry& entry : ledger.Entries()) lines.push_back(std::move(entry.text));
  if (ledger.coverage() == Coverage{}) lines.emplace_back("the input holds no message");
  return lines;
}

bool CheckResult::is_complete() const {
  return !ledger.has_losses() && ledger.decoded() > 0 && !ledger.seems_misread();
}

Verdict CheckResult::verdict() const {
  const bool failed = mismatches ? !mismatches->empty() : findings.CountOf(Severity::kError) > 0;
  if (failed || has_decoded_too_little()) return Verdict::kFail;
  // A message that is malformed as expected has been checked too.
  if (mismatches && !ledger.has_losses() && count(Outcome::kMalformed) > 0) return Verdict::kPass;
  return is_complete() ? Verdict::kPass : Verdict::kInconclusive;
}

Checker::Checker(const ProtocolList& protocols, RulePolicy policy, size_t named_entities)
    : result_{Findings(std::move(policy))},
      decoder_(protocols),
      codec_rules_(result_.findings),
      directory_(protocols, named_entities) {
  result_.findings.set_identify([this](const Finding& finding) { return Identify(finding); });
}

const Identity* Checker::Identify(const Finding& finding) {
  const EntityId entity = finding.entity.value_or(0);
  if (record_ == nullptr || !std::ranges::binary_search(finding.records, record_->number)) {
    // A rule may report what it has held back, from a link on which the id means something else.
    const Link* link = link_of_protocol_.get();
    if (link == nullptr || directory_.HasIdsPerLink(*link)) return nullptr;
    return directory_.Find(*link, entity);
  }
  for (const Message& unit : message_->units()) {
    const EntityId* named = std::ranges::find(unit.entities, entity);
    if (named != unit.entities.end())
      return directory_.RefIn(*record_->link, unit, named - unit.entities.begin()).identity;
  }
  return directory_.Find(*record_->link, entity);
}

Rules& Checker::RulesFor(const Protocol& protocol) {
  for (const auto& [owner, rules] : rules_) {
    if (&owner->codec == &protocol.codec) return *rules;
  }
  if (std::ranges::count(result_.protocols, protocol.name()) == 0)
    result_.protocols.emplace_back(protocol.name());
  std::ranges::copy(RulesOf(protocol), std::back_inserter(result_.rules));
  SortRules(result_.rules);

  std::unique_ptr<Rules> rules = MakeRules(protocol, result_.findings);
  if (last_event_of_every_link_) rules->OnEvent(*last_event_of_every_link_);
  return *rules_.emplace_back(&protocol, std::move(rules)).second;
}

void Checker::StartRulesAfresh() {
  last_event_of_every_link_.reset();
  for (auto& [protocol, rules] : rules_) {
    rules->Finish();
    rules = MakeRules(*protocol, result_.findings);
  }
}

const Message* Checker::Add(const Record& record) {
  if (!record.is_message()) {
    AddEvent(record);
    return nullptr;
  }
  const Message& message = decoder_.Decode(record);
  Add(record, message);
  return &message;
}

void Checker::AddEvent(const Record& record) {
  const Protocol* protocol = decoder_.ProtocolOf(record);
  result_.ledger.AddEvent(record);
  directory_.Note(record, nullptr);
  if (protocol != nullptr) {
    RulesFor(*protocol).OnEvent(record);
    if (record.kind == RecordKind::kInvalid) {
      result_.findings.Report(protocol->codec, kBadFraming, std::nullopt, {record.number},
                              "from {}: {}", record.from().Label(), AsText(record.payload));
    }
  } else if (record.starts_another_trace()) {
    StartRulesAfresh();
  } else if (record.link->id == NoLink().id) {
    for (const auto& [owner, rules] : rules_) rules->OnEvent(record);
    last_event_of_every_link_ = record.With(record.kind, {});
  }
}

void Checker::Add(const Record& record, const Message& message, bool is_known_to_round_trip) {
  if (!record.is_message()) {
    AddEvent(record);
    return;
  }
  const Protocol* protocol = decoder_.ProtocolOf(record);
  const Codec* codec = protocol != nullptr ? &protocol->codec : nullptr;
  const bool has_layouts = result_.ledger.AddMessage(codec, record, message);
  if (!has_layouts) return;
  directory_.Note(record, &message);
  if (protocol != latest_protocol_) link_of_protocol_ = record.link->shared_from_this();
  latest_protocol_ = protocol;
  record_ = &record;
  message_ = &message;
  codec_rules_.Check(*codec, record, message, is_known_to_round_trip);
  Rules& rules = RulesFor(*protocol);
  for (const Message& unit : message.units()) rules.OnMessage(record, unit);
  record_ = nullptr;
  message_ = nullptr;
}

void Checker::AddSkipped(const std::vector<std::string>& skipped) {
  for (const std::string& what : skipped) result_.ledger.Add({.text = what, .is_loss = false});
}

// Each of these messages was checked in its own version, so no loss of traffic is involved.
void Checker::AccountForComparisons() {
  uint64_t not_compared = 0;
  for (const Compatibility& row : result_.compatibility) {
    if (row.promised) not_compared += row.not_compared;
  }
  if (not_compared == 0) return;
  result_.ledger.Add(
      {.text = Count(not_compared, "reading") + " by a neighbouring version, beyond those sampled",
       .is_loss = false});
}

CheckResult Checker::Finish() && {
  for (const auto& [owner, rules] : rules_) rules->Finish();
  for (const std::string& what : result_.findings.unchecked())
    result_.ledger.Add({.text = Printable(what), .is_loss = true});
  for (const std::string& what : result_.findings.left_alone())
    result_.ledger.Add({.text = what, .is_loss = false});
  result_.findings.set_identify(nullptr);
  result_.compatibility = codec_rules_.compatibility();
  AccountForComparisons();
  return std::move(result_);
}

Result<CheckResult> Check(const ProtocolList& protocols, RecordSource& source, RulePolicy policy,
                          Workers& workers) {
  Checker checker(protocols, std::move(policy));
  const Status read = DecodeAhead(protocols, source, workers, [&](const DecodedRecord& decoded) {
    checker.Add(decoded.record, decoded.message, decoded.is_known_to_round_trip);
    return Status();
  });
  if (!read) return Forward(read);
  checker.AddSkipped(source.Skipped());
  return std::move(checker).Finish();
}

}  // namespace wiretape

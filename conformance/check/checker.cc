#include "conformance/check/checker.h"

#include <algorithm>
#include <iterator>

#include "conformance/check/decode_ahead.h"
#include "conformance/check/rule_catalog.h"
#include "core/base/text.h"

namespace wiretape {

namespace {

// An input may claim any number of versions. Only this many get a line of their own.
constexpr size_t kMaxUnknownVersions = 20;

class NoRules : public Rules {
  void OnMessage(const Record& /*record*/, const Message& /*message*/) override {}
  void OnEvent(const Record& /*record*/) override {}
};

bool SawEverything(const CheckResult& result) {
  return result.losses == 0 && result.findings.forgotten().empty();
}

}  // namespace

std::string_view Name(Verdict verdict) {
  if (verdict == Verdict::kPass) return "pass";
  return verdict == Verdict::kFail ? "fail" : "inconclusive";
}

bool CheckResult::is_complete() const {
  const uint64_t decoded = count(Outcome::kOk) + count(Outcome::kNonCanonical);
  return SawEverything(*this) && decoded > 0 && unexpected <= decoded;
}

Verdict CheckResult::verdict() const {
  const bool failed = mismatches ? !mismatches->empty() : findings.CountOf(Severity::kError) > 0;
  if (failed) return Verdict::kFail;
  // A message that is malformed as expected has been checked too.
  if (mismatches && SawEverything(*this) && count(Outcome::kMalformed) > 0) return Verdict::kPass;
  return is_complete() ? Verdict::kPass : Verdict::kInconclusive;
}

Checker::Checker(const ProtocolList& protocols, RulePolicy policy)
    : protocols_(protocols),
      result_{Findings(std::move(policy))},
      decoder_(protocols),
      codec_rules_(result_.findings) {}

Rules& Checker::RulesFor(const Codec& codec) {
  for (const auto& [owner, rules] : rules_) {
    if (owner == &codec) return *rules;
  }
  const Protocol& protocol = *protocols_.Find(codec.name());
  result_.protocols.emplace_back(protocol.name());
  std::ranges::copy(RulesOf(protocol), std::back_inserter(result_.rules));
  SortRules(result_.rules);

  std::unique_ptr<Rules> rules = protocol.rules != nullptr ? protocol.rules->make(result_.findings)
                                                           : std::make_unique<NoRules>();
  if (last_event_of_every_link_) rules->OnEvent(*last_event_of_every_link_);
  return *rules_.emplace_back(&codec, std::move(rules)).second;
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
  const Codec* codec = decoder_.CodecOf(record);
  ++events_[static_cast<size_t>(record.kind)];
  if (IsLoss(record.kind)) ++result_.losses;
  if (codec != nullptr) {
    RulesFor(*codec).OnEvent(record);
    if (record.kind == RecordKind::kInvalid) {
      result_.findings.Report(*codec, kBadFraming, std::nullopt, {record.number}, "from {}: {}",
                              record.from().Label(), AsText(record.payload));
    }
  } else if (record.link->id == NoLink().id) {
    for (const auto& [owner, rules] : rules_) rules->OnEvent(record);
    last_event_of_every_link_ = record.With(record.kind, {});
  }
}

void Checker::Add(const Record& record, const Message& message) {
  if (!record.is_message()) {
    AddEvent(record);
    return;
  }
  const Codec* codec = decoder_.CodecOf(record);
  ++result_.coverage[static_cast<size_t>(message.outcome)];
  if (message.type == nullptr &&
      (codec == nullptr || !codec->Knows(record.link->layout_version()))) {
    CountOfUnknownVersion(record);
    return;
  }
  if (record.from().role.empty() || record.to().role.empty()) ++without_ends_;
  if (record.link->read_as != 0) {
    ++borrowed_;
    borrowed_version_ = record.link->read_as;
  }
  codec_rules_.Check(*codec, record, message);
  Rules& rules = RulesFor(*codec);
  for (const Message& unit : message.units()) {
    if (unit.outcome == Outcome::kOpaque) CountOpaque(*codec, record, unit);
    rules.OnMessage(record, unit);
  }
}

void Checker::CountOfUnknownVersion(const Record& record) {
  // Before play, a connection has no entities. Pings come with any version, or with none.
  if (record.phase == Phase::kPlay) ++result_.losses;
  const std::pair key(record.link->protocol, record.link->version);
  if (of_unknown_versions_.size() < kMaxUnknownVersions || of_unknown_versions_.contains(key)) {
    ++of_unknown_versions_[key];
  } else {
    ++opaque_[Opacity::kNoLayout];
  }
}

void Checker::CountOpaque(const Codec& codec, const Record& record, const Message& unit) {
  ++opaque_[unit.opacity];
  if (unit.opacity == Opacity::kRedacted && !unit.type->is_peripheral) ++result_.losses;
  const bool is_unlisted = unit.type == nullptr && codec.CatalogFor(record.context())->has_every_id;
  if (is_unlisted || unit.opacity == Opacity::kMisfit) ++result_.unexpected;
}

CheckResult Checker::Finish() && {
  for (const auto& [owner, rules] : rules_) rules->Finish();
  result_.compatibility = codec_rules_.compatibility();
  result_.unchecked = DescribeUnchecked();
  return std::move(result_);
}

std::vector<std::string> Checker::DescribeUnchecked() {
  std::vector<std::string> lines;
  const auto note = [&](uint64_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) lines.push_back(fmt::format("{}{}", Count(count, noun), rest));
  };
  const auto events = [&](RecordKind kind) { return events_[static_cast<size_t>(kind)]; };
  note(events(RecordKind::kDamage), "damaged part", " of the input");
  note(events(RecordKind::kGap), "gap", " in the recording");
  note(events(RecordKind::kCut), "packet", " captured only in part");
  note(events(RecordKind::kRaw), "run", " of bytes that could not be framed");
  note(events(RecordKind::kEncrypted), "encrypted record", "");
  for (const auto& [key, count] : of_unknown_versions_) {
    const auto& [protocol, version] = key;
    note(count, "message",
         version == 0 ? " of unknown version; pass --protocol-version"
                      : fmt::format(" of {} {}, for which there are no layouts",
                                    Printable(protocol), version));
  }
  note(opaque_[Opacity::kNoLayout], "message", " without a known layout");
  note(opaque_[Opacity::kMisfit], "message", " that did not fit a layout taken on trust");
  note(opaque_[Opacity::kBlanked], "message", " blanked whole, for holding credentials");
  note(opaque_[Opacity::kRedacted], "message", " of which redaction left only the id");
  if (borrowed_ > 0) {
    lines.push_back(fmt::format("the true layouts of {}, read as version {}",
                                Count(borrowed_, "message"), borrowed_version_));
  }
  note(without_ends_, "message", " without known ends, skipped by the rules that need them");
  for (const std::string& what : result_.findings.forgotten()) {
    lines.push_back(Printable(what) + ", which the rules had to forget");
  }
  if (result_.coverage == Coverage{}) lines.emplace_back("the input holds no message");
  return lines;
}

Result<CheckResult> Check(const ProtocolList& protocols, RecordSource& source, RulePolicy policy) {
  Checker checker(protocols, std::move(policy));
  const Status read = DecodeAhead(
      protocols, source,
      [&](const Record& record, const Message& message) { checker.Add(record, message); });
  if (!read) return Forward(read);
  return std::move(checker).Finish();
}

}  // namespace wiretape

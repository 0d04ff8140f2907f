#include "conformance/reduce/minimize.h"

#include <algorithm>
#include <deque>
#include <iterator>

#include "conformance/check/checker.h"
#include "conformance/check/rule_catalog.h"

namespace wiretape {
namespace {

// Of the records that may matter, the latest this many are held.
constexpr size_t kMaxCandidates = 400'000;

// Ever wider guesses at which records a finding needs. Shrinking starts from the first that raises
// it, since a small set shrinks far sooner than the whole input.
enum class CandidateSet {
  kCitedRecords,
  kEntityLifeCycle,  // Also earlier events, greetings, and what created, moved or removed its
                     // entity.
  kEntity,           // Also every earlier message about its entity.
  kEverything,
};

// Silences all but the one rule and entity.
RulePolicy PolicyFor(const ProtocolList& protocols, const Rule& rule,
                     std::optional<EntityId> entity) {
  RulePolicy policy{.only_entity = entity, .most_per_rule = 1};
  for (const Rule* other : AllRules(protocols)) {
    if (other != &rule) policy.overrides[other] = std::nullopt;
  }
  return policy;
}

Result<std::vector<OwnedRecord>> GatherCandidates(const ProtocolList& protocols, Reopen reopen,
                                                  const Finding& finding, CandidateSet wanted) {
  std::deque<OwnedRecord> candidates;
  RecordDecoder decoder(protocols);
  const auto matters = [&](const Record& record) {
    if (std::ranges::binary_search(finding.records, record.number) ||
        wanted == CandidateSet::kEverything)
      return true;
    if (wanted == CandidateSet::kCitedRecords || record.number > finding.records.back())
      return false;
    if (!record.is_message()) return true;
    const Message& message = decoder.Decode(record);
    const LastingEffect effect = decoder.LastingEffectOf(record, message);
    if (effect == LastingEffect::kOnLink) return true;
    if (!finding.entity || !message.Names(*finding.entity)) return false;
    return wanted == CandidateSet::kEntity || effect == LastingEffect::kOnEntity;
  };
  const Status read = ForEachRecord(reopen, [&](const Record& record) {
    const bool full = candidates.size() == kMaxCandidates;
    if ((full && record.number > finding.records.back()) || !matters(record)) return;
    if (full) candidates.pop_front();
    candidates.emplace_back(record);
  });
  if (!read) return Forward(read);
  return std::vector(std::make_move_iterator(candidates.begin()),
                     std::make_move_iterator(candidates.end()));
}

// Tries to take out each run of `length` records, from the back to the front.
void RemoveRuns(std::vector<OwnedRecord>& records, ptrdiff_t length,
                FunctionRef<bool(std::span<const OwnedRecord>)> still_fails) {
  for (ptrdiff_t end = std::ssize(records); end > 0; end -= length) {
    // The run goes to the back, where it can be left out without copying.
    const auto first = records.begin() + std::max<ptrdiff_t>(end - length, 0);
    const auto moved = std::rotate(first, records.begin() + end, records.end());
    if (still_fails({records.begin(), moved})) {
      records.erase(moved, records.end());
    } else {
      std::rotate(first, moved, records.end());
    }
  }
}

}  // namespace

std::vector<OwnedRecord> Shrink(std::vector<OwnedRecord> records,
                                FunctionRef<bool(std::span<const OwnedRecord>)> still_fails) {
  ptrdiff_t length = std::max<ptrdiff_t>(std::ssize(records) / 2, 1);
  while (true) {
    const size_t before = records.size();
    RemoveRuns(records, length, still_fails);
    // One removal can make another possible, so single records are tried until none goes.
    if (length == 1 && records.size() == before) return records;
    length = std::max<ptrdiff_t>(std::min(length, std::ssize(records)) / 2, 1);
  }
}

Result<std::optional<Minimized>> Minimize(const ProtocolList& protocols, Reopen reopen,
                                          const Rule& rule, std::optional<EntityId> entity) {
  const auto source = reopen();
  if (!source) return Forward(source);
  const Result<CheckResult> whole = Check(protocols, **source, PolicyFor(protocols, rule, entity));
  if (!whole) return Forward(whole);
  if (whole->findings.listed().empty()) return std::nullopt;

  const Finding& finding = whole->findings.listed().front();
  const RulePolicy policy = PolicyFor(protocols, rule, finding.entity);
  const auto still_fails = [&](std::span<const OwnedRecord> records) {
    VectorSource candidate(records);
    return Check(protocols, candidate, policy)->findings.CountOf(rule) > 0;
  };
  for (const CandidateSet wanted : {CandidateSet::kCitedRecords, CandidateSet::kEntityLifeCycle,
                                    CandidateSet::kEntity, CandidateSet::kEverything}) {
    Result<std::vector<OwnedRecord>> candidates =
        GatherCandidates(protocols, reopen, finding, wanted);
    if (!candidates) return Forward(candidates);
    if (still_fails(*candidates))
      return Minimized{finding, Shrink(std::move(*candidates), still_fails)};
  }
  return Fail("the finding needs more than the limit of {} records; slice the input first",
              kMaxCandidates);
}

Result<std::vector<OwnedRecord>> MinimizeDivergence(const ProtocolList& protocols, Reopen reopen,
                                                    Testee& testee, const Divergence& divergence,
                                                    double tolerance) {
  // A node's state depends only on its own links.
  std::deque<OwnedRecord> own;
  bool reached = false;
  const Status read = ForEachRecord(reopen, [&](const Record& record) {
    if (reached) return;
    if (record.from().Label() != divergence.node && record.to().Label() != divergence.node) return;
    if (own.size() == kMaxCandidates) own.pop_front();
    own.emplace_back(record);
    reached = record.number == divergence.record.view().number;
  });
  if (!read) return Forward(read);
  const auto still_diverges = [&](std::span<const OwnedRecord> records) {
    const auto open = [&]() -> Result<std::unique_ptr<RecordSource>> {
      return std::make_unique<VectorSource>(records);
    };
    const Result<LockStepResult> again = ReplayInLockStep(protocols, open, testee, {tolerance});
    if (!again || again->divergences.empty()) return false;
    const Divergence& first = again->divergences.front();
    return first.node == divergence.node && first.path == divergence.path;
  };
  std::vector<OwnedRecord> records(own.begin(), own.end());
  if (!still_diverges(records))
    return Fail("the divergence does not come back on that node's last {} records", records.size());
  return Shrink(std::move(records), still_diverges);
}

}  // namespace wiretape

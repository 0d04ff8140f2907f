// Runs every rule over one input, and gives the verdict.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "conformance/check/codec_rules.h"
#include "core/base/workers.h"
#include "core/names/directory.h"
#include "core/protocol/ledger.h"
#include "core/protocol/record_decoder.h"
#include "core/record/record_source.h"

namespace wiretape {

// From best to worst.
enum class Verdict : uint8_t {
  kPass,
  kInconclusive,  // No error, but something was lost or nothing could be checked.
  kFail,
};

std::string_view Name(Verdict verdict);

// All that checking one input has shown. It points to rules and codecs, and not into the input.
struct CheckResult {
  Findings findings;
  Ledger ledger;

  std::vector<std::string> protocols;  // In order of first appearance.
  std::vector<const Rule*> rules;      // Those of its protocols, sorted by name.
  std::vector<Compatibility> compatibility;

  // Set if certain findings were expected. Then only how they differ makes the verdict fail.
  std::optional<std::vector<std::string>> mismatches;

  uint64_t count(Outcome outcome) const { return ledger.count(outcome); }

  // What was not checked, and why: a phrase for each entry of the ledger. Safe to print.
  std::vector<std::string> Unchecked() const;

  // Whether a smaller share of the messages was decoded than the policy demands, which fails.
  bool has_decoded_too_little() const {
    return ledger.decoded_percent() < findings.policy().least_decoded_percent;
  }

  // Whether nothing was lost or forgotten, something was checked, and little was unexpected.
  bool is_complete() const;

  // A failure stands however much was lost. A pass needs a complete check.
  Verdict verdict() const;
};

// Checks one input, record by record, for a caller that has its own loop. Others call Check. Any
// record is accepted: what cannot be checked is counted, and named in the result.
//
//   Checker checker(protocols);
//   for (const Record& record : records) checker.Add(record);
//   const CheckResult result = std::move(checker).Finish();
class Checker {
 public:
  // That is enough if only findings need names.
  static constexpr size_t kFewNamedEntities = 25'000;

  explicit Checker(const ProtocolList& protocols, RulePolicy policy = {},
                   size_t named_entities = kFewNamedEntities);
  Checker(const Checker&) = delete;

  // Returns the record's message if it is one. That lasts until the next call.
  const Message* Add(const Record& record);

  // The same, for a record that is decoded already. `message` is ignored for an event.
  void Add(const Record& record, const Message& message, bool is_known_to_round_trip = false);

  // It has been told of every record so far.
  Directory& directory() { return directory_; }

  // Takes what RecordSource::Skipped gives, after the last record.
  void AddSkipped(const std::vector<std::string>& skipped);

  // Lets the rules report what they were holding back, and gives the result.
  CheckResult Finish() &&;

 private:
  const Identity* Identify(const Finding& finding);
  void StartRulesAfresh();
  void AddEvent(const Record& record);
  void AccountForComparisons();

  // Makes them when the protocol first appears.
  Rules& RulesFor(const Protocol& protocol);

  CheckResult result_;
  RecordDecoder decoder_;
  CodecRules codec_rules_;
  Directory directory_;
  // These two are set while the rules have a message.
  const Record* record_ = nullptr;
  const Message* message_ = nullptr;
  // Some link of the protocol of the latest message.
  std::shared_ptr<const Link> link_of_protocol_;
  const Protocol* latest_protocol_ = nullptr;
  std::vector<std::pair<const Protocol*, std::unique_ptr<Rules>>> rules_;
  // It is kept for the rules of a protocol that first appears after it.
  std::optional<Record> last_event_of_every_link_;
};

// Checks all of the source, with the same result on any number of threads. It fails only if the
// source does.
Result<CheckResult> Check(const ProtocolList& protocols, RecordSource& source,
                          RulePolicy policy = {}, Workers& workers = Workers::OneThread());

}  // namespace wiretape

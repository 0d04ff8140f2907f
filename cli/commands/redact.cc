#include <set>

#include "cli/commands/commands.h"
#include "cli/flags/trace_output.h"
#include "cli/program/console.h"
#include "conformance/check/checker.h"
#include "conformance/check/decode_ahead.h"
#include "core/base/text.h"
#include "recorder/redact/redactor.h"

namespace wiretape::cli {
namespace {

class Redact : public Command {
 public:
  using Command::Command;

 private:
  Help Declare(Flags& flags) override {
    traffic_.Declare(flags);
    output_.Declare(flags);
    flags.Switch("--keep-opaque",
                 "Keep opaque messages, blobs and raw bytes, with the names and chat in them",
                 keep_opaque_);
    return {"redact", "Replace personal values with pseudonyms, and drop what cannot be seen into",
            "wiretape redact incident.wtape -o shareable.wtape"};
  }

  Result<Exit> Run() override {
    const auto traffic = traffic_.Open();
    if (!traffic) return Forward(traffic);
    if (Status opened = output_.Open(traffic_.files()); !opened) return Forward(opened);

    Redactor redactor(protocols_, keep_opaque_);
    Checker before(protocols_);
    Checker after(protocols_);
    bool has_borrowed_layouts = false;
    Workers& workers = traffic_.threads().workers();
    const Status written =
        DecodeAhead(protocols_, **traffic, workers, [&](const DecodedRecord& in) {
          const auto& [record, message, is_known_to_round_trip] = in;
          before.Add(record, message, is_known_to_round_trip);
          const Record redacted = redactor.Redact(record, &message);
          if (Equal(redacted.payload, record.payload)) {
            after.Add(redacted, message, is_known_to_round_trip);
          } else {
            after.Add(redacted);
          }
          if (record.link->read_as != 0) has_borrowed_layouts = true;
          return output_.Write(redacted);
        });
    if (!written) return Forward(written);

    const bool same = KeysOf(std::move(before).Finish()) == KeysOf(std::move(after).Finish());
    if (!same) Warn("`check` finds something else in the result than in the input");
    if (has_borrowed_layouts) {
      Warn("with --read-as, text stays wherever the borrowed layout reads it as numbers");
    }
    const uint64_t opaque = redactor.opaque_records();
    if (keep_opaque_) Warn("--keep-opaque keeps whatever personal values those bytes hold");
    const Status finished =
        output_.Finish(Value::Object({{"opaque_records", opaque}, {"same_findings", same}}),
                       fmt::format("{} the opaque bytes of {}", keep_opaque_ ? "kept" : "dropped",
                                   Count(opaque, "record")));
    if (!finished) return Forward(finished);
    return traffic_.exit();
  }

  // An entity that has a name gets a pseudonym, so only the number of such entities can be
  // compared.
  std::multiset<FindingKey> KeysOf(const CheckResult& result) const {
    const bool keeps_ids = !protocols_.HasNamedEntities();
    std::multiset<FindingKey> keys;
    for (const FindingKey& key : result.findings.keys())
      keys.insert({key.rule, keeps_ids ? key.entity : std::nullopt});
    return keys;
  }

  TrafficFlags traffic_{protocols_};
  TraceOutput output_{protocols_, &traffic_.threads()};
  bool keep_opaque_ = false;
};

}  // namespace

std::unique_ptr<Command> RedactCommand(const ProtocolList& protocols) {
  return std::make_unique<Redact>(protocols);
}

}  // namespace wiretape::cli

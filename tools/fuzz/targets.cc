#include "tools/fuzz/targets.h"

#include "conformance/check/checker.h"
#include "conformance/diff/diff.h"
#include "conformance/report/incident.h"
#include "core/base/text.h"
#include "core/names/message_text.h"
#include "core/protocol/record_decoder.h"
#include "core/trace/trace_reader.h"
#include "core/trace/trace_writer.h"
#include "protocols/built_in.h"
#include "recorder/redact/redactor.h"
#include "replayer/replayer.h"

namespace wiretape::fuzz {
namespace {

// Showing costs far more than checking, so it takes only the first records.
void ExerciseShowing(const ProtocolList& protocols, std::span<const OwnedRecord> records) {
  constexpr size_t kMostShown = 100;
  records = records.first(std::min(records.size(), kMostShown));
  RecordDecoder decoder(protocols);
  Directory directory(protocols);
  for (const OwnedRecord& owned : records) {
    const Record record = owned.view();
    const Message* message = record.is_message() ? &decoder.Decode(record) : nullptr;
    directory.Note(record, message);
    if (message == nullptr) continue;
    const std::string words = MessageInWords(
        directory, record, *message, InspectRecord(protocols, record, Codec::Detail::kSpans));
    Insist(Printable(words) == words, "a message in words is safe to print");
  }
  const auto reopen = [&]() -> Result<std::unique_ptr<RecordSource>> {
    return std::make_unique<VectorSource>(records);
  };
  Insist(DescribeIncident(protocols, reopen, {}).has_value(), "any records have a page");
}

}  // namespace

std::span<const Target> AllTargets() {
  static constexpr auto kTargets = std::to_array<Target>({
      {"trace", FuzzTrace},
      {"capture", FuzzFile},
      {"packets", FuzzPackets},
      {"json_lines", FuzzFile},
      {"replay_mod", FuzzFile},
      {"schema", FuzzSchema},
      {"users_schema", FuzzUsersSchema},
      {"engine", FuzzEngine},
      {"testee", FuzzTestee},
      {"diff", FuzzDiff},
      {"live_java", FuzzLive, "java"},
      {"live_beta", FuzzLive, "beta"},
      {"deframer_nebula", FuzzDeframer, "nebula"},
      {"deframer_bedrock", FuzzDeframer, "bedrock"},
      {"deframer_java", FuzzDeframer, "java"},
      {"deframer_beta", FuzzDeframer, "beta"},
      {"codec_nebula", FuzzCodec, "nebula"},
      {"codec_bedrock", FuzzCodec, "bedrock"},
      {"codec_java", FuzzCodec, "java"},
      {"codec_beta", FuzzCodec, "beta"},
  });
  return kTargets;
}

void Insist(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "it does not hold that {}\n", property);
  std::abort();
}

void Exercise(RecordSource& source) {
  // A small input may expand to millions, which is slow and shows nothing new.
  constexpr size_t kMostRecords = 2000;
  // A list keeps the schemas that it has met, so each input gets its own.
  const ProtocolList protocols = BuiltInProtocols();  // NOLINT(performance-unnecessary-copy-*)
  std::vector<OwnedRecord> records;
  Checker checker(protocols);
  Replayer replayer(protocols);
  Redactor redactor(protocols, false);
  MemorySink sink;
  TraceWriter writer(sink);
  std::ignore = ForEachRecord(source, [&](const Record& record) -> Status {
    if (records.size() == kMostRecords) return Fail("enough");
    records.emplace_back(record);
    checker.Add(record);
    replayer.Apply(record);
    redactor.Redact(record);
    Insist(writer.Write(record).has_value(), "every record can be written");
    return {};
  });
  Insist(std::move(checker).Finish().findings.CountOf(kBytesDiffer) == 0, "bytes round-trip");
  replayer.Report([](const Link& /*link*/, const Value& /*entity*/) { return true; },
                  [](const NodeReport& /*report*/) {});
  ExerciseShowing(protocols, records);

  VectorSource once(records);
  VectorSource again(records);
  const diff::Differences differences = diff::Compare(protocols, once, again).value().differences;
  Insist(differences.certain() + differences.doubtful() == 0, "a recording is the same as itself");

  Insist(writer.Finish().has_value(), "a trace can be finished");
  TraceReader reader(Input::FromBytes("trace", std::move(sink.bytes)));
  const std::vector<OwnedRecord> read = ReadAll(reader).value();
  const auto same = [](const OwnedRecord& a, const OwnedRecord& b) {
    const auto facts = [](const Record& record) {
      return std::tuple(record.time_ns, record.kind, record.sender, record.delivery,
                        record.is_message() ? record.phase : Phase::kPlay, AsText(record.payload),
                        record.link->id, record.link->version, record.link->ends);
    };
    return facts(a.view()) == facts(b.view());
  };
  Insist(std::ranges::equal(records, read, same), "a trace gives back what was written");
}

}  // namespace wiretape::fuzz

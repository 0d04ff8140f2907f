#include "conformance/report/diff_page.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "conformance/report/page.h"
#include "conformance/report/record_details.h"
#include "core/base/cut_short.h"
#include "core/base/version.h"
#include "core/codec/entity_id.h"
#include "core/names/message_text.h"
#include "core/protocol/record_decoder.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

constexpr size_t kLongestRow = 300;
constexpr size_t kBytesForTheRuns = 3'000'000;
constexpr size_t kBytesForOneSidesDetails = 1'250'000;

// By record, and then by the entity that the row is about: its message's name, and it in words.
using Rows = std::map<uint64_t, std::map<std::string, Value>>;

Result<Rows> RowsOf(const ProtocolList& protocols, Reopen recording, const EntityRuns& runs) {
  Rows rows;
  for (const auto& [place, run] : runs) {
    for (const uint64_t record : run.records) rows[record].try_emplace(place.entity);
  }
  RecordDecoder decoder(protocols);
  Directory directory(protocols);
  const Status read = ForEachRecord(recording, [&](const Record& record) {
    if (rows.empty() || record.number > rows.rbegin()->first) return;
    const Message* message = record.is_message() ? &decoder.Decode(record) : nullptr;
    directory.Note(record, message);
    const auto wanted = rows.find(record.number);
    if (wanted == rows.end() || message == nullptr) return;
    const Inspection inspection = InspectRecord(protocols, record, Codec::Detail::kSpans);
    for (auto& [entity, row] : wanted->second) {
      const std::optional<EntityId> only =
          entity.empty() ? std::nullopt : std::optional(EntityIdNamed(entity));
      const std::string words = MessageInWords(directory, record, *message, inspection, only);
      row = Value::Array({record.number, message->name(), CutShort(words, kLongestRow)});
    }
  });
  if (!read) return Forward(read);
  return rows;
}

// Makes the page's list of differences, each with its two runs.
class RunPairs {
 public:
  RunPairs(const ComparedInputs& inputs, const std::array<Rows, 2>& rows)
      : inputs_(inputs), rows_(rows) {}

  // Returns its index in the list, or null if the page has no room for it.
  Value IndexOf(const diff::Cause& cause, const diff::Example& example, bool is_first) {
    const Key key{cause, example.field, {cause, example.sides[0]}, {cause, example.sides[1]}};
    if (const auto known = indexes_.find(key); known != indexes_.end()) return known->second;
    if (bytes_ > kBytesForTheRuns) return {};
    indexes_.emplace(key, list_.size());
    const Value& added = list_.Push(Value::Object(
        {{"cause", CauseInWords(cause, inputs_.are_final_states)},
         {"is_doubtful", cause.is_doubtful},
         {"field", Printable(example.field)},
         {"is_first", is_first},
         {"is_reference", example.is_reference},
         {"sides", Value::Array({SideJson(0, cause, example), SideJson(1, cause, example)})}}));
    bytes_ += SizeOnPage(ToJson(added));
    return list_.size() - 1;
  }

  Value TakeList() { return std::move(list_); }

  // The records of one side that the list shows, with a rank for DetailRecords.
  const std::map<uint64_t, int>& records(int side) const { return records_[side]; }

 private:
  using Key = std::tuple<diff::Cause, std::string, RunPlace, RunPlace>;

  Value SideJson(int side, const diff::Cause& cause, const diff::Example& example) {
    const diff::Sighting& sighting = example.sides[side];
    const EntityRun& run = inputs_.runs[side].at({cause, sighting});
    Value rows = Value::Array();
    for (const uint64_t record : run.records) {
      rows.Push(rows_[side].at(record).at(sighting.entity));
      int& rank = records_[side][record];
      if (record == sighting.record) rank = 1;
    }
    return Value::Object({{"is_present", sighting.is_present},
                          {"record", sighting.record},
                          {"link", Printable(sighting.link)},
                          {"entity", sighting.entity},
                          {"title", inputs_.TitleOf(side, cause, sighting)},
                          {"words", CutShort(inputs_.InWords(side, cause, example), kLongestRow)},
                          {"skipped_after_first", run.skipped_after_first},
                          {"skipped_at_the_end", run.skipped_at_the_end},
                          {"rows", rows}});
  }

  const ComparedInputs& inputs_;
  const std::array<Rows, 2>& rows_;
  std::map<Key, size_t> indexes_;
  Value list_ = Value::Array();
  size_t bytes_ = 0;
  std::array<std::map<uint64_t, int>, 2> records_;
};

Value HeadingOf(const ComparedInputs& inputs) {
  const diff::Comparison& result = inputs.result;
  Value recordings = Value::Array();
  for (const int side : {0, 1}) {
    recordings.Push(Value::Object({{"input", inputs.names[side]},
                                   {"dump_command", inputs.dump_commands[side]},
                                   {"compared", result.compared[side]},
                                   {"not_compared", Value::ArrayOf(result.not_compared[side])}}));
  }
  return Value::Object({{"wiretape", kVersion},
                        {"verdict", Name(result.verdict())},
                        {"certain", result.differences.certain()},
                        {"doubtful", result.differences.doubtful()},
                        {"diverging_entities", result.differences.diverging_entities()},
                        {"are_final_states", inputs.are_final_states},
                        {"recordings", recordings}});
}

Value GroupsOf(const ComparedInputs& inputs, RunPairs& pairs) {
  Value groups = Value::Array();
  for (const diff::Group& group : inputs.result.differences.Groups()) {
    if (groups.size() == kMostGroupsWithRuns) break;
    Value examples = Value::Array();
    for (const auto& [position, example] : group.examples) {
      Value index = pairs.IndexOf(group.cause, example, /*is_first=*/false);
      if (!index.is_null()) examples.Push(std::move(index));
    }
    groups.Push(Value::Object({{"cause", CauseInWords(group.cause, inputs.are_final_states)},
                               {"is_doubtful", group.cause.is_doubtful},
                               {"count", group.count},
                               {"examples", examples}}));
  }
  return groups;
}

}  // namespace

Result<std::string> DescribeDiff(const ProtocolList& protocols, std::array<Reopen, 2> recordings,
                                 const ComparedInputs& inputs) {
  std::array<Rows, 2> rows;
  for (const int side : {0, 1}) {
    Result<Rows> read = RowsOf(protocols, recordings[side], inputs.runs[side]);
    if (!read) return Forward(read);
    rows[side] = std::move(*read);
  }
  RunPairs pairs(inputs, rows);
  for (const auto& [cause, example] : inputs.result.differences.divergences())
    pairs.IndexOf(cause, example, /*is_first=*/true);
  Value page = HeadingOf(inputs);
  page.Add("groups", GroupsOf(inputs, pairs));
  page.Add("differences", pairs.TakeList());

  std::array<std::string, 2> details;
  for (const int side : {0, 1}) {
    Result<RecordDetails> read =
        DetailRecords(protocols, recordings[side], pairs.records(side), kBytesForOneSidesDetails);
    if (!read) return Forward(read);
    details[side] = std::move(read->json);
  }
  return WithRecords(ToJson(page), fmt::format("[{},{}]", details[0], details[1]));
}

}  // namespace wiretape

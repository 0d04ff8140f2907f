#include "conformance/report/record_details.h"

#include <algorithm>
#include <array>
#include <vector>

#include "conformance/report/page.h"
#include "core/base/text.h"
#include "core/protocol/record_decoder.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

constexpr size_t kLongestValue = 400;
constexpr size_t kMostLabels = 8;

// The member in which a layout's Label says what a key or a flag means in the game.
constexpr std::string_view kLabelKey = "means";

// Cut short and safe to print. Text is quoted, so that it cannot be taken for a number.
std::string Shown(const Value& value) {
  const std::string text = value.is_string() ? value.text() : ToJson(value);
  const std::string shown =
      Printable(text.substr(0, kLongestValue)) + (text.size() > kLongestValue ? "…" : "");
  return value.is_string() && value.style() == Value::Style::kText ? '"' + shown + '"' : shown;
}

void CollectLabels(const Value& fields, Value& labels) {
  const std::string& label = fields[kLabelKey].text();
  if (!label.empty() && labels.size() < kMostLabels) labels.Push(Printable(label));
  for (const Value& item : fields.items()) CollectLabels(item, labels);
}

Value Detail(const ProtocolList& protocols, const Record& record) {
  if (!HoldsWireBytes(record.kind))
    return Value::Object({{"name", Name(record.kind)}, {"note", Shown(AsText(record.payload))}});
  const ByteView shown =
      record.payload.first(std::min(record.payload.size(), RecordDetails::kMostBytesOfARecord));
  Value detail = Value::Object({{"size", record.payload.size()}, {"hex", Value::Hex(shown)}});
  if (!record.is_message()) {
    detail.Add("name", Name(record.kind));
    return detail;
  }

  const Inspection inspection = InspectRecord(protocols, record, Codec::Detail::kSpans);
  detail.Add("name", inspection.type != nullptr ? inspection.type->name : "");
  if (inspection.outcome != Outcome::kOk) {
    detail.Add("note", Printable(fmt::format("{}: {}", Name(inspection.outcome),
                                             inspection.problem.ToString())));
  }
  CollectLabels(inspection.fields, detail.Add("labels", Value::Array()));
  Value& fields = detail.Add("fields", Value::Array());
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    if (span.offset >= shown.size()) return;
    const Value value = span.value ? Value(Shown(*span.value)) : Value();
    fields.Push(Value::Array({span.path.ToString(), span.offset, span.size, value}));
  });
  return detail;
}

}  // namespace

Result<RecordDetails> DetailRecords(const ProtocolList& protocols, Reopen reopen,
                                    const std::map<uint64_t, Step::Weight>& records,
                                    size_t most_bytes) {
  // Which will fit is known only at the end, so each weight may collect a whole page's worth.
  struct DetailsOfOneWeight {
    std::vector<std::string> members;
    size_t bytes = 0;
  };
  std::array<DetailsOfOneWeight, Step::kCited + 1> by_weight;
  auto next = records.begin();
  const Status read = ForEachRecord(reopen, [&](const Record& record) {
    while (next != records.end() && next->first < record.number) ++next;
    if (next == records.end() || next->first != record.number || record.is_stand_in()) return;
    DetailsOfOneWeight& details = by_weight[next->second];
    if (details.bytes > most_bytes) return;
    std::string member = fmt::format("\"{}\":{}", record.number, ToJson(Detail(protocols, record)));
    details.bytes += SizeOnPage(member);
    details.members.push_back(std::move(member));
  });
  if (!read) return Forward(read);

  std::vector<std::string_view> chosen;
  for (auto details = by_weight.rbegin(); details != by_weight.rend(); ++details) {
    for (const std::string& member : details->members) {
      const size_t size = SizeOnPage(member) + 1;  // With its comma.
      if (size > most_bytes) continue;
      most_bytes -= size;
      chosen.emplace_back(member);
    }
  }
  return RecordDetails{.json = "{" + Join(chosen, ",") + "}",
                       .left_out = records.size() - chosen.size()};
}

}  // namespace wiretape

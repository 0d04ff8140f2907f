#include "conformance/report/record_details.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "conformance/report/page.h"
#include "core/base/cut_short.h"
#include "core/base/text.h"
#include "core/names/explanation.h"
#include "core/protocol/record_decoder.h"
#include "core/value/field_path.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

constexpr size_t kLongestValue = 400;
constexpr size_t kMostProperties = 8;

// Cut short and safe to print. Text is quoted, so that it cannot be taken for a number.
std::string Shown(const Value& value) {
  const std::string text = value.is_string() ? value.text() : ToJson(value);
  const std::string shown =
      Printable(text.substr(0, kLongestValue)) + (text.size() > kLongestValue ? "…" : "");
  return value.is_string() && value.style() == Value::Style::kText ? '"' + shown + '"' : shown;
}

// What the fields of one record mean.
class Meanings {
 public:
  // `prefix` is the path of the part of a batch that is explained, or else empty.
  void Add(const std::string& prefix, const Explanation& explanation) {
    for (const EntityField& entity : explanation.entities) {
      if (entity.path.empty()) continue;
      Value id = Value::Array({entity.id, entity.ref.is_alias});
      if (entity.ref.identity != nullptr) id.Push(entity.Title());
      ids_[MemberPath(prefix, entity.path)] = std::move(id);
    }
    for (const Gloss& gloss : explanation.glosses) {
      words_[MemberPath(prefix, gloss.ValuePath())] = gloss.InWords();
      if (gloss.role == Gloss::Role::kProperty) properties_.push_back(gloss.InWords());
    }
  }

  // The entity that the field names, or null.
  const Value* IdAt(const std::string& path) const {
    const auto found = ids_.find(path);
    return found != ids_.end() ? &found->second : nullptr;
  }

  // Adds to the object, by path, those of the field and of the groups that it is in.
  void MoveTo(Value& meanings, const std::string& path) {
    if (words_.empty()) return;
    for (size_t end = path.size(); end != 0 && end != path.npos;
         end = path.find_last_of(".[", end - 1)) {
      if (const auto words = words_.extract(path.substr(0, end)))
        meanings.Add(words.key(), CutShort(words.mapped(), kLongestValue));
    }
  }

  // The first few, on one line.
  std::string Properties() const {
    const size_t shown = std::min(properties_.size(), kMostProperties);
    std::string first = Join(std::span(properties_).first(shown));
    if (shown == properties_.size()) return first;
    return fmt::format("{} and {} more", first, properties_.size() - shown);
  }

 private:
  std::map<std::string, Value> ids_;  // This and the next are by path.
  std::map<std::string, std::string> words_;
  std::vector<std::string> properties_;
};

Meanings MeaningsIn(Directory& directory, const Record& record, const Message& message,
                    const Inspection& inspection) {
  Meanings meanings;
  if (inspection.parts.empty())
    meanings.Add("", ExplainMessage(directory, record, message, inspection));
  size_t part = 0;
  for (const FieldSpan& span : inspection.spans) {
    if (span.mark != Mark::kMessage || part >= inspection.parts.size()) continue;
    meanings.Add(span.path.ToString(),
                 ExplainMessage(directory, record, message.parts[part], inspection.parts[part]));
    ++part;
  }
  return meanings;
}

Value Detail(Directory& directory, const Record& record, const Message* message) {
  if (!HoldsWireBytes(record.kind))
    return Value::Object({{"name", Name(record.kind)}, {"note", Shown(AsText(record.payload))}});
  const ByteView shown =
      record.payload.first(std::min(record.payload.size(), RecordDetails::kMostBytesOfARecord));
  Value detail = Value::Object({{"size", record.payload.size()}, {"hex", Value::Hex(shown)}});
  if (message == nullptr) {
    detail.Add("name", Name(record.kind));
    return detail;
  }

  const Inspection inspection = InspectRecord(directory.protocols(), record, Codec::Detail::kSpans);
  detail.Add("name", inspection.type != nullptr ? inspection.type->name : "");
  if (inspection.outcome != Outcome::kOk) {
    detail.Add("note", Printable(fmt::format("{}: {}", Name(inspection.outcome),
                                             inspection.problem.ToString())));
  }
  Meanings meanings = MeaningsIn(directory, record, *message, inspection);
  if (const std::string properties = meanings.Properties(); !properties.empty())
    detail.Add("properties", CutShort(properties, kLongestValue));
  Value fields = Value::Array();
  Value words = Value::Object();
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    if (span.offset >= shown.size()) return;
    const std::string path = span.path.ToString();
    const Value value = span.value ? Value(Shown(*span.value)) : Value();
    Value& field = fields.Push(Value::Array({path, span.offset, span.size, value}));
    const Value* id = IsEntityMark(span.mark) ? meanings.IdAt(path) : nullptr;
    if (id != nullptr) field.Push(*id);
    meanings.MoveTo(words, path);
  });
  detail.Add("fields", std::move(fields));
  if (words.size() > 0) detail.Add("meanings", std::move(words));
  return detail;
}

}  // namespace

Result<RecordDetails> DetailRecords(const ProtocolList& protocols, Reopen reopen,
                                    const std::map<uint64_t, int>& records, size_t most_bytes) {
  // Which will fit is known only at the end, so each rank may collect a whole page's worth.
  struct DetailsOfOneRank {
    std::vector<std::string> members;
    size_t bytes = 0;
  };
  std::map<int, DetailsOfOneRank, std::greater<>> by_rank;
  RecordDecoder decoder(protocols);
  Directory directory(protocols);
  auto next = records.begin();
  const Status read = ForEachRecord(reopen, [&](const Record& record) {
    while (next != records.end() && next->first < record.number) ++next;
    if (next == records.end()) return;
    const Message* message = record.is_message() ? &decoder.Decode(record) : nullptr;
    directory.Note(record, message);
    if (next->first != record.number || record.is_stand_in()) return;
    DetailsOfOneRank& details = by_rank[next->second];
    if (details.bytes > most_bytes) return;
    std::string member =
        fmt::format("\"{}\":{}", record.number, ToJson(Detail(directory, record, message)));
    details.bytes += SizeOnPage(member);
    details.members.push_back(std::move(member));
  });
  if (!read) return Forward(read);

  std::vector<std::string_view> chosen;
  for (const auto& [rank, details] : by_rank) {
    for (const std::string& member : details.members) {
      const size_t size = SizeOnPage(member) + 1;  // With its comma.
      if (size > most_bytes) continue;
      most_bytes -= size;
      chosen.emplace_back(member);
    }
  }
  return RecordDetails{.json = "{" + Join(chosen, ",") + "}",
                       .left_out = records.size() - chosen.size()};
}

std::string WithRecords(std::string page, std::string_view records) {
  page.insert(page.size() - 1, fmt::format(R"(,"records":{})", records));
  return page;
}

}  // namespace wiretape

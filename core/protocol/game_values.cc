#include "core/protocol/game_values.h"

#include "core/visitors/inspector.h"

namespace wiretape {
namespace {

// {SORT: NAME, FIELD: {...}}, and the "tail" or the "problem" if there is one.
Value ValuesIn(const LaidOutBlob& blob) {
  Arena arena;
  Reader reader({}, blob.bytes, arena);
  reader.LimitValues(MaxLoadedValues(blob.bytes.size()));
  Inspector inspector({}, reader, nullptr);
  blob.layout->visit(inspector, blob.layout->New(arena));
  Value values = Value::Object({{blob.sort, blob.name}, {blob.field, inspector.TakeFields()}});
  if (reader.in().failed()) values.Add("problem", inspector.problem().ToString());
  if (reader.in().remaining() > 0) values.Add("tail", Value::Hex(reader.in().rest()));
  return values;
}

}  // namespace

const BlobLayouts* GameValues::LayoutsOf(const Record& record) {
  const Protocol* protocol = record.is_message() ? decoder_.ProtocolOf(record) : nullptr;
  return protocol != nullptr ? protocol->blobs : nullptr;
}

void GameValues::Note(const Record& record) {
  const BlobLayouts* layouts = LayoutsOf(record);
  if (layouts == nullptr) return;
  for (const Message& unit : decoder_.Decode(record).units()) {
    if (unit.decoded()) layouts->NoteKind(unit, kinds_);
  }
}

std::optional<LaidOutBlob> GameValues::BlobIn(const Record& record, const Message& unit) {
  const BlobLayouts* layouts = LayoutsOf(record);
  if (layouts == nullptr || !unit.decoded()) return std::nullopt;
  return layouts->BlobIn(unit, kinds_);
}

void GameValues::AddTo(const Record& record, Inspection& inspection) {
  if (LayoutsOf(record) == nullptr) return;
  const std::span<const Message> units = decoder_.Decode(record).units();
  for (size_t i = 0; i < units.size(); ++i) {
    Inspection& unit = inspection.parts.empty() ? inspection : inspection.parts[i];
    if (const std::optional<LaidOutBlob> blob = BlobIn(record, units[i]))
      unit.game = ValuesIn(*blob);
  }
}

}  // namespace wiretape

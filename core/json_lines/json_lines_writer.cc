#include "core/json_lines/json_lines_writer.h"

#include <algorithm>

#include "core/base/bytes.h"
#include "core/codec/decoded_fields.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {

void LineWriter::Start(const Record& record) {
  const Link& link = *record.link;
  json_.Clear();
  json_.StartObject();
  if (!record.is_stand_in()) json_.Key("record").Integer(static_cast<int64_t>(record.number));
  if (!record.is_message()) json_.Key("event").Text(Name(record.kind));
  AddIfKnown("protocol", link.protocol);
  if (link.version != 0) json_.Key("version").Integer(link.version);
  AddIfKnown("from", record.from().Label());
  AddIfKnown("to", record.to().Label());
  AddIfKnown("link", link.key);
  AddIfKnown("from_address", record.from().address);
  AddIfKnown("to_address", record.to().address);
  AddIfKnown("captured_at", link.captured_at);
  if (link.is_sliced) json_.Key("sliced").Boolean(true);
  if (record.is_message() || record.delivery != Delivery::kReliable)
    json_.Key("delivery").Text(Name(record.delivery));
  if (record.phase != Phase::kPlay) json_.Key("phase").Text(Name(record.phase));
  json_.Key("time_ns").Wide(record.time_ns);
  if (HoldsWireBytes(record.kind)) {
    json_.Key(record.is_message() ? "hex" : "data").Hex(record.payload);
  } else {
    AddIfKnown("detail", AsText(record.payload));
  }
}

void LineWriter::AddInspection(const Inspection& inspection) {
  json_.Key("message").Write(inspection.type != nullptr ? Value(inspection.type->name) : Value());
  json_.Key("status").Text(Name(inspection.outcome));
  if (inspection.outcome != Outcome::kOk) json_.Key("reason").Text(inspection.problem.ToString());
  Add("fields", inspection.fields);
  Add("game", inspection.game);
  Add("header", inspection.header);
  if (!inspection.tail.empty()) json_.Key("tail").Hex(inspection.tail);
  if (inspection.parts.empty()) return;
  json_.Key("parts").StartArray();
  for (const Inspection& part : inspection.parts) {
    json_.StartObject();
    AddInspection(part);
    json_.EndObject();
  }
  json_.EndArray();
}

void LineWriter::AddMessage(const ProtocolList& protocols, const Record& record,
                            const Message& message) {
  const auto is_ok = [](const Message& unit) { return unit.outcome == Outcome::kOk; };
  if (is_ok(message) && std::ranges::all_of(message.parts, is_ok)) {
    AddSoundMessage(record.context(), message);
  } else {
    AddInspection(InspectRecord(protocols, record));
  }
}

void LineWriter::AddSoundMessage(Context context, const Message& message) {
  json_.Key("message").Text(message.name());
  json_.Key("status").Text(Name(Outcome::kOk));
  WriteFields(context, message, json_.Key("fields"));
  if (message.header != message.type->id) json_.Key("header").Integer(message.header);
  if (!message.tail.empty()) json_.Key("tail").Hex(message.tail);
  if (message.parts.empty()) return;
  json_.Key("parts").StartArray();
  for (const Message& part : message.parts) {
    json_.StartObject();
    AddSoundMessage(context, part);
    json_.EndObject();
  }
  json_.EndArray();
}

void LineWriter::Add(std::string_view key, const Value& value) {
  if (!value.is_null()) json_.Key(key).Write(value);
}

std::string_view LineWriter::Finish() {
  json_.EndObject();
  json_.EndLine();
  return json_.text();
}

void LineWriter::AddIfKnown(std::string_view key, std::string_view text) {
  if (!text.empty()) json_.Key(key).Text(text);
}

}  // namespace wiretape

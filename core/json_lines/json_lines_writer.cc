#include "core/json_lines/json_lines_writer.h"

#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/protocol/record_decoder.h"

namespace wiretape {

Value RecordToLine(const Record& record) {
  Value line = Value::Object();
  const auto add_if_known = [&](std::string_view key, const std::string& text) {
    if (!text.empty()) line.Add(key, text);
  };
  const Link& link = *record.link;
  if (!record.is_stand_in()) line.Add("record", record.number);
  if (!record.is_message()) line.Add("event", Name(record.kind));
  add_if_known("protocol", link.protocol);
  if (link.version != 0) line.Add("version", link.version);
  add_if_known("from", record.from().Label());
  add_if_known("to", record.to().Label());
  add_if_known("link", link.key);
  add_if_known("from_address", record.from().address);
  add_if_known("to_address", record.to().address);
  add_if_known("captured_at", link.captured_at);
  if (link.is_sliced) line.Add("sliced", true);
  if (record.is_message() || record.delivery != Delivery::kReliable) {
    line.Add("delivery", Name(record.delivery));
  }
  if (record.phase != Phase::kPlay) line.Add("phase", Name(record.phase));
  line.Add("time_ns", Value::Wide(record.time_ns));
  if (HoldsWireBytes(record.kind)) {
    line.Add(record.is_message() ? "hex" : "data", Value::Hex(record.payload));
  } else {
    add_if_known("detail", std::string(AsText(record.payload)));
  }
  return line;
}

Value DecodedLine(const ProtocolList& protocols, const Record& record) {
  Value line = RecordToLine(record);
  if (record.is_message()) AddInspection(InspectRecord(protocols, record), line);
  return line;
}

void AddInspection(const Inspection& inspection, Value& line) {
  line.Add("message", inspection.type != nullptr ? Value(inspection.type->name) : Value());
  line.Add("status", Name(inspection.outcome));
  if (inspection.outcome != Outcome::kOk) line.Add("reason", inspection.problem.ToString());
  if (!inspection.fields.is_null()) line.Add("fields", inspection.fields);
  if (!inspection.game.is_null()) line.Add("game", inspection.game);
  if (inspection.header) line.Add("header", inspection.header);
  if (!inspection.tail.empty()) line.Add("tail", Value::Hex(inspection.tail));
  if (inspection.parts.empty()) return;
  Value& parts = line.Add("parts", Value::Array());
  for (const Inspection& part : inspection.parts) AddInspection(part, parts.Push(Value::Object()));
}

}  // namespace wiretape

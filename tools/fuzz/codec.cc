#include "core/json_lines/json_lines_writer.h"
#include "core/protocol/record_decoder.h"
#include "core/record/filters.h"
#include "core/value/json.h"
#include "core/wire/byte_writer.h"
#include "protocols/built_in.h"
#include "recorder/redact/redactor.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {

// A u16 version, a u8 of twice the phase plus one if a client sends, and one message.
void FuzzCodec(std::string_view protocol, ByteView input) {
  const Codec& codec = *BuiltInProtocols().FindCodec(protocol);
  ByteReader in(input);
  const auto link = std::make_shared<Link>();
  link->protocol = protocol;
  link->version = in.Read<uint16_t>();
  link->ends = {{{std::string(codec.traits().roles.front())}, {std::string(kClientRole)}}};
  const auto place = in.Read<uint8_t>();
  const Record record{
      .link = link.get(),
      .sender = static_cast<uint8_t>(place % 2),
      .phase = static_cast<Phase>(place / 2 % (static_cast<int>(Phase::kConfiguration) + 1)),
      .payload = in.rest()};
  const Context context = record.context();

  Arena arena;
  const Message message = codec.Decode(context, record.payload, arena);
  const Inspection inspection = codec.Inspect(context, record.payload, Codec::Detail::kSpans);
  Insist(inspection.outcome == message.outcome, "inspecting and decoding agree");
  ForEachFlatSpan(inspection, [&](const FieldSpan& span) {
    Insist(span.offset + span.size <= record.payload.size(), "fields lie within the message");
  });

  if (message.outcome == Outcome::kOk) {
    ByteWriter out;
    codec.Encode(context, message, out);
    Insist(!out.failed() && Equal(out.bytes(), record.payload), "encoding gives the same bytes");
    LineWriter quick;
    LineWriter inspected;
    quick.Start(record);
    quick.AddMessage(BuiltInProtocols(), record, message);
    inspected.Start(record);
    inspected.AddInspection(inspection);
    const std::string_view text = quick.Finish();
    Insist(text == inspected.Finish(), "a line is the same with an inspection as without");
    const Result<Value> line = ParseJson(text);
    Insist(line && Equal(codec.EncodeFields(context, *line).value_or(Buffer()), record.payload),
           "the fields, by way of JSON, give the same bytes");
  }

  Redactor redactor(BuiltInProtocols(), false);
  const Message redacted = codec.Decode(context, redactor.Redact(record).payload, arena);
  Insist(!message.decoded() || redacted.decoded(), "redacting spoils no message");
}

}  // namespace wiretape::fuzz

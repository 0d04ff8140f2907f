// Users' schemas, and traffic of the protocols that they define.

#include <algorithm>
#include <set>

#include "conformance/check/misreading.h"
#include "conformance/loaded/samples.h"
#include "core/wire/byte_reader.h"
#include "protocols/built_in.h"
#include "recorder/flows/flow_reader.h"
#include "recorder/flows/recorder.h"
#include "tools/fuzz/schema_generator.h"
#include "tools/fuzz/targets.h"

namespace wiretape::fuzz {
namespace {

void CheckMessage(const Codec& codec, Context context, ByteView bytes) {
  Arena arena;
  const Message message = codec.Decode(context, bytes, arena);
  const Inspection inspection = codec.Inspect(context, bytes, Codec::Detail::kSpans);
  Insist(inspection.outcome == message.outcome, "inspecting and decoding agree");
  if (message.outcome != Outcome::kOk) return;
  ByteWriter out;
  codec.Encode(context, message, out);
  Insist(!out.failed() && Equal(out.bytes(), bytes), "encoding gives the same bytes");
  Insist(CompareReadings({context, message}, {context, message}).misreading.empty(),
         "a version reads its own messages");
  std::ignore = codec.EncodeFields(
      context, Value::Object({{"message", message.name()}, {"fields", inspection.fields}}));
}

// Each piece is a u8, a u8 size and the bytes. The first u8 has the side in bit 0, a hole in bit 1
// and the version in bit 2. A piece is taken as a message, and as a packet of the schema's framing.
void CheckTraffic(const ProtocolList& protocols, const Protocol& protocol, ByteView pieces) {
  const Codec& codec = protocol.codec;
  const std::vector<int>& versions = codec.traits().versions;
  const TrafficHints hints{std::string(protocol.name()), versions.front()};
  RecordQueue queue(protocols, kSecond);
  std::set<std::string> notes;
  MemoryBudget budget;
  const std::optional<Framing>& framing = RecorderOf(&protocol).framing;
  FlowReader reader(protocols, framing ? framing->transport : Transport::kUdp,
                    Flow({Address{.port = 50'000}, Address{.port = 7000}}, hints, queue, notes),
                    budget);
  reader.flow().start_seen = pieces.size() % 2 == 0;

  const auto link = std::make_shared<Link>();
  link->id = UINT16_MAX;
  link->protocol = protocol.name();
  link->version = versions.back();
  link->ends = {{{std::string(codec.traits().roles.back()), "a"},
                 {std::string(codec.traits().roles.back()), "b"}}};
  link->schema = protocol.schema;
  std::vector<OwnedRecord> records;
  for (ByteReader in(pieces); in.remaining() > 1;) {
    const auto flags = in.Read<uint8_t>();
    const size_t size = in.Read<uint8_t>();
    const Buffer bytes = ToBuffer(in.Take(std::min(size, in.remaining())));
    const auto side = static_cast<uint8_t>(flags & 1);
    CheckMessage(codec, {(flags & 4) != 0 ? versions.back() : versions.front(), side == 0}, bytes);
    records.emplace_back(
        Record{.number = records.size(), .link = link.get(), .sender = side, .payload = bytes});
    reader.flow().NoteHeard(side);
    reader.Receive({side, bytes, (flags & 2U)});
  }
  reader.Finish(0);
  reader.Conclude();
  queue.Close();
  while (const Record* framed = queue.Pop()) {
    Record record = *framed;
    record.number = records.size();
    records.emplace_back(record);
  }
  VectorSource source(records);
  Exercise(source);
}

void CheckSchema(std::string text, ByteView pieces) {
  ProtocolList protocols = BuiltInProtocols();
  const Status added =
      protocols.AddSchema(std::make_shared<SchemaFile>("fuzz.wire", std::move(text)), "fuzz.wire");
  if (!added) {
    Insist(added.error().message.starts_with("fuzz.wire:"), "a mistake has a place");
    return;
  }
  const Protocol& protocol = *protocols.begin();
  CheckTraffic(protocols, protocol, pieces);

  // Making samples takes far longer than all the rest, so few inputs do it.
  constexpr size_t kInputsForEachSampling = 16;
  const Codec& codec = protocol.codec;
  const Context context{codec.traits().reference_version};
  const std::vector<const MessageType*> types = codec.CatalogFor(context)->types();
  if (!codec.traits().is_loaded || types.empty() || pieces.size() % kInputsForEachSampling != 1)
    return;
  const MessageType& type = *types[pieces.front() % types.size()];
  for (const Buffer& sample : loaded::SamplesOf(codec, context, type, Random(1)).messages) {
    CheckMessage(codec, context, sample);
    CheckMessage(codec, {codec.traits().versions.front()}, sample);
  }
}

}  // namespace

// The text of a schema, then a zero byte, then pieces of traffic.
void FuzzUsersSchema(std::string_view /*protocol*/, ByteView input) {
  const size_t end = std::min(AsText(input).find('\0'), input.size());
  CheckSchema(std::string(AsText(input.first(end))),
              input.subspan(std::min(end + 1, input.size())));
}

// A u8 size, so many choices for GenerateSchema, then pieces of traffic.
void FuzzEngine(std::string_view /*protocol*/, ByteView input) {
  ByteReader in(input);
  const size_t size = in.Read<uint8_t>();
  const ByteView choices = in.Take(std::min(size, in.remaining()));
  CheckSchema(GenerateSchema(choices), in.rest());
}

}  // namespace wiretape::fuzz

// Redaction is safe by default: in every Minecraft layout, all text, blobs and UUIDs go unless they
// are marked as public.

#include <gmock/gmock.h>

#include <set>

#include "conformance/suite/generator.h"
#include "core/codec/decoded_fields.h"
#include "core/testing/script.h"
#include "core/value/json.h"
#include "protocols/built_in.h"
#include "recorder/redact/redactor.h"

namespace wiretape {
namespace {

constexpr char kPlanted = '~';  // No pseudonym has it.

// Fills each text, blob and UUID with kPlanted, apart from those that are public, whose names it
// adds.
void Plant(const Codec& codec, Context context, Buffer& bytes,
           std::set<std::string>& public_fields) {
  for (const FieldSpan& span : codec.Inspect(context, bytes, Codec::Detail::kSpans).spans) {
    if (span.content.empty()) continue;
    if (span.mark == Mark::kPublic) {
      const std::string path = span.path.ToString();
      public_fields.insert(path.substr(path.rfind('.') + 1));
    } else {
      std::fill_n(bytes.begin() + (span.content.data() - bytes.data()), span.content.size(),
                  kPlanted);
    }
  }
}

void ExpectNoneSurvives(const Codec& codec, Context context, const Buffer& bytes) {
  const auto link = std::make_shared<Link>();
  link->protocol = codec.name();
  link->version = context.version;
  link->ends = {{{"server"}, {"client"}}};
  Redactor redactor(BuiltInProtocols(), /*keep_opaque=*/false);
  const Record redacted = redactor.Redact({.link = link.get(),
                                           .sender = static_cast<uint8_t>(context.from_client),
                                           .phase = context.phase,
                                           .payload = bytes});
  const Inspection after = codec.Inspect(context, redacted.payload, Codec::Detail::kSpans);
  EXPECT_EQ(after.outcome, Outcome::kOk) << after.problem.ToString();
  for (const FieldSpan& span : after.spans)
    EXPECT_FALSE(AsText(span.content).contains("~~")) << span.path.ToString();
}

TEST(RedactionTest, NoPlantedValueSurvivesInAnyLayout) {
  Random random(1);
  std::set<const Layout*> tried;
  std::set<std::string> public_fields;
  for (const std::string_view protocol : {"java", "bedrock", "beta"}) {
    const Codec& codec = *BuiltInProtocols().FindCodec(protocol);
    for (const int version : codec.traits().versions) {
      for (const Context context : codec.ContextsOf(version)) {
        for (const MessageType* type : codec.CatalogFor(context)->types()) {
          if (type->layout == nullptr) continue;
          if (!tried.insert(type->layout).second) continue;
          SCOPED_TRACE(fmt::format("{} {} {}", protocol, version, type->name));
          for (int i = 0; i < 4; ++i) {
            Buffer bytes =
                Generate(codec, context, *type, {}, Variation::kEveryBranch, random).value();
            Plant(codec, context, bytes, public_fields);
            ExpectNoneSurvives(codec, context, bytes);
          }
        }
      }
    }
  }
  // Names from the game's registries, and the words by which a layout chooses what follows.
  EXPECT_THAT(public_fields, testing::IsSubsetOf({"actor_type", "motif", "name", "inventory_type",
                                                  "kind", "parser", "type", "position_type",
                                                  "descriptor_type", "destination_identifier"}));
}

std::vector<std::string> InWords(const std::vector<PrivateField>& fields, const Message& message) {
  std::vector<std::string> words;
  words.reserve(fields.size());
  for (const auto& [name, content_kind, mark, bytes] : fields) {
    words.push_back(fmt::format("{}: kind {}, mark {}, {} bytes at {}", name,
                                static_cast<int>(content_kind), static_cast<int>(mark),
                                bytes.size(), bytes.data() - message.bytes.data()));
  }
  return words;
}

void ExpectSameAsInspection(const Codec& codec, Context context, const Buffer& bytes) {
  Arena arena;
  const Message message = codec.Decode(context, bytes, arena);
  const Inspection inspection = codec.Inspect(context, bytes, Codec::Detail::kSpans);
  JsonWriter json;
  WriteFields(context, message, json);
  EXPECT_EQ(json.text(), ToJson(inspection.fields));

  std::vector<PrivateField> quick;
  std::vector<PrivateField> inspected;
  FindPrivateFields(message, inspection, inspected);
  if (FindPrivateFields(context, message, quick)) {
    EXPECT_EQ(InWords(quick, message), InWords(inspected, message));
  }
}

TEST(RedactionTest, TheQuickWaysFindWhatAnInspectionDoesInAnyLayout) {
  Random random(2);
  std::set<const Layout*> tried;
  for (const Protocol& protocol : BuiltInProtocols()) {
    const Codec& codec = protocol.codec;
    for (const int version : codec.traits().versions) {
      // A compiled layout serves every version.
      if (protocol.name() == "nebula") tried.clear();
      for (const Context context : codec.ContextsOf(version)) {
        for (const MessageType* type : codec.CatalogFor(context)->types()) {
          if (type->layout == nullptr || !tried.insert(type->layout).second) continue;
          SCOPED_TRACE(fmt::format("{} {} {}", codec.name(), version, type->name));
          for (int i = 0; i < 4; ++i) {
            ExpectSameAsInspection(
                codec, context,
                Generate(codec, context, *type, {}, Variation::kEveryBranch, random).value());
          }
        }
      }
    }
  }
}

TEST(RedactionTest, NebulasLaterMessagesLoseWhatIsPersonal) {
  const Codec& codec = *BuiltInProtocols().FindCodec("nebula");
  const auto link = std::make_shared<Link>();
  link->protocol = codec.name();
  link->version = 33;
  const auto redacted = [&](std::string_view content) {
    const Buffer bytes = codec.EncodeFields({33}, QuotedJson(content)).value();
    Redactor redactor(BuiltInProtocols(), /*keep_opaque=*/false);
    return codec.Inspect({33}, redactor.Redact({.link = link.get(), .payload = bytes}).payload)
        .fields;
  };
  const Value request = redacted(R"({'message':'ClientRequestRouted','fields':{'client_id':5,
      'identity':'~~~~','claims':[['~~~','~~~']],'has_pawn_position':true,'pawn_position':[1,2,3],
      'args':'7e7e'}})");
  EXPECT_FALSE(ToJson(request).contains('~'));
  EXPECT_EQ(request["pawn_position"], QuotedJson("[0,0,0]"));
  EXPECT_EQ(request["args"], "0000");
  EXPECT_EQ(request["client_id"], "5");

  const Value handoff = redacted(
      "{'message':'PortalHandoff','fields':{'near_container_id':'rt_7','links':[{'party':'~~~~'}]}"
      "}");
  EXPECT_FALSE(ToJson(handoff).contains('~'));
  EXPECT_EQ(handoff["near_container_id"], "rt_7");
  const Value links = redacted("{'message':'PortalLinks','fields':{'upserts':[{'party_hash':9}]}}");
  EXPECT_EQ(links["upserts"].items()[0]["party_hash"], "0");
  EXPECT_EQ(redacted("{'message':'OwnerState','fields':{'events':'7e'}}")["events"], "00");
}

}  // namespace
}  // namespace wiretape

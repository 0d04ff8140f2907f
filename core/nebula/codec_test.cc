#include "core/nebula/codec.h"

#include <gmock/gmock.h>

#include "core/nebula/messages.h"
#include "core/testing/vectors.h"

namespace wiretape::nebula {
namespace {

using ::testing::HasSubstr;

std::vector<Value> Vectors(std::string_view file) {
  return ReadJsonLines(fmt::format("corpora/nebula/vectors/{}.jsonl", file));
}

Context ContextOf(const Value& vector) { return {static_cast<int>(vector["protocol"].integer())}; }

Value Content(const Value& vector, Value fields) {
  return Value::Object({{"message", vector["message"]}, {"fields", std::move(fields)}});
}

std::string Encoded(int version, std::string_view json) {
  const Result<Buffer> bytes = GetCodec().EncodeFields({version}, Json(json));
  return bytes ? ToHex(*bytes) : bytes.error().message;
}

void ExpectNear(const Value& expected, const Value& actual) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(actual.items()[i].real(), expected.items()[i].real(), 2e-6);
  }
}

// The list of a message whose items have rotations, if it has one.
std::string_view ListOfPoses(const Value& fields) {
  return fields.Find("poses") != nullptr && fields.size() == 1 ? "poses" : "entries";
}

// Compares the computed rotations, then leaves in `actual` only what the vectors list.
void ReconcileRotations(const Value& expected, Value& actual) {
  const std::string_view list = ListOfPoses(expected);
  for (size_t i = 0; i < expected[list].size(); ++i) {
    Value& item = actual.Find(list)->items()[i];
    for (const char* computed : {"local_rotation", "rotation", "forward"}) {
      const Value* theirs = expected[list].items()[i].Find(computed);
      if (theirs == nullptr) continue;
      ExpectNear(*theirs, item[computed]);
      item.Set(computed, *theirs);
    }
    for (const char* sent : {"rotation_euler", "rotation_packed", "rotation_packed48",
                             "rotation_quaternion", "facing"}) {
      item.Erase(sent);
    }
  }
  // The vectors' reader is from before this field.
  if (actual["held"].is_null()) actual.Erase("held");
}

// The vectors' reader of 19 is from alpha.31, and ours is from alpha.32, which added a section.
Members MembersAt(int version) { return version == 19 ? Members::kExpected : Members::kAll; }

// Where upstream's reader loses what the wire holds, and ours keeps it.
const Value& KeptExactly() {
  static const Value kFields = Json(R"({
    "spawn/claims-duplicate-name": {"owner_claims": [["a", "1"], ["b", "2"], ["a", "3"]]},
    "spawn/f16-signalling-nan": {"cost_weight": "NaN:7f802000"}
  })");
  return kFields;
}

class MessageVectorsTest : public testing::TestWithParam<const char*> {
 protected:
  void ForEach(FunctionRef<void(const Value&, const Buffer&)> test) {
    for (const Value& vector : Vectors(GetParam())) {
      SCOPED_TRACE(vector["name"].text());
      test(vector, HexOf(vector));
    }
  }
};

TEST_P(MessageVectorsTest, DecodeToTheirFieldsOrTheirError) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    Inspection inspection = GetCodec().Inspect(ContextOf(vector), bytes);
    EXPECT_EQ(inspection.type->name, vector["message"].text());
    ASSERT_EQ(inspection.outcome == Outcome::kMalformed, !vector["error"].is_null());
    if (!vector["error"].is_null()) return;
    EXPECT_EQ(inspection.tail.size(), vector["unread"].integer());

    Value expected = vector["fields"];
    const Value& exact = KeptExactly()[vector["name"].text()];
    for (const std::string& key : exact.keys()) expected.Set(key, exact[key]);
    if (vector["name"].text() == "spawn/identity-invalid-utf8") {
      const Buffer raw = HexOf(inspection.fields["owner_identity"]);
      EXPECT_EQ(Json(ToJson(AsText(raw))), expected["owner_identity"]);
      expected.Set("owner_identity", inspection.fields["owner_identity"]);
    }
    ReconcileRotations(expected, inspection.fields);
    EXPECT_EQ(Differs(expected, inspection.fields, MembersAt(ContextOf(vector).version)), "");
  });
}

TEST_P(MessageVectorsTest, SurviveTheRoundTripUnlessNoWriterSpellsThemSo) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    if (!vector["error"].is_null()) return;
    const Outcome outcome = CheckRoundTrip(GetCodec(), ContextOf(vector), bytes);
    if (vector["reencoded_hex"].is_null()) {
      EXPECT_EQ(outcome, Outcome::kOk);
    }
    if (KeptExactly().Find(vector["name"].text()) != nullptr) {
      EXPECT_EQ(Reencoded(GetCodec(), ContextOf(vector), bytes), ToHex(bytes));
    }
  });
}

TEST_P(MessageVectorsTest, EncodeFromTheirFieldsAsUpstreamDoes) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    const bool lists_less = vector["fields"][ListOfPoses(vector["fields"])].size() > 0 ||
                            vector["name"].text() == "spawn/f16-signalling-nan";
    if (!vector["error"].is_null() || lists_less) return;
    const Value& reencoded = vector["reencoded_hex"];
    EXPECT_EQ(ToHex(GetCodec().EncodeFields(ContextOf(vector), vector).value()),
              reencoded.is_null() ? ToHex(bytes) : reencoded.text());
  });
}

TEST_P(MessageVectorsTest, EncodeFromWhatUpstreamsWriterWasGiven) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    const Value& given = vector["writer_input"];
    if (given.is_null() || given.Find("entries") != nullptr) return;
    Value fields = vector["fields"];
    for (const std::string& key : given.keys()) {
      if (key != "entity") fields.Set(key, given[key]);
    }
    for (const std::string& key : given["entity"].keys()) {
      fields.Find("entity")->Set(key, given["entity"][key]);
    }
    const Result<Buffer> encoded =
        GetCodec().EncodeFields(ContextOf(vector), Content(vector, fields));
    if (given["owner_claims"].size() > 0) {
      // Upstream drops claims that break the limits without a word. We say so.
      EXPECT_THAT(encoded.error().message, HasSubstr("claim"));
    } else {
      EXPECT_EQ(ToHex(encoded.value()), ToHex(bytes));
    }
  });
}

TEST_P(MessageVectorsTest, AreReadByOtherVersionsAsUpstreamReadsThem) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    for (const Value* readers : {&vector["older_readers"], &vector["newer_readers"]}) {
      for (const std::string& version : readers->keys()) {
        SCOPED_TRACE(version);
        const Value& expected = (*readers)[version];
        const Inspection read = GetCodec().Inspect({std::stoi(version)}, bytes);
        ASSERT_EQ(read.outcome == Outcome::kMalformed, expected["outcome"].text() == "error");
        if (read.outcome == Outcome::kMalformed) continue;
        const bool agrees = Differs(vector["fields"], read.fields, Members::kShared).empty();
        EXPECT_EQ(agrees ? "agree" : "misread", expected["outcome"].text());
        if (!agrees) {
          EXPECT_EQ(Differs(expected["fields"], read.fields), "");
        }
        if (version != "19" || vector["message"].text() != "AuthorityTransfer") {
          EXPECT_EQ(read.tail.size(), expected["unread"].integer());
        }
      }
    }
  });
}

TEST_P(MessageVectorsTest, KeepTheirPromisesWhenCutOrAltered) {
  ForEach([](const Value& vector, const Buffer& bytes) {
    CheckMutations(GetCodec(), ContextOf(vector), bytes);
  });
}

INSTANTIATE_TEST_SUITE_P(Nebula, MessageVectorsTest,
                         testing::Values("spawn", "transfer", "other-messages", "reader-edges",
                                         "messages-26-33", "reader-edges-26-33"));

TEST(SpawnTest, ForClientMatchesUpstream) {
  int compared = 0;
  for (const Value& vector : Vectors("spawn")) {
    if (vector["for_client_hex"].is_null()) continue;
    Arena arena;
    const Buffer bytes = HexOf(vector);
    const Message message = GetCodec().Decode(ContextOf(vector), bytes, arena);
    ByteWriter out;
    Encode(IdOf(message), ForClient(message.As<Spawn>()), out, ContextOf(vector).version);
    EXPECT_EQ(ToHex(out.bytes()), vector["for_client_hex"].text()) << vector["name"].text();
    ++compared;
  }
  EXPECT_GE(compared, 30);
}

TEST(PrimitivesTest, MatchUpstream) {
  Arena arena;
  for (const Value& vector : Vectors("primitives")) {
    SCOPED_TRACE(ToJson(vector));
    const Buffer bytes = HexOf(vector);
    if (vector["type"].text() == "f16") {
      float input = 0;
      ASSERT_TRUE(FromValue(vector["input"], input, arena));
      EXPECT_EQ(FloatToHalf(input), Load<uint16_t>(bytes.data()));
      EXPECT_EQ(ToValue(HalfToFloat(Load<uint16_t>(bytes.data()))), vector["decoded"]);
    } else {
      Quaternion input;
      ASSERT_TRUE(FromValue(vector["input"], input, arena));
      EXPECT_EQ(PackRotation(input), Load<uint32_t>(bytes.data()));
      ExpectNear(vector["decoded"], ToValue(UnpackRotation(Load<uint32_t>(bytes.data()))));
    }
  }
}

TEST(CatalogTest, HasAll46MessagesAndTheShortestFormsHaveTheirKnownSizes) {
  EXPECT_EQ(GetCodec().CatalogFor({25})->types().size(), 46);
  EXPECT_EQ(Encoded(25, R"({"message":"EntitySpawn"})").size(), 2 * 102);
  EXPECT_EQ(Encoded(25, R"({"message":"AuthorityTransfer"})").size(), 2 * 143);
  EXPECT_EQ(Encoded(18, R"({"message":"AuthorityTransfer"})").size(), 2 * (143 - 19));
}

TEST(CatalogTest, LaterVersionsAddTheirMessages) {
  for (const auto& [version, count] : {std::pair{26, 47}, {27, 47}, {28, 52}, {32, 53}, {33, 56}})
    EXPECT_EQ(GetCodec().CatalogFor({version})->types().size(), count) << version;
  EXPECT_EQ(GetCodec().CatalogFor({17}), nullptr);
  EXPECT_EQ(GetCodec().CatalogFor({34}), nullptr);
}

TEST(CatalogTest, WhatAGatewayRewritesForEachClientIsNotPromised) {
  const auto is_promised = [](std::string_view message, int writer) {
    return GetCodec().PromisesTolerance(*GetCodec().CatalogFor({writer})->Find(message), writer,
                                        writer - 1);
  };
  EXPECT_FALSE(is_promised("WorldState", 30));
  EXPECT_TRUE(is_promised("WorldState", 31));
  EXPECT_FALSE(is_promised("FarEntities", 32));
  EXPECT_TRUE(is_promised("OwnerState", 29));
  EXPECT_TRUE(is_promised("ContainerOwnership", 27));
  EXPECT_FALSE(is_promised("ContainerOwnership", 28));
}

TEST(CatalogTest, WhatTheFirstReleasesRedactionLeftOfALaterMessageIsOpaque) {
  const auto outcome = [](int version) {
    return GetCodec().Inspect({.version = version, .is_redacted = true}, Buffer{14}).outcome;
  };
  EXPECT_EQ(outcome(29), Outcome::kMalformed);
  EXPECT_EQ(outcome(30), Outcome::kOpaque);
}

TEST(FarEntryTest, ItsFlagsFollowFromItsFields) {
  const std::string bytes = Encoded(33, R"({"message":"FarEntities",
      "fields":{"entries":[{"slot":3,"age":0.25,"from_replica":true}]}})");
  EXPECT_EQ(bytes.substr(32, 2), "38");
  EXPECT_EQ(bytes.substr(56, 8), "0300fa00");
  const std::string with_unknown_flag = bytes.substr(0, 32) + "78" + bytes.substr(34);
  EXPECT_EQ(GetCodec().Inspect({33}, FromHex(with_unknown_flag).value()).outcome,
            Outcome::kNonCanonical);
}

TEST(InstanceTest, HeldIsKeptWhetherItIsTrueFalseOrAbsent) {
  const std::string absent = Encoded(28, R"({"message":"InstanceReady"})");
  for (const auto& [byte, held] : {std::pair{"", "null"}, {"00", "false"}, {"01", "true"}}) {
    const Buffer bytes = FromHex(absent + byte).value();
    EXPECT_EQ(CheckRoundTrip(GetCodec(), {28}, bytes), Outcome::kOk);
    EXPECT_EQ(GetCodec().Inspect({28}, bytes).fields["held"], Json(held));
  }
}

TEST(LayoutPrinterTest, ItShowsEveryBranchOfTheVersion) {
  const auto spelt = [](int version, std::string_view message) {
    return GetCodec()
        .SpellLayout({version}, *GetCodec().CatalogFor({version})->Find(message))
        .value();
  };
  EXPECT_EQ(spelt(25, "ClientFocusHint"),
            "  generation: u8\n  clear: u8, of which bit 0 counts\n  if not clear:\n"
            "    x: f64\n    y: f64\n    z: f64\n");
  EXPECT_THAT(spelt(30, "WorldState"), HasSubstr("    fields: u16\n    ext: u8\n"));
  EXPECT_THAT(spelt(30, "WorldState"), HasSubstr("rotation_packed48: u16 of bits 47-32"));
  EXPECT_THAT(spelt(29, "WorldState"), testing::Not(HasSubstr("ext")));
  EXPECT_THAT(spelt(25, "EntitySpawn"),
              HasSubstr("  section, read with 8 bytes left:\n    driver_client_id: u64\n"));
}

TEST(CatalogTest, TheByteThatVersion23AddedIsMandatory) {
  const Buffer old_form = FromHex("070a00").value();
  EXPECT_EQ(GetCodec().Inspect({22}, old_form).outcome, Outcome::kOk);
  EXPECT_EQ(GetCodec().Inspect({23}, old_form).problem.ToString(),
            "field server_shutdown at byte 3: needs 1 byte, 0 left");
}

TEST(BatchTest, TakesItsOutcomeFromItsParts) {
  const auto inspect = [](std::string_view hex) {
    const Buffer bytes = FromHex(hex).value();
    const Inspection batch = GetCodec().Inspect({25}, bytes);
    return fmt::format("{} {}", Name(batch.outcome), batch.problem.ToString());
  };
  EXPECT_EQ(inspect("12 0200 0100 18 0100 63"), "ok ");
  EXPECT_THAT(inspect("12 0100 0100 63"), HasSubstr("opaque"));
  EXPECT_EQ(inspect("12 0200 0100 18 0300 220100"),
            "malformed field items[1].have_seq at byte 9: needs 4 bytes, 2 left");
  EXPECT_EQ(inspect("12 0100 0300 120000"),
            "malformed field items[0] at byte 5: a batch inside a batch");
}

TEST(FieldsTest, ABatchItemMayBeWrittenAsFields) {
  EXPECT_EQ(Encoded(25, R"({"message":"Batch","fields":{"items":["18",
                           {"message":"InterestResync","fields":{"have_seq":7}}]}})"),
            "12020001001805002207000000");
}

TEST(FieldsTest, MistakesAreNamed) {
  EXPECT_EQ(Encoded(25, R"({"message":"EntityForget","fields":{"epoc":3}})"),
            "fields: there is no field \"epoc\" here; there are: net_id, epoch");
  EXPECT_EQ(Encoded(25, R"({"message":"WorldState","fields":{"entries":[{"epoch":-1}]}})"),
            "fields.entries[0].epoch: expected a whole number from 0 to 4294967295, got -1");
  EXPECT_THAT(Encoded(24, R"({"message":"DriveInput"})"), HasSubstr("nebula 24 has no layout"));
}

}  // namespace
}  // namespace wiretape::nebula

#include "recorder/redact/redactor.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "recorder/redact/test_protocols.h"

namespace wiretape {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class RedactorTest : public testing::Test {
 protected:
  // Redacts one line of JSON, and checks that a message keeps its outcome.
  Record Redact(std::string_view line) { return Redact(line, redactor_); }

  Record Redact(std::string_view line, Redactor& redactor) {
    script_.Line(line);
    const Record original = script_.records().back().view();
    const Record redacted = redactor.Redact(original);
    if (original.is_message()) {
      const Inspection before = InspectRecord(TestProtocols(), original);
      const Inspection after = InspectRecord(TestProtocols(), redacted);
      EXPECT_EQ(after.outcome, before.outcome) << after.problem.ToString();
      EXPECT_EQ(after.opacity, before.opacity);
    }
    return redacted;
  }

  std::string Hex(std::string_view line) { return ToHex(Redact(line).payload); }
  Value Fields(std::string_view line) {
    return InspectRecord(TestProtocols(), Redact(line)).fields;
  }

  Script script_{TestProtocols(), {.protocol = "toy", .version = 1}};
  Redactor redactor_{TestProtocols(), /*keep_opaque=*/false};
};

TEST_F(RedactorTest, TextBecomesAPseudonymAndNumbersStay) {
  EXPECT_EQ(Fields("{'message':'Spawn','fields':{'id':7,'name':'Alexa'}}"),
            QuotedJson("{'id':7,'name':'anon1'}"));
  EXPECT_EQ(Hex("{'hex':'03 07000000 0900 05000000'}"), "0307000000090005000000");
}

TEST_F(RedactorTest, ACredentialIsBlankedAndStaysRecognisable) {
  EXPECT_EQ(Fields("{'message':'Login','fields':{'user':'Alexa','password':'abc'}}"),
            QuotedJson("{'user':'anon1','password':'***'}"));
}

TEST_F(RedactorTest, AMessageThatTheCallerDecodedGivesTheSameBytes) {
  script_.Line("{'message':'Login','fields':{'user':'Bo','password':'abc'}}");
  script_.Line("{'message':'Spawn','fields':{'id':7,'name':'Bo'}}");
  RecordDecoder decoder(TestProtocols());
  std::vector<std::string> payloads;
  for (const OwnedRecord& record : script_.records()) {
    payloads.push_back(
        ToHex(redactor_.Redact(record.view(), &decoder.Decode(record.view())).payload));
  }
  EXPECT_THAT(payloads, testing::ElementsAre("01025f31032a2a2a", "0207000000025f31"));
}

TEST_F(RedactorTest, OnlyTheIdOfAMessageWithoutALayoutStays) {
  EXPECT_EQ(Hex("{'hex':'09 426f'}"), "09");
  EXPECT_EQ(redactor_.opaque_records(), 1);
}

TEST_F(RedactorTest, AMalformedMessageStaysMalformedWithoutItsText) {
  EXPECT_EQ(Hex("{'hex':'02 07000000 09 426f'}"), "0207000000000000");
  // Zeros would make this one a spawn with an empty name.
  EXPECT_EQ(Hex("{'hex':'02 07000000 09'}"), "0207000000ff");
}

TEST_F(RedactorTest, EventsLoseTheirWordsAndTheirBytes) {
  EXPECT_EQ(Hex("{'event':'close','detail':'Alexa left'}"), "");
  EXPECT_EQ(Hex("{'event':'raw','data':'426f'}"), "");
  EXPECT_EQ(redactor_.opaque_records(), 1);
}

TEST_F(RedactorTest, OpaqueBytesAreKeptOnRequest) {
  Redactor keeping(TestProtocols(), /*keep_opaque=*/true);
  EXPECT_EQ(ToHex(Redact("{'hex':'09426f'}", keeping).payload), "09426f");
  EXPECT_EQ(ToHex(Redact("{'event':'raw','data':'426f'}", keeping).payload), "426f");
  EXPECT_EQ(ToHex(Redact("{'event':'close','detail':'Bo'}", keeping).payload), "");
}

TEST_F(RedactorTest, ALinkLosesItsClientsNameAndItsAddresses) {
  const Record record = Redact(
      "{'from':'server:eu1','to':'client:Alexa','captured_at':'client:Alexa','link':'Alexa',"
      "'from_address':'203.0.113.7:4000','hex':'0407000000'}");
  EXPECT_EQ(record.from().Label(), "server:eu1");
  EXPECT_EQ(record.from().address, "[2001:db8:1::0:1]:4000");
  EXPECT_EQ(record.to().Label(), "client:anon1");
  EXPECT_EQ(record.link->captured_at, "client:anon1");
  EXPECT_EQ(record.link->key, "0");
}

TEST_F(RedactorTest, AServerThatIsNamedByItsHostLosesThatName) {
  EXPECT_THAT(Redact("{'from':'server:eu1.example','hex':'0407000000'}").from().name,
              StartsWith("[2001:db8:"));
}

TEST_F(RedactorTest, ANilUuidStaysNilAndASeedGoes) {
  const std::string java = "{'protocol':'java','version':775,";
  const std::string nil(32, '0');
  const Value removed = Fields(java + "'message':'player_remove','fields':{'players':['" + nil +
                               "','" + std::string(32, 'c') + "']}}");
  EXPECT_EQ(removed["players"], Value::Array({nil, nil.substr(1) + "1"}));
  const Value respawn =
      Fields(java + "'message':'respawn','fields':{'world_state':{'hashed_seed':'99'}}}");
  EXPECT_EQ(respawn["world_state"]["hashed_seed"].text(), "0");
}

TEST_F(RedactorTest, WhatALayoutOnTrustCannotFinishKeepsOnlyItsId) {
  const std::string text = ToHex(AsBytes("text that update_health reads as numbers"));
  EXPECT_EQ(Hex("{'protocol':'java','version':775,'hex':'68" + text + "'}"),
            "68" + std::string(text.size(), '0'));
}

TEST_F(RedactorTest, ACheckedPacketWithAnUnknownPartDoesNotBecomeMalformed) {
  // An item with a component, and then a particle, of the unknown type 0x7f.
  EXPECT_THAT(Hex("{'protocol':'java','version':770,'hex':'5c010807010101007f426fff'}"),
              Not(HasSubstr("426f")));
  EXPECT_THAT(Hex("{'protocol':'java','version':770,'hex':'5c010a117f426fff'}"),
              Not(HasSubstr("426f")));
}

TEST_F(RedactorTest, APacketThatWasCutToItsIdStaysMalformed) {
  const Record redacted =
      Redact("{'protocol':'java','version':767,'from_address':'10.0.0.1:25565','hex':'01'}");
  EXPECT_EQ(InspectRecord(TestProtocols(), redacted).outcome, Outcome::kMalformed);
}

class NebulaRedactorTest : public RedactorTest {
 protected:
  static std::string Line(std::string_view message, std::string_view fields) {
    return fmt::format("{{'protocol':'nebula','version':25,'message':'{}','fields':{}}}", message,
                       fields);
  }
};

TEST_F(NebulaRedactorTest, AServersIdStaysUnlessItIsAHost) {
  EXPECT_EQ(Fields(Line("Hello", "{'role':2,'id':'g0'}"))["id"].text(), "g0");
  EXPECT_EQ(
      Fields(Line("AuthorityTransfer", "{'session_gateway':'a.org#7'}"))["session_gateway"].text(),
      "anon1#7");
}

TEST_F(NebulaRedactorTest, EqualVariablesStayEqual) {
  EXPECT_EQ(Fields(Line("EntityVars", "{'vars':'426f'}"))["vars"].text(), "0001");
  EXPECT_EQ(Fields(Line("EntityVars", "{'vars':'416c'}"))["vars"].text(), "0002");
  EXPECT_EQ(Fields(Line("EntityVars", "{'vars':'426f'}"))["vars"].text(), "0001");
}

TEST_F(NebulaRedactorTest, EachPartOfABatchIsRedacted) {
  const std::string kick = "{'message':'Kicked','fields':{'reason':'Alexa'}}";
  const Record batch = Redact(Line("Batch", "{'items':[" + kick + "," + kick + "]}"));
  const Inspection inspection = InspectRecord(TestProtocols(), batch);
  ASSERT_EQ(inspection.parts.size(), 2);
  for (const Inspection& part : inspection.parts) EXPECT_EQ(part.fields["reason"].text(), "anon1");
}

TEST_F(NebulaRedactorTest, ATailThatNoVersionExplainsIsZeroed) {
  EXPECT_EQ(Hex("{'protocol':'nebula','version':25,'message':'Goodbye','tail':'426f'}"), "180000");
}

}  // namespace
}  // namespace wiretape

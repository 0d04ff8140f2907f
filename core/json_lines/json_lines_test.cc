#include <gmock/gmock.h>

#include <algorithm>

#include "core/json_lines/json_lines_reader.h"
#include "core/json_lines/json_lines_writer.h"
#include "core/protocol/record_decoder.h"
#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

using ::testing::HasSubstr;

Value RecordToLine(const Record& record) {
  LineWriter writer;
  writer.Start(record);
  return ParseJson(writer.Finish()).value();
}

Value DecodedLine(const ProtocolList& protocols, const Record& record) {
  RecordDecoder decoder(protocols);
  LineWriter writer;
  writer.Start(record);
  writer.AddMessage(protocols, record, decoder.Decode(record));
  return ParseJson(writer.Finish()).value();
}

// Single quotes stand for double ones.
class JsonLinesTest : public testing::Test {
 protected:
  Result<std::vector<OwnedRecord>> ReadBytes(Buffer bytes) const {
    JsonLinesReader reader(toy::Protocols(), Input::FromBytes("t.jsonl", std::move(bytes)),
                           defaults_);
    return ReadAll(reader);
  }

  Result<std::vector<OwnedRecord>> TryToRead(std::string text) const {
    std::ranges::replace(text, '\'', '"');
    return ReadBytes(ToBuffer(AsBytes(text)));
  }

  void Read(std::string text) { records_ = TryToRead(std::move(text)).value(); }
  Record At(size_t number) const { return records_.at(number).view(); }

  std::string ErrorOf(std::string text) const {
    const auto read = TryToRead(std::move(text));
    return read ? "no error" : read.error().message;
  }

  LineDefaults defaults_{.protocol = "toy", .version = 1};
  std::vector<OwnedRecord> records_;
};

TEST_F(JsonLinesTest, EveryKindOfLineIsWrittenAsItWasRead) {
  const std::string link =
      "'record':0,'protocol':'toy','version':2,'from':'client:c','to':'server:s','link':'k',"
      "'from_address':'10.0.0.1:5','to_address':'10.0.0.2:6','captured_at':'server:s',";
  for (const std::string& line : {
           "{" + link + "'delivery':'sequenced','phase':'login','time_ns':'7','hex':'ab'}",
           "{" + link + "'event':'raw','time_ns':'7','data':'cd'}",
           "{" + link + "'event':'close','time_ns':'7','detail':'reset'}",
           std::string("{'event':'damage','time_ns':'0','detail':'torn'}"),
       }) {
    Read(line);
    EXPECT_EQ(RecordToLine(At(0)), QuotedJson(line));
  }
}

TEST_F(JsonLinesTest, FieldsAreEncodedButHexWins) {
  Read("{'message':'Remove','fields':{'id':258}}\n{'message':'Remove','hex':'04 AB'}");
  EXPECT_EQ(ToHex(At(0).payload), "0402010000");
  EXPECT_EQ(ToHex(At(1).payload), "04ab");
}

TEST_F(JsonLinesTest, ALineWithoutATimeHasThatOfTheOneBefore) {
  Read("{'hex':'','time_ns':7}\n\n{'hex':''}");
  EXPECT_EQ(At(1).number, 1);
  EXPECT_EQ(At(1).time_ns, 7);
}

TEST_F(JsonLinesTest, BothDirectionsShareALinkUnlessTheirKeysDiffer) {
  Read(
      "{'from':'server:s','to':'client:c','hex':''}\n"
      "{'from':'client:c','to':'server:s','hex':''}\n"
      "{'from':'client:c','to':'server:s','hex':'','link':2}");
  EXPECT_EQ(At(1).link, At(0).link);
  EXPECT_EQ(At(1).sender, 1);
  EXPECT_NE(At(2).link->id, At(0).link->id);
  EXPECT_EQ(At(2).link->key, "2");
}

TEST_F(JsonLinesTest, EndsWithOneLabelAreToldApartByAddress) {
  Read(
      "{'from':'server:','to':'server:','from_address':'a:1','to_address':'b:1','hex':''}\n"
      "{'from':'server:','to':'server:','from_address':'b:1','to_address':'a:1','hex':''}");
  EXPECT_EQ(At(0).sender, 0);
  EXPECT_EQ(At(1).sender, 1);
}

TEST_F(JsonLinesTest, ANewVersionKeepsTheLinksIdAndLeavesEarlierRecordsAlone) {
  Read("{'hex':''}\n{'hex':'','version':2}");
  EXPECT_EQ(At(1).link->id, At(0).link->id);
  EXPECT_EQ(At(0).link->version, 1);
  EXPECT_EQ(At(1).link->version, 2);
}

TEST_F(JsonLinesTest, AMissingRoleFollowsFromTheOtherOrIsTheUsualSender) {
  Read("{'hex':''}\n{'to':'server:s','hex':''}");
  EXPECT_EQ(At(0).from().role, "server");
  EXPECT_EQ(At(0).to().role, "client");
  EXPECT_EQ(At(1).from().role, "client");
}

TEST_F(JsonLinesTest, AGapWithoutEndsOrProtocolConcernsEveryLink) {
  Read("{'event':'gap'}\n{'event':'gap','protocol':'toy'}");
  EXPECT_EQ(At(0).link, &NoLink());
  EXPECT_NE(At(1).link, &NoLink());
}

TEST_F(JsonLinesTest, ABadLineIsNamedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> causes = {
      {"{'hex':", "not valid JSON"},
      {"[]", "expected a JSON object"},
      {"{}", "needs \"hex\""},
      {"{'hex':5}", "\"hex\": expected a string of hex digits"},
      {"{'hex':'0'}", "two hex digits"},
      {"{'protocol':25}", "\"protocol\" must be a name"},
      {"{'protocol':'chess'}", "use one of: toy"},
      {"{'from':'boss:1'}", R"("from": "boss:1" is not ROLE:NAME)"},
      {"{'hex':'00','hex':'01'}", "key \"hex\" is repeated"},
      {"{'message':'Remove','fields':{'id':1,'id':2}}", "key \"id\" is repeated"},
      {"{'hex':'','note':[1,}", "not valid JSON at column 21"},
      {"{'link':true,'hex':''}", "\"link\": expected a string, got true"},
      {"{'event':'gap','protocol':[1]}", "\"protocol\": expected a string, got [1]"},
      {"{'x':1,'x':2,'time_ns':1.5}", "got 1.5"},
      {"{'link':[]}", "\"link\": expected a string"},
      {"{'link':'" + std::string(kMaxNameBytes + 1, 'k') + "'}", "limit of 1024 bytes"},
      {"{'event':'party'}", R"("event": "party" is not one of: open)"},
      {"{'time_ns':1.5}", "\"time_ns\": expected a whole number"},
      {"{'message':'Remove','version':0}", "need a version"},
      {"{'message':'Remove','fields':{'id':-1}}", "fields.id: expected"},
  };
  for (const auto& [line, cause] : causes) {
    EXPECT_THAT(ErrorOf("{'hex':''}\n\n" + line),
                testing::AllOf(testing::StartsWith("t.jsonl: line 3: "), HasSubstr(cause)));
  }
}

TEST_F(JsonLinesTest, AKeyInsideAnotherMemberIsNotTheLinesOwn) {
  Read("{'note':{'hex':'ff','from':'boss'},'hex':'ab','more':[{'time_ns':5}]}");
  EXPECT_EQ(ToHex(At(0).payload), "ab");
  EXPECT_EQ(At(0).time_ns, 0);
}

TEST_F(JsonLinesTest, NothingOfALineCarriesOverToTheNext) {
  Read("{'hex':'abcd','link':'k','delivery':'sequenced'}\n{'event':'raw'}");
  EXPECT_EQ(At(1).link->key, "");
  EXPECT_EQ(At(1).delivery, Delivery::kReliable);
  EXPECT_TRUE(At(1).payload.empty());
}

TEST_F(JsonLinesTest, LinksWhoseWordsRunTogetherAreKeptApart) {
  Read("{'hex':'','link':'ab','from_address':'c'}\n{'hex':'','link':'a','from_address':'bc'}");
  EXPECT_EQ(At(1).link->key, "a");
  EXPECT_NE(At(0).link->id, At(1).link->id);
}

TEST_F(JsonLinesTest, ALinkKeepsItsIdWhileThousandsOfOthersSpeak) {
  std::string lines;
  for (int i = 0; i <= 10'000; ++i) lines += fmt::format("{{'hex':'','link':{}}}\n", i % 10'000);
  Read(lines);
  EXPECT_EQ(At(10'000).link->id, At(0).link->id);
}

TEST_F(JsonLinesTest, WithoutADefaultALineNeedsItsProtocol) {
  defaults_ = {};
  EXPECT_THAT(ErrorOf("{'hex':''}"), HasSubstr("--protocol"));
}

TEST_F(JsonLinesTest, DamageTakesThePlaceOfTheLineThatItCut) {
  // A gzip header, and a stored block that promises 64 bytes.
  Buffer cut = FromHex("1f8b0800000000000003 01 4000 bfff").value();
  Append(cut, AsBytes("{\"hex\":\"\"}\n{\"he"));
  records_ = ReadBytes(cut).value();
  ASSERT_EQ(records_.size(), 2);
  EXPECT_EQ(At(1).kind, RecordKind::kDamage);
  EXPECT_THAT(std::string(AsText(At(1).payload)), HasSubstr("cut short"));
}

TEST_F(JsonLinesTest, ADecodedLineHasFieldsOrAReason) {
  Read("{'hex':'0407000000'}\n{'hex':'0407'}\n{'hex':'09'}");
  const Value good = DecodedLine(toy::Protocols(), At(0));
  EXPECT_EQ(good["message"], Value("Remove"));
  EXPECT_EQ(good["status"], Value("ok"));
  EXPECT_EQ(good["fields"], QuotedJson("{'id':7}"));

  const Value cut = DecodedLine(toy::Protocols(), At(1));
  EXPECT_EQ(cut["status"], Value("malformed"));
  EXPECT_EQ(cut["reason"], Value("field id at byte 1: needs 4 bytes, 1 left"));
  EXPECT_EQ(cut["fields"], Value::Object());

  EXPECT_THAT(DecodedLine(toy::Protocols(), At(2)).Find("message"), testing::Pointee(Value()));
}

TEST(AddInspectionTest, ABatchListsItsHeaderTailAndParts) {
  const Buffer tail = {0xff};
  Inspection batch{.outcome = Outcome::kOk, .header = 33, .tail = tail};
  batch.parts.push_back({.problem = {.cause = "unknown"}});
  LineWriter writer;
  writer.Start({});
  writer.AddInspection(batch);
  EXPECT_EQ(ParseJson(writer.Finish()).value(),
            QuotedJson("{'record':0,'delivery':'reliable','time_ns':'0','hex':'','message':null,"
                       "'status':'ok','header':33,'tail':'ff','parts':"
                       "[{'message':null,'status':'opaque','reason':'unknown'}]}"));
}

TEST_F(JsonLinesTest, TheMarkOfASliceSurvives) {
  Read("{'hex':'0407000000','sliced':true}\n{'hex':'0407000000','link':'other'}");
  EXPECT_TRUE(RecordToLine(At(0))["sliced"].flag());
  EXPECT_TRUE(RecordToLine(At(1))["sliced"].is_null());
}

TEST_F(JsonLinesTest, AMalformedMessageShowsWhatWasReadAndWhatWasLeftOver) {
  Read("{'hex':'0307000000 01'}\n{'hex':'0407000000 abcd'}");
  EXPECT_EQ(DecodedLine(toy::Protocols(), At(0))["fields"], QuotedJson("{'id':7}"));
  const Value line = DecodedLine(toy::Protocols(), At(1));
  EXPECT_EQ(line["status"], "malformed");
  EXPECT_EQ(line["fields"], QuotedJson("{'id':7}"));
  EXPECT_EQ(line["tail"], "abcd");
}

}  // namespace
}  // namespace wiretape

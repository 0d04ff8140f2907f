#include "conformance/report/incident.h"

#include <gmock/gmock.h>

#include "conformance/check/toy_traffic.h"
#include "conformance/report/page.h"
#include "conformance/report/record_details.h"
#include "core/bedrock/codec.h"
#include "core/bedrock/naming.h"
#include "core/nebula/codec.h"
#include "core/value/json.h"
#include "replayer/bedrock/state.h"
#include "replayer/nebula/states.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The places of a step's items, as page/steps.js reads them.
enum StepItem { kRecord = 0, kMicroseconds = 1, kName = 4, kEffect = 8, kAfter = 12 };

const Value& TimelineOf(const Value& page, std::string_view entity) {
  static const Value kNone;
  for (const Value& timeline : page["timelines"].items()) {
    if (timeline["entity"].text() == entity) return timeline;
  }
  return kNone;
}

const std::string& WordAt(const Value& page, const Value& index) {
  return page["words"].items()[index.integer()].text();
}

// Each step as "RECORD NAME EFFECT".
std::vector<std::string> StepsOf(const Value& page, std::string_view entity) {
  std::vector<std::string> steps;
  for (const Value& step : TimelineOf(page, entity)["steps"].items()) {
    const std::span<const Value> items = step.items();
    const std::string& effect = WordAt(page, items[kEffect]);
    steps.push_back(fmt::format("{} {}{}{}", items[kRecord].integer(), WordAt(page, items[kName]),
                                effect.empty() ? "" : " ", effect));
  }
  return steps;
}

Value PageOf(const ProtocolList& protocols, const Script& script,
             const IncidentOptions& options = {}) {
  const auto reopen = [&]() -> Result<std::unique_ptr<RecordSource>> { return script.Open(); };
  return ParseJson(DescribeIncident(protocols, reopen, options).value().json).value();
}

class IncidentTest : public toy::TrafficTest {
 protected:
  Value Data(const IncidentOptions& options = {}) const {
    return PageOf(protocols_, script_, options);
  }

  static Value RuleIn(const Value& page, std::string_view name) {
    for (const Value& rule : page["rules"].items()) {
      if (rule["name"].text() == name) return rule;
    }
    return {};
  }
};

TEST_F(IncidentTest, ASmallInputHasATimelineForEveryEntity) {
  script_.Send("server:s", "client:c", "Spawn", "{'id':7,'name':'ant'}");
  Spawn(8);
  script_.Wait(2 * kMillisecond);
  Move(7);
  Remove(7);
  const Value page = Data();
  EXPECT_EQ(page["verdict"], "pass");
  EXPECT_EQ(page["timelines"].size(), 2);
  EXPECT_THAT(StepsOf(page, "7"),
              ElementsAre("0 Spawn applied", "2 Move applied", "3 Remove applied"));
  EXPECT_EQ(page["entities"]["list"], QuotedJson("[['7',['ant 7']], ['8',[]]]"));
  EXPECT_EQ(TimelineOf(page, "7")["steps"].items()[1].items()[kMicroseconds], 2000);
  EXPECT_EQ(page["left_out"], Value::Array());
  EXPECT_EQ(page["roles"], QuotedJson("['server','client']"));
}

TEST_F(IncidentTest, AFindingPointsToItsEntitysTimeline) {
  Spawn(7);
  Move(8);
  const Value page = Data();
  EXPECT_EQ(page["verdict"], "fail");
  EXPECT_EQ(RuleIn(page, "entity/not-spawned")["groups"], QuotedJson(R"([{'count': 1, 'findings': [{
      'entity': '8', 'title': 'entity 8', 'records': [1], 'message': 'it moves unseen',
      'timeline': 0}]}])"));
  EXPECT_EQ(page["timelines"].items()[0]["entity"], "8");
  EXPECT_THAT(StepsOf(page, "8"), ElementsAre("1 Move dropped"));
}

TEST_F(IncidentTest, AFindingAboutNoEntityShowsFiveRecordsOnEachSide) {
  for (int i = 0; i < 7; ++i) Login();
  Event("invalid");
  for (int i = 0; i < 7; ++i) Login();
  const std::vector<std::string> steps = StepsOf(Data(), "");
  ASSERT_EQ(steps.size(), 11);
  EXPECT_EQ(steps.front(), "2 Login");
  EXPECT_EQ(steps[5], "7 invalid");
}

TEST_F(IncidentTest, AnAllowedRuleIsNotShownAsChecked) {
  Spawn(7);
  const Value page = Data({.policy = {.overrides = {{&toy::kNotSpawned, std::nullopt}}}});
  EXPECT_EQ(RuleIn(page, "entity/not-spawned")["idle"], "is allowed");
  EXPECT_EQ(RuleIn(page, "wire/malformed")["idle"], "");
}

TEST_F(IncidentTest, GapsInARowAreOneStepForTheEntitiesHeldOnThatLink) {
  Spawn(7);
  Spawn(8, "client:other");
  Event("gap");
  Event("gap");
  Move(7);
  const Value page = Data();
  EXPECT_THAT(StepsOf(page, "7"), ElementsAre("0 Spawn applied", "2 gap", "4 Move applied"));
  EXPECT_THAT(StepsOf(page, "8"), ElementsAre("1 Spawn applied"));
}

TEST_F(IncidentTest, AnEntityWhoseSpawnMayLieInAGapHasThatGap) {
  Event("gap");
  Spawn(7);
  Move(8);
  Move(8);
  const Value page = Data();
  EXPECT_THAT(StepsOf(page, "7"), ElementsAre("1 Spawn applied"));
  EXPECT_THAT(StepsOf(page, "8"), ElementsAre("0 gap", "2 Move dropped", "3 Move dropped"));
}

TEST_F(IncidentTest, AnEntityThatIsInNoRecordIsPointedOut) {
  Spawn(7);
  EXPECT_THAT(DescribeIncident(protocols_, reopen_, {.entities = {7, 9}}).value().unknown_entities,
              ElementsAre(9));
}

TEST_F(IncidentTest, ALargeInputKeepsTheFindingsAndSaysWhatItLeftOut) {
  Spawn(7);
  Spawn(8);
  for (int i = 0; i < 5000; ++i) Move(7);  // Each names two entities.
  Spawn(7);
  const Value page = Data();
  EXPECT_THAT(StepsOf(page, "8"), ElementsAre("1 Spawn applied"));
  EXPECT_EQ(StepsOf(page, "7").back(), "5002 Spawn applied");
  // Of the moves, 20 are beside each cited spawn, and 1000 are the allowance.
  EXPECT_EQ(page["left_out"],
            Value::Array({"3960 steps of the timelines, marked where they were"}));
}

TEST_F(IncidentTest, ALargeInputListsTheEntitiesThatHaveNoTimeline) {
  for (int id = 1; id <= 600; ++id) Spawn(id);
  for (int i = 0; i < 5000; ++i) Move(1);
  script_.Send("server:s", "client:c", "Spawn", "{'id':601,'name':'ant'}");
  const Value page = Data();
  EXPECT_EQ(page["entities"]["list"].size(), 601);
  EXPECT_THAT(StepsOf(page, "601"), ElementsAre("5600 Spawn applied"));
  EXPECT_THAT(page["left_out"].items()[0].text(),
              HasSubstr("timelines of 101 of the 601 entities"));
}

TEST_F(IncidentTest, AnIdThatIsGivenOutAgainHasATitleForEachEntity) {
  for (const char* spawn : {"{'id':7,'name':'ant'}", "{'id':7,'name':'bee'}"}) {
    script_.Send("server:s", "client:c", "Spawn", spawn);
    Remove(7);
  }
  EXPECT_EQ(Data()["entities"]["list"], QuotedJson("[['7',['ant 7','bee 7'],[[0,0],[2,1]]]]"));
}

TEST_F(IncidentTest, WithoutTimesTheChartHasABucketForEachRecord) {
  Spawn(7);
  Event("gap");
  Bytes("63");
  EXPECT_EQ(Data()["chart"], QuotedJson(R"json({'unit': 'records', 'span': 3, 'types': [
      {'name': '(unknown)', 'counts': [0, 0, 1]},
      {'name': 'Spawn', 'counts': [1, 0, 0]}]})json"));
}

TEST_F(IncidentTest, WithTimesTheChartRunsFromTheFirstRecordToTheLast) {
  Login();
  script_.Wait(kSecond);
  Login();
  script_.Wait(3 * kSecond);
  Login();
  const Value chart = Data()["chart"];
  EXPECT_EQ(chart["unit"], "s");
  EXPECT_EQ(chart["span"], 4);
  std::vector<int> expected(120);
  for (const int bucket : {0, 30, 119}) expected[bucket] = 1;
  EXPECT_EQ(chart["types"].items()[0]["counts"], Value::ArrayOf(expected));
}

TEST_F(IncidentTest, ARecordsDetailsTieEachFieldToItsBytes) {
  Bytes("04 07 00 00 00");
  EXPECT_EQ(Data()["records"]["0"], QuotedJson(R"({
      'size': 5, 'hex': '0407000000', 'name': 'Remove',
      'fields': [['id', 0, 1, '4'], ['id', 1, 4, '7', ['7', false]]]})"));
}

TEST_F(IncidentTest, AMalformedRecordsDetailsSayWhy) {
  Bytes("04 07");
  EXPECT_THAT(Data()["records"]["0"]["note"].text(), testing::StartsWith("malformed: "));
}

TEST_F(IncidentTest, ALongRecordsDetailsHaveOnlyItsStart) {
  script_.Line(fmt::format("{{'event':'raw','data':'{}'}}", std::string(10'000, 'a')));
  const Value details =
      ParseJson(DetailRecords(protocols_, reopen_, {{0, 1}}, kMiB).value().json).value();
  EXPECT_EQ(details["0"]["size"], 5000);
  EXPECT_EQ(details["0"]["hex"].text().size(), 2 * 4096);
}

TEST_F(IncidentTest, WhereRoomIsShortTheWeightiestRecordsGetIt) {
  Remove(7);
  Remove(8);
  const size_t room_for_one =
      DetailRecords(protocols_, reopen_, {{0, 1}}, kMiB).value().json.size();
  const RecordDetails details =
      DetailRecords(protocols_, reopen_, {{0, 0}, {1, 1}}, room_for_one).value();
  EXPECT_THAT(details.json, testing::StartsWith("{\"1\":"));
  EXPECT_EQ(details.left_out, 1);
}

TEST_F(IncidentTest, TextFromTheTrafficCannotBecomeMarkup) {
  script_.Send("server:s", "client:</script><b>", "Spawn",
               R"({'id':7,'name':'</script><!--\u202e'})");
  const Value page = Data();
  EXPECT_EQ(page["entities"]["list"].items()[0].items()[1],
            Value::Array({"</script><!--\\u202e 7"}));
  const std::string html = RenderPage(Page::kIncident, ToJson(page));
  EXPECT_THAT(html, Not(HasSubstr("</script><b>")));
  EXPECT_THAT(html, Not(HasSubstr("<!--")));

  const std::string_view start = "id=\"data\">";
  const size_t from = html.find(start) + start.size();
  EXPECT_EQ(ParseJson(html.substr(from, html.find('<', from) - from)).value(), page);
}

TEST(PageTest, SizeOnPageIsWhatTheDataAddsToThePage) {
  const std::string json = R"(["<a>", "<<", "/* script */", "/* style */"])";
  for (const Page page : {Page::kIncident, Page::kCertificate, Page::kDiff}) {
    EXPECT_EQ(RenderPage(page, json).size() - RenderPage(page, "").size(), SizeOnPage(json));
    EXPECT_THAT(RenderPage(page, json), HasSubstr(R"("/* script */", "/* style */"])"));
  }
}

TEST(IncidentOfNebulaTest, AHandoverShowsAuthorityLeavingOneWorkerAndReachingAnother) {
  const ProtocolList protocols = {{.codec = nebula::GetCodec(), .states = &nebula::kStateModel}};
  Script script(protocols, {.protocol = "nebula", .version = 25});
  script.Send("worker:1", "worker:2", "GhostSpawn",
              "{'net_id':7,'epoch':1,'owner_worker_index':1}");
  script.Send("worker:1", "worker:2", "AuthorityTransfer",
              "{'new_epoch':2,'entity':{'net_id':7,'epoch':2,'owner_worker_index':2}}");
  script.Send("worker:1", "worker:2", "GhostVars", "{'net_id':7,'epoch':1}");
  const Value page = PageOf(protocols, script);
  EXPECT_THAT(StepsOf(page, "7"), ElementsAre("0 GhostSpawn applied", "1 AuthorityTransfer applied",
                                              "2 GhostVars dropped"));

  std::map<std::string, bool> has_authority;
  for (const Value& change : TimelineOf(page, "7")["steps"].items()[1].items()[kAfter].items()) {
    has_authority[WordAt(page, change.items()[0])] = change.items()[1].flag();
  }
  EXPECT_THAT(has_authority,
              ElementsAre(testing::Pair("worker:1", false), testing::Pair("worker:2", true)));
}

TEST(IncidentOfBedrockTest, AnEntityWithTwoIdsHasOneTimelineByEitherOfThem) {
  const ProtocolList protocols = {{.codec = bedrock::GetCodec(),
                                   .states = &bedrock::kStateModel,
                                   .naming = &bedrock::GetNaming()}};
  Script script(protocols,
                {.protocol = "bedrock", .version = bedrock::GetCodec().traits().reference_version});
  script.Send("server:s", "client:c", "AddActor", "{'unique_id':90,'runtime_id':5}");
  script.Send("server:s", "client:c", "SetActorData",
              "{'runtime_id':5,'data':[{'key':4,'type':'string','value':'a'}]}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':90}");
  EXPECT_EQ(PageOf(protocols, script)["timelines"].size(), 1);

  const Value page = PageOf(protocols, script, {.entities = {90}});
  EXPECT_EQ(TimelineOf(page, "5")["alias"], "90");
  EXPECT_EQ(page["records"]["1"]["properties"], "name \"a\"");
  EXPECT_EQ(page["stateless_nodes"], Value::Array({"server:s"}));
  EXPECT_EQ(TimelineOf(PageOf(protocols, script), "5")["steps"].size(), 3);
}

TEST(IncidentOfBedrockTest, OneEntitysAliasIsNotTakenForAnothersId) {
  const ProtocolList protocols = {{.codec = bedrock::GetCodec(),
                                   .states = &bedrock::kStateModel,
                                   .naming = &bedrock::GetNaming()}};
  Script script(protocols, {.protocol = "bedrock", .version = 2193});
  script.Send("server:s", "client:c", "AddActor", "{'unique_id':90,'runtime_id':5}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':5}");
  script.Send("server:s", "client:c", "AddActor", "{'unique_id':5,'runtime_id':6}");
  script.Send("server:s", "client:c", "RemoveActor", "{'unique_id':5}");
  const Value page = PageOf(protocols, script);
  EXPECT_THAT(StepsOf(page, "5"), ElementsAre("0 AddActor applied"));
  EXPECT_THAT(StepsOf(page, "6"), ElementsAre("2 AddActor applied", "3 RemoveActor applied"));
}

}  // namespace
}  // namespace wiretape

#include "conformance/report/diff_report.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

ComparedInputs CompareSpawns(std::string_view first, std::string_view second) {
  Script a(toy::Protocols(), {.protocol = "toy", .version = 1});
  Script b(toy::Protocols(), {.protocol = "toy", .version = 1});
  a.Send("server:s", "client:c", "Spawn", first);
  a.Send("server:s", "client:c", "Remove", "{'id':7}");
  b.Send("server:s", "client:d", "Spawn", second);
  return {.names = {"old", "new"},
          .dump_commands = {"wiretape dump old", "wiretape dump new"},
          .result = diff::Compare(toy::Protocols(), *a.Open(), *b.Open()).value()};
}

TEST(DiffReportTest, TheTextGivesEachDifferenceOnBothSidesAndKeepsWireTextHarmless) {
  EXPECT_EQ(DiffText(CompareSpawns("{'id':7,'name':'ant'}", R"({'id':9,'name':'\u001b[2J'})")),
            R"(field differs: Spawn.name
  A  record 0 (server:s > client:c, entity 7): name is "ant"
  B  record 0 (server:s > client:d, entity 9): name is "\u001b[2J"
  wiretape dump old --records 0
  wiretape dump new --records 0

missing message: Remove
  A  record 1 (server:s > client:c, entity 7): id=7
  B  after record 0 (server:s > client:d, entity 9): nothing
  wiretape dump old --records 1

old (A) and new (B): different: 2 differences in 2 and 1 messages
)");
}

TEST(DiffReportTest, JsonAndJunitSayTheSame) {
  const ComparedInputs compared = CompareSpawns("{'id':7}", "{'id':9}");
  const Value json = DiffJson(compared);
  EXPECT_EQ(json["verdict"], Value("different"));
  EXPECT_EQ(json["differences"], QuotedJson(R"([{
      'change': 'missing-message', 'title': 'missing message: Remove', 'message': 'Remove',
      'field': null, 'doubtful': false, 'count': 1, 'examples': [{
        'a': {'present': true, 'record': 1, 'link': 'server:s > client:c', 'entity': '7',
              'value': {'id': 7}},
        'b': {'present': false, 'record': 0, 'link': 'server:s > client:d', 'entity': '9'}}]}])"));

  const JunitSuite suite = DiffJunit(compared);
  ASSERT_EQ(suite.cases.size(), 2U);
  EXPECT_EQ(suite.cases[0].name, "missing message: Remove");
  for (const JunitCase& test : suite.cases) EXPECT_EQ(test.status, JunitCase::Status::kFailed);
}

}  // namespace
}  // namespace wiretape

#include "conformance/report/check_report.h"

#include <gmock/gmock.h>

#include "conformance/check/toy_traffic.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

using testing::HasSubstr;
using Shown = JunitCase::Status;

class CheckReportTest : public toy::TrafficTest {
 protected:
  CheckedInput Input(RulePolicy policy = {}) const {
    return {.name = "a.jsonl",
            .dump_command = "wiretape dump a.jsonl",
            .result = Checked(std::move(policy))};
  }

  static Shown StatusOf(const CheckedInput& input, std::string_view name) {
    const JunitSuite suite = CheckJunit(input);
    const auto found = std::ranges::find(suite.cases, name, &JunitCase::name);
    return suite.cases.at(found - suite.cases.begin()).status;
  }
};

TEST_F(CheckReportTest, APassIsOneLine) {
  Spawn(7);
  EXPECT_EQ(CheckText(Input()), "a.jsonl: pass: 0 errors and 0 warnings in 1 message (1 ok)\n");
}

TEST_F(CheckReportTest, TheTextHasEachFindingWithItsCommandAndThenWhatWasNotChecked) {
  Spawn(7);
  Spawn(7);
  Move(8);
  Move(9);
  Bytes("63");
  Event("gap");
  EXPECT_EQ(CheckText(Input()), R"(warning entity/spawned-twice, entity 7
  it is there already
  wiretape dump a.jsonl --records 0,1

error entity/not-spawned, 2 times
  entity 8: it moves unseen
    wiretape dump a.jsonl --records 2
  entity 9: the same
    wiretape dump a.jsonl --records 3

a.jsonl: fail: 2 errors and 1 warning in 5 messages (4 ok, 1 opaque)
  not checked: 1 gap in the recording
  not checked: 1 message without a known layout, which may concern entities
)");
}

TEST_F(CheckReportTest, AGroupHasItsCountAndItsFirstFewOrAsManyAsWereAskedFor) {
  for (int id = 1; id <= 500; ++id) Move(id);
  const std::string text = CheckText(Input());
  EXPECT_THAT(text, testing::StartsWith("error entity/not-spawned, 500 times\n"));
  EXPECT_THAT(text, HasSubstr("--records 2\n  and 497 more\n"));
  EXPECT_THAT(CheckText(Input({.most_per_rule = 5, .examples_per_cause = std::nullopt})),
              HasSubstr("--records 4\n  and 495 more\n"));
}

TEST_F(CheckReportTest, AFindingNamesItsEntity) {
  for (int i = 0; i < 2; ++i)
    script_.Send("server:s", "client:c", "Spawn", "{'id':7,'name':'ant'}");
  const CheckedInput input = Input();
  EXPECT_THAT(CheckText(input), testing::StartsWith("warning entity/spawned-twice, ant 7\n"));
  EXPECT_EQ(CheckJson({&input, 1})["findings"].items()[0]["kind"], "ant");
}

TEST_F(CheckReportTest, ColourSetsAWarningApartFromAnError) {
  Spawn(7);
  Spawn(7);
  Move(8);
  const std::string text = CheckText(Input(), {.has_colour = true});
  EXPECT_THAT(text, HasSubstr("\x1b[1;33mwarning entity/spawned-twice\x1b[0m"));
  EXPECT_THAT(text, HasSubstr("\x1b[1;31merror entity/not-spawned\x1b[0m"));
}

TEST_F(CheckReportTest, ExpectedFindingsAreJudgedTogetherAndNotByRule) {
  Move(7);
  CheckedInput input = Input();
  input.result.mismatches.emplace();
  EXPECT_THAT(CheckText(input), testing::EndsWith("\n  the findings are as expected\n"));
  EXPECT_EQ(StatusOf(input, "entity/not-spawned"), Shown::kPassed);
  EXPECT_EQ(StatusOf(input, "expected findings"), Shown::kPassed);

  input.result.mismatches = {"first", "second"};
  EXPECT_THAT(CheckText(input), testing::EndsWith(")\n  first\n  second\n"));
  EXPECT_EQ(StatusOf(input, "expected findings"), Shown::kFailed);
}

TEST_F(CheckReportTest, MisreadingsThatBreakNoPromiseAreToldOnlyOnRequest) {
  Spawn(7);
  CheckedInput input = Input();
  const auto add_row = [&](std::string_view message, std::array<uint64_t, 3> readings) {
    input.result.compatibility.push_back(
        {.protocol = "toy", .message = message, .writer = 2, .reader = 1, .readings = readings});
  };
  add_row("Agreed", {5, 0, 0});
  add_row("A", {0, 0, 1});
  for (const char* message : {"B", "C", "D", "E", "F", "G", "H", "I"}) add_row(message, {3, 2, 0});
  EXPECT_EQ(CheckText(input), "a.jsonl: pass: 0 errors and 0 warnings in 1 message (1 ok)\n");
  EXPECT_EQ(NeighboursText(input.result),
            "  toy 1 does not promise to read 2, and would misread or refuse: "
            "A, B, C, D, E, F, G, H, I\n");
  EXPECT_EQ(CheckJson({&input, 1})["inputs"].items()[0]["compat"].items()[2], QuotedJson(R"({
      'protocol': 'toy', 'message': 'B', 'writer': 2, 'reader': 1, 'promised': false,
      'agrees': 3, 'misreads': 2, 'fails': 0, 'not_compared': 0})"));
}

TEST_F(CheckReportTest, TheJsonSumsTheInputsAndHasTheWorstVerdict) {
  Spawn(7);
  const CheckedInput passing = Input();
  Move(8);
  Event("gap");
  const std::array inputs = {Input(), passing};
  EXPECT_EQ(CheckJson(inputs), QuotedJson(R"({
    'verdict': 'fail',
    'coverage': {'ok': 3, 'non_canonical': 0, 'opaque': 0, 'malformed': 0},
    'findings': [{
      'rule': 'entity/not-spawned', 'severity': 'error', 'records': [1], 'entity': '8',
      'message': 'it moves unseen', 'input': 'a.jsonl',
      'command': 'wiretape dump a.jsonl --records 1'}],
    'groups': [{
      'rule': 'entity/not-spawned', 'severity': 'error', 'input': 'a.jsonl', 'count': 1,
      'examples': [{
        'rule': 'entity/not-spawned', 'severity': 'error', 'records': [1], 'entity': '8',
        'message': 'it moves unseen', 'input': 'a.jsonl',
        'command': 'wiretape dump a.jsonl --records 1'}]}],
    'counts': {'entity/not-spawned': 1},
    'inputs': [
      {'input': 'a.jsonl', 'verdict': 'fail', 'unchecked': ['1 gap in the recording'],
       'decoded_percent': 66.66666666666667, 'mismatches': [], 'compat': []},
      {'input': 'a.jsonl', 'verdict': 'pass', 'unchecked': [], 'decoded_percent': 100.0,
       'mismatches': [], 'compat': []}]
  })"));
}

TEST_F(CheckReportTest, InJunitAnErrorFailsItsRuleAndAnAllowedRuleIsSkipped) {
  Spawn(7);
  Spawn(7);
  Move(8);
  const CheckedInput input = Input({.overrides = {{&kMalformed, std::nullopt}}});
  EXPECT_EQ(StatusOf(input, "entity/not-spawned"), Shown::kFailed);
  EXPECT_EQ(StatusOf(input, "entity/spawned-twice"), Shown::kPassed);
  EXPECT_EQ(StatusOf(input, "wire/malformed"), Shown::kSkipped);
  EXPECT_EQ(StatusOf(input, "coverage"), Shown::kPassed);
}

TEST_F(CheckReportTest, InJunitAnInconclusiveVerdictIsAnError) {
  Spawn(7);
  Event("gap");
  EXPECT_EQ(StatusOf(Input(), "coverage"), Shown::kError);
}

TEST(JunitTest, EachStatusHasItsElementAndItsCount) {
  const JunitSuite suite{"s",
                         {{"a", Shown::kPassed, "unseen"},
                          {"b", Shown::kPassed, "", "note"},
                          {"c", Shown::kFailed, "why", "one\ntwo"},
                          {"d", Shown::kError, "lost"},
                          {"e", Shown::kSkipped, "off"}}};
  EXPECT_EQ(ToJunitXml({&suite, 1}), R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="s" tests="5" failures="1" errors="1" skipped="1">
    <testcase classname="s" name="a"></testcase>
    <testcase classname="s" name="b"><system-out>note</system-out></testcase>
    <testcase classname="s" name="c"><failure message="why">one
two</failure></testcase>
    <testcase classname="s" name="d"><error message="lost"></error></testcase>
    <testcase classname="s" name="e"><skipped message="off"></skipped></testcase>
  </testsuite>
</testsuites>
)");
}

TEST(JunitTest, MarkupAndBytesThatXmlForbidsAreEscaped) {
  const JunitSuite suite{"<a b=\"c\">&\x01\xff"};
  EXPECT_THAT(ToJunitXml({&suite, 1}),
              HasSubstr(R"(name="&lt;a b=&quot;c&quot;&gt;&amp;\x01\xff")"));
}

TEST_F(CheckReportTest, DecodingTooLittleFailsTheCoverageCase) {
  Spawn(7);
  Bytes("63");
  EXPECT_EQ(StatusOf(Input({.least_decoded_percent = 50}), "coverage"), Shown::kError);
  EXPECT_EQ(StatusOf(Input({.least_decoded_percent = 51}), "coverage"), Shown::kFailed);
}

}  // namespace
}  // namespace wiretape

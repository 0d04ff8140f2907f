#include <gmock/gmock.h>

#include "cli/flags/policy_flags.h"
#include "cli/flags/quantity_flags.h"
#include "cli/flags/selection_flags.h"
#include "cli/flags/traffic_flags.h"
#include "conformance/check/rule_book.h"
#include "core/testing/toy_protocol.h"

namespace wiretape::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class FlagsTest : public testing::Test {
 protected:
  // Returns the error, or "" if the flag takes the value.
  std::string Set(std::string_view name, const std::string& value) {
    for (const Flag& flag : flags_.all()) {
      if (!flag.names.starts_with(name)) continue;
      const Status set = flag.set(value);
      return set ? "" : set.error().message;
    }
    return "there is no such flag";
  }

  Flags flags_;
};

TEST_F(FlagsTest, SizesCountIn1024s) {
  uint64_t bytes = 0;
  DeclareSize(flags_, "--budget", "", bytes);
  EXPECT_EQ(Set("--budget", "1.5 KiB"), "");
  EXPECT_EQ(bytes, 1536);
  EXPECT_EQ(Set("--budget", "2G"), "");
  EXPECT_EQ(bytes, 2'147'483'648);
  for (const std::string wrong : {"0", "-1", "2X", "G", "99999999T"}) {
    EXPECT_THAT(Set("--budget", wrong), HasSubstr("is not a size")) << wrong;
  }
}

TEST_F(FlagsTest, ADurationIsAtLeastAMillisecond) {
  int64_t duration_ns = 0;
  DeclareDuration(flags_, "--idle", "", duration_ns);
  EXPECT_EQ(Set("--idle", "10m"), "");
  EXPECT_EQ(duration_ns, 600 * kSecond);
  EXPECT_EQ(Set("--idle", "0.001"), "");
  EXPECT_THAT(Set("--idle", "0.0009"), HasSubstr("is not a time"));
}

TEST_F(FlagsTest, RecordsAreNumbersAndRangesWithOpenEnds) {
  Selection selection;
  DeclareSelection(toy::Protocols(), flags_, selection);
  EXPECT_EQ(Set("--records", "3,10..20, 500.."), "");
  EXPECT_THAT(selection.records, ElementsAre(Pair(3, 3), Pair(10, 20), Pair(500, UINT64_MAX)));
  EXPECT_THAT(Set("--records", "20..10"), HasSubstr("is not a record number"));
}

TEST_F(FlagsTest, ATimeWithAPlusCountsFromTheFirstRecord) {
  Selection selection;
  DeclareSelection(toy::Protocols(), flags_, selection);
  EXPECT_EQ(Set("--time", "+1.5.."), "");
  EXPECT_EQ(selection.earliest.ns, 1500 * kMillisecond);
  EXPECT_TRUE(selection.earliest.after_first_record);
  EXPECT_THAT(Set("--time", "5..4"), HasSubstr("ends before it starts"));
}

TEST_F(FlagsTest, AMessagesNameMayHaveAnyCase) {
  Selection selection;
  DeclareMessageFilter(toy::Protocols(), flags_, selection);
  EXPECT_EQ(Set("--message", "spawn,MOVE"), "");
  EXPECT_THAT(selection.messages, ElementsAre("Spawn", "Move"));
  EXPECT_THAT(Set("--message", "Teleport"), HasSubstr("no protocol has a message called"));
}

TEST_F(FlagsTest, ARulesOwnNameOutranksItsFamilyWhichOutranksWarnings) {
  PolicyFlags policy_flags(toy::Protocols());
  policy_flags.Declare(flags_);
  Set("--deny", "wire/layout-mismatch");
  Set("--allow", "wire/");
  Set("--deny", "compat/");
  Set("--allow", "warnings");
  const RulePolicy policy = policy_flags.Policy().value();
  EXPECT_EQ(policy.SeverityOf(kLayoutMismatch), Severity::kError);
  EXPECT_EQ(policy.SeverityOf(kMalformed), std::nullopt);
  EXPECT_EQ(policy.SeverityOf(kSurplusBytes), Severity::kError);
  EXPECT_EQ(policy.SeverityOf(kNonCanonical), std::nullopt);
}

TEST_F(FlagsTest, APrintedCommandRepeatsTheFlagsThatReadTheInput) {
  TrafficFlags traffic(toy::Protocols());
  traffic.Declare(flags_);
  Set("INPUT", "my file");
  EXPECT_EQ(Set("--protocol", "toy"), "");
  EXPECT_EQ(traffic.CommandFor("dump", traffic.paths), "wiretape dump 'my file' --protocol toy");
  EXPECT_THAT(Set("--protocol", "quake"), HasSubstr("use one of: toy"));
}

TEST_F(FlagsTest, AShareIsAPercentageThatCannotBeTakenForAFraction) {
  PolicyFlags policy(toy::Protocols());
  policy.Declare(flags_);
  for (const auto& [text, percent] : {std::pair{"99.5%", 99.5}, {"90", 90.0}, {"1%", 1.0}}) {
    EXPECT_EQ(Set("--min-decoded", text), "");
    EXPECT_EQ(policy.Policy()->least_decoded_percent, percent);
  }
  EXPECT_THAT(Set("--min-decoded", "0.9"), HasSubstr("write 90% or 0.9%"));
  for (const std::string wrong : {"101", "-1", "nan", "%", "most"})
    EXPECT_THAT(Set("--min-decoded", wrong), HasSubstr("is not a percentage")) << wrong;
}

}  // namespace
}  // namespace wiretape::cli

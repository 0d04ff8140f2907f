// A few seeds of the tables in docs/mutation.md.

#include <gtest/gtest.h>

#include <numeric>

#include "protocols/built_in.h"
#include "tools/mutate/traffic_table.h"
#include "tools/mutate/wrong_spellings.h"

namespace wiretape::mutate {
namespace {

constexpr uint64_t kSeeds = 2;

void ExpectPromisesKept(const std::vector<TrafficRow>& rows) {
  for (const TrafficRow& row : rows) {
    const TrafficRow::Counts& whole = row.by_way[static_cast<size_t>(Way::kWhole)];
    EXPECT_GT(std::reduce(whole.begin(), whole.end()), 0) << row.name << " had no place";
    for (size_t less = 0; less < static_cast<size_t>(row.promised); ++less)
      EXPECT_EQ(whole[less], 0) << row.name;
  }
}

TEST(TrafficMutationTest, EachChangeToAMeshIsCaughtAsPromised) {
  ExpectPromisesKept(MutateMeshes(kSeeds));
}

TEST(TrafficMutationTest, EachChangeToASessionIsCaughtAsPromised) {
  ExpectPromisesKept(MutateSessions(kSeeds));
}

TEST(TrafficMutationTest, TheTableHasAWordWhereAllAgreeAndOtherwiseTheCounts) {
  TrafficRow row{.name = "change"};
  row.by_way[static_cast<size_t>(Way::kWhole)] = {0, 0, 5};
  row.by_way[static_cast<size_t>(Way::kMerged)] = {1, 0, 4};
  EXPECT_EQ(
      TrafficTable({&row, 1}),
      "| Change | Whole | Merged |\n| --- | --- | --- |\n| change | error | 4 error, 1 missed |\n");
}

TEST(WrongSpellingTest, NoneIsCertifiedAndEachHasAFieldInSomeProtocol) {
  for (const WrongSpelling& spelling : WrongSpellings()) {
    int refusals = 0;
    for (const Protocol& protocol : BuiltInProtocols()) {
      for (const Side side : {Side::kWriter, Side::kReader}) {
        if (side == Side::kReader && spelling.is_only_for_writers) continue;
        const Fate fate = Certify(protocol, spelling, side, /*seed=*/2);
        EXPECT_NE(fate, Fate::kCertified) << protocol.name() << ": " << spelling.name;
        if (fate == Fate::kRefused) ++refusals;
      }
    }
    EXPECT_GT(refusals, 0) << spelling.name;
  }
}

}  // namespace
}  // namespace wiretape::mutate

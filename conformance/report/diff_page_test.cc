#include "conformance/report/diff_page.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

class DiffPageTest : public testing::Test {
 protected:
  void Send(int side, std::string_view message, const std::string& fields) {
    scripts_[side].Send("server:s", "client:c", message, fields);
  }

  // The second run numbers its entities from 101.
  void SpawnInBoth(int id) {
    for (const int side : {0, 1})
      Send(side, "Spawn", fmt::format("{{'id':{},'name':'ant'}}", id + 100 * side));
  }

  void MoveInBoth(int id, std::array<int, 2> x) {
    for (const int side : {0, 1}) {
      Send(side, "Move", fmt::format("{{'id':{},'x':{}}}", id + 100 * side, x[side]));
    }
  }

  Value Data() {
    const auto first = [&]() -> Result<std::unique_ptr<RecordSource>> {
      return scripts_[0].Open();
    };
    const auto second = [&]() -> Result<std::unique_ptr<RecordSource>> {
      return scripts_[1].Open();
    };
    compared_.result = diff::Compare(toy::Protocols(), **first(), **second()).value();
    EXPECT_TRUE(AddRuns(toy::Protocols(), {first, second}, Reach::kWholeInput, compared_));
    return ParseJson(DescribeDiff(toy::Protocols(), {first, second}, compared_).value()).value();
  }

  std::array<Script, 2> scripts_ = {Script(toy::Protocols(), {.protocol = "toy", .version = 1}),
                                    Script(toy::Protocols(), {.protocol = "toy", .version = 1})};
  ComparedInputs compared_;
};

TEST_F(DiffPageTest, ARunHasItsSpawnAndTheMessagesNearTheDivergence) {
  SpawnInBoth(1);
  for (int x = 1; x <= 100; ++x) MoveInBoth(1, {x, x == 50 ? -1 : x});
  const Value page = Data();
  ASSERT_EQ(page["differences"].size(), 1);
  const Value& second = page["differences"].items()[0]["sides"].items()[1];
  EXPECT_EQ(second["title"], "ant 101");
  EXPECT_EQ(second["record"], 50);
  ASSERT_EQ(second["rows"].size(), 32);
  EXPECT_EQ(second["rows"].items()[0], QuotedJson("[0,'Spawn','Spawn ant 101, name=\\\"ant\\\"']"));
  EXPECT_EQ(second["rows"].items()[16], QuotedJson("[50,'Move','Move ant 101, x=-1']"));
  EXPECT_EQ(second["skipped_after_first"], 34);
  EXPECT_EQ(second["skipped_at_the_end"], 35);
  EXPECT_THAT(DiffText(compared_), testing::HasSubstr("client:c, ant 101): x is -1"));
}

TEST_F(DiffPageTest, AFirstDivergenceIsKnownEvenIfItIsNoExampleOfItsGroup) {
  for (int id = 1; id <= 4; ++id) SpawnInBoth(id);
  for (int id = 1; id <= 4; ++id) MoveInBoth(id, {id, 9});
  Send(0, "Remove", "{'id':4}");
  const Value page = Data();
  EXPECT_EQ(page["diverging_entities"], 4);
  std::vector<std::string> of_the_fourth;
  for (const Value& difference : page["differences"].items()) {
    if (difference["sides"].items()[0]["entity"].text() != "4") continue;
    of_the_fourth.push_back((difference["is_first"].flag() ? "first " : "") +
                            difference["cause"].text());
  }
  EXPECT_THAT(of_the_fourth,
              testing::ElementsAre("first field differs: Move.x", "missing message: Remove"));
}

}  // namespace
}  // namespace wiretape

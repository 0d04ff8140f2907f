#include <gtest/gtest.h>

#include "conformance/java/rule_book.h"
#include "conformance/java/test_packets.h"
#include "core/java/codec.h"

namespace wiretape::java::lines {
namespace {

constexpr std::string_view kUuid = "00000000000000000000000000000007";

std::string Newcomer() { return Mob(5, kPlayer, 7); }

class PlayerListTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kRuleBook, kVersion};
};

TEST_F(PlayerListTest, APlayerIsListedFromItsAdditionToItsRemoval) {
  const std::string removed = Packet("player_remove", fmt::format("'players':['{}']", kUuid));
  EXPECT_EQ(rules_.Findings({Login(), Newcomer()}), "entity/player-without-info 1");
  EXPECT_TRUE(rules_.Passes({Login(), Listed(7), Newcomer()}));
  EXPECT_EQ(rules_.Findings({Login(), Listed(7), removed, Newcomer()}),
            "entity/player-without-info 3");
}

TEST_F(PlayerListTest, AnUpdateAddsNoOne) {
  const std::string new_game_mode =
      Packet("player_info", fmt::format("'action':4,'data':[{{'uuid':'{}'}}]", kUuid));
  EXPECT_EQ(rules_.Findings({Login(), new_game_mode, Newcomer()}), "entity/player-without-info 2");
}

TEST_F(PlayerListTest, TheListOutlastsALogin) {
  EXPECT_TRUE(rules_.Passes({Login(), Listed(7), Login(), Newcomer()}));
}

TEST_F(PlayerListTest, NoOneIsMissedIfTheListMayBeIncomplete) {
  EXPECT_TRUE(rules_.Passes({Newcomer()}));
  EXPECT_EQ(rules_.Findings({Gap(), Login(), Newcomer()}), "");
  // A player_info that ends after its count.
  EXPECT_EQ(rules_.Findings({Login(), "'hex':'400101'", Newcomer()}), "wire/layout-mismatch 1");
}

TEST(OldPlayerListTest, OnePacketBothAddsAndRemoves) {
  const RuleTester rules(GetCodec(), kRuleBook, 47);
  const auto info = [](std::string_view action) {
    return Packet("player_info",
                  fmt::format("'action':'{}','data':[{{'uuid':'{}'}}]", action, kUuid));
  };
  const std::string spawn =
      Packet("named_entity_spawn", fmt::format("'entity_id':5,'player_uuid':'{}'", kUuid));
  EXPECT_TRUE(rules.Passes({Login(), info("add_player"), spawn}));
  EXPECT_EQ(rules.Findings({Login(), info("add_player"), info("remove_player"), spawn}),
            "entity/player-without-info 3");
}

}  // namespace
}  // namespace wiretape::java::lines

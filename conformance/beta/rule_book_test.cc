#include "conformance/beta/rule_book.h"

#include <gtest/gtest.h>

#include <vector>

#include "conformance/minecraft/rule_tester.h"
#include "core/beta/codec.h"

namespace wiretape::beta {
namespace {

using minecraft::Packet;
using minecraft::RuleExample;
using minecraft::RuleTester;

// The player is entity 1, and the cart 2.
std::string Login() { return Packet("login", "'entity_id':1"); }
std::string Cart() { return Packet("spawn_object", "'entity_id':2"); }
std::string DestroyCart() { return Packet("destroy_entity", "'entity_id':2"); }
std::string Move(int id) { return Packet("entity_move", fmt::format("'entity_id':{}", id)); }
std::string Attach(int vehicle) {
  return Packet("attach_entity", fmt::format("'entity_id':1,'vehicle_id':{}", vehicle));
}
std::string Metadata(int id, std::string_view type) {
  return Packet("entity_metadata",
                fmt::format("'entity_id':{},'metadata':[{{'index':0,'type':'{}'}}]", id, type));
}
std::string Velocity(int y) {
  return Packet("entity_velocity", fmt::format("'entity_id':2,'vy':{}", y));
}
std::string Thrown(int x) {
  return Packet("spawn_object", fmt::format("'entity_id':2,'owner_id':1,'velocity':[{},0,0]", x));
}
std::string FromClient(std::string_view line) { return minecraft::With("'from':'client:'", line); }
std::string Heights(double feet, double eyes, std::string_view message = "player_position") {
  return FromClient(Packet(message, fmt::format("'feet_y':{},'eye_y':{}", feet, eyes)));
}
std::string Walking() { return Heights(64, 65.62); }
std::string Riding() { return Heights(-999, -999); }
std::string Place() { return Packet("player_position_look"); }
std::string Echo() { return Heights(64, 65.62, "player_position_look"); }

class BetaRulesTest : public testing::Test {
 protected:
  const RuleTester rules_{GetCodec(), kRuleBook, 14};
};

TEST_F(BetaRulesTest, EveryRuleHasAnInputThatPassesAndOneThatBreaksIt) {
  rules_.ExpectEveryRule(std::vector<RuleExample>{
      {kUnknownPacket, {}, "'hex':'1d00000001'", FromClient("'hex':'1d00000001'"), "0"},
      {kHalfSentinel, {}, Riding(), Heights(-999, 65), "0"},
      {kHalfSentinel, {}, Riding(), Heights(64, -999), "0"},
      {kSentinelOnFoot, {Login()}, Walking(), Riding(), "0 1"},
      {kSentinelOutOfStep,
       {Login(), Cart(), Attach(2), Place(), Echo()},
       Riding(),
       Walking(),
       "2 5"},
      {kSentinelOutOfStep,
       {Login(), Cart(), Attach(2), Attach(-1), Place(), Echo()},
       Walking(),
       Riding(),
       "3 6"},
      {kBadStance, {}, Walking(), Heights(65.62, 64), "0"},
      {kBadStance, {}, Heights(0, 0.1), Heights(0, 0.09), "0"},
      {kBadStance, {}, Heights(0, 1.65), Heights(0, 1.66), "0"},
      {kUnknownEntity, {Login()}, Move(1), Move(5), "1"},
      {kUnknownEntity, {Login(), Cart(), DestroyCart()}, Move(1), Move(2), "3"},
      {minecraft::kIdInUse, {Login(), Cart()}, Move(2), Cart(), "1 2"},
      {minecraft::kIndexChangedType,
       {Cart(), Metadata(2, "byte")},
       Metadata(2, "byte"),
       Metadata(2, "int"),
       "1 2"},
      {minecraft::kTooFast, {}, Velocity(-31200), Velocity(-31201), "0"},
      {minecraft::kTooFast, {}, Thrown(31200), Thrown(31201), "0"},
  });
}

TEST_F(BetaRulesTest, AStreamOfWrongSentinelsIsOneFinding) {
  EXPECT_EQ(rules_.Findings({Login(), Riding(), Riding()}), "entity/sentinel-before-riding 0 1");
}

TEST_F(BetaRulesTest, ARecordingMayStartLate) {
  EXPECT_TRUE(rules_.Passes({Move(5), Riding(), Cart(), Cart()}));
}

TEST_F(BetaRulesTest, TheSentinelMayStartAndStopLate) {
  EXPECT_TRUE(rules_.Passes({Login(), Cart(), Attach(2), Walking(), Place(), Echo(), Riding(),
                             Attach(-1), Place(), Riding(), Echo()}));
}

TEST_F(BetaRulesTest, NothingIsAssumedOnceTheVehicleIsDestroyed) {
  EXPECT_TRUE(rules_.Passes(
      {Login(), Cart(), Attach(2), Place(), Echo(), DestroyCart(), Riding(), Walking()}));
}

TEST_F(BetaRulesTest, TheRidingFlagMayDisagreeAndAUseNeedsNoAnswer) {
  EXPECT_TRUE(rules_.Passes({Login(), Cart(),
                             FromClient(Packet("use_entity", "'player_id':1,'target_id':2")),
                             Attach(2), Metadata(1, "byte")}));
}

TEST_F(BetaRulesTest, MovesMayBeZeroTeleportsGoAnywhereAndIdsReturn) {
  EXPECT_TRUE(
      rules_.Passes({Login(), Cart(), Move(2), Packet("entity_teleport", "'entity_id':2,'x':99"),
                     DestroyCart(), Cart()}));
}

}  // namespace
}  // namespace wiretape::beta

#include "replayer/minecraft/world.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "replayer/scripted_replay.h"

namespace wiretape::minecraft {
namespace {

using Kinds = std::vector<Anomaly::Kind>;

class WorldTest : public testing::Test {
 protected:
  Value Report() const {
    return world_.ReportSome([](const Value& /*entity*/) { return true; });
  }

  // Begins the next packet.
  World& Next() {
    decisions_.clear();
    ++record_;
    world_.Begin("packet", record_, now_ns_, decisions_);
    return world_;
  }

  Entity* Spawn(int64_t id) { return Next().Spawn(id, id, "pig"); }
  void Remove(int64_t id) { world_.Remove(*Next().Touch(id)); }
  void SetKey(int64_t id, int64_t key, std::string_view type = "int", int value = 1) {
    Next().SetMetadata(*world_.Find(id), key, type, [&] { return Value(value); });
  }

  Kinds Anomalies() const {
    Kinds kinds;
    for (const Anomaly& anomaly : world_.anomalies()) kinds.push_back(anomaly.kind);
    return kinds;
  }
  Kinds AnomaliesOfTouching(int64_t id) {
    Next().Touch(id);
    return Anomalies();
  }

  void ExpectDroppedAtLimit(std::string_view reason, std::string_view what) const {
    EXPECT_EQ(decisions_.back().effect, Effect::kDropped);
    EXPECT_EQ(decisions_.back().reason, reason);
    EXPECT_EQ(world_.exceeded_limit(), what);
    EXPECT_TRUE(world_.has_dropped_at_limit());
    EXPECT_EQ(Anomalies(), Kinds());
  }

  World world_{{.limits = {.entities = 3, .riders = 3, .keys = 2, .removals = 2}}};
  Decisions decisions_;
  uint64_t record_ = 0;
  int64_t now_ns_ = 0;
};

TEST_F(WorldTest, ASpawnReplacesTheHoldersOfBothItsIds) {
  Next().Spawn(1, -1, "pig");
  Next().Spawn(2, -2, "cow");
  Next().Spawn(1, -2, "fox");
  EXPECT_EQ(Anomalies(), (Kinds{Anomaly::kIdInUse, Anomaly::kIdInUse}));
  EXPECT_EQ(world_.anomalies()[1].earlier, 2U);
  EXPECT_TRUE(Holds(Report(), "{'entities':[{'id':'1','unique_id':'-2','type':'fox'}]}"));
  EXPECT_EQ(Next().TouchHandle(-1), nullptr);
}

TEST_F(WorldTest, ARemovedEntityCountsAsJustRemovedForFiveSeconds) {
  Spawn(1);
  Remove(1);
  now_ns_ = 5 * kSecond - 1;
  EXPECT_EQ(AnomaliesOfTouching(1), Kinds{Anomaly::kJustRemoved});
  EXPECT_EQ(AnomaliesOfTouching(2), Kinds{Anomaly::kUnknownEntity});
  now_ns_ = 5 * kSecond;
  EXPECT_EQ(AnomaliesOfTouching(1), Kinds{Anomaly::kUnknownEntity});
}

TEST_F(WorldTest, AChangeOfDimensionExcusesAnyIdButAJoinDoesNot) {
  Next().Join(1, 1);
  Spawn(2);
  Next().RemoveAllButPlayer("gone");
  EXPECT_TRUE(Holds(Report(), "{'player':'1','entities':[{'id':'1'}]}"));
  EXPECT_EQ(AnomaliesOfTouching(9), Kinds{Anomaly::kJustRemoved});
  Next().Join(3, 3);
  EXPECT_EQ(AnomaliesOfTouching(1), Kinds{Anomaly::kUnknownEntity});
}

TEST_F(WorldTest, AUuidIsFreeAgainOnceItsEntityHasGone) {
  world_.SetUuid(*Spawn(1), "u");
  world_.SetUuid(*Spawn(2), "u");
  EXPECT_EQ(Anomalies(), Kinds{Anomaly::kUuidInUse});
  Remove(1);
  world_.SetUuid(*Spawn(3), "u");
  EXPECT_EQ(Anomalies(), Kinds());
}

TEST_F(WorldTest, APositionMustBeFinite) {
  world_.Place(*Spawn(1), {1e300, 0, 0});
  EXPECT_EQ(Anomalies(), Kinds());
  world_.Place(*Spawn(2), {0, 0, INFINITY});
  EXPECT_EQ(Anomalies(), Kinds{Anomaly::kNotFinite});
}

TEST_F(WorldTest, MetadataCountsChangesOfValueAndNotesAChangeOfType) {
  Spawn(1);
  SetKey(1, 4, "int", 7);
  SetKey(1, 4, "int", 7);
  EXPECT_EQ(world_.SnapshotOf(1).metadata_changes, 1U);
  SetKey(1, 4, "byte", 8);
  ASSERT_EQ(Anomalies(), Kinds{Anomaly::kTypeChanged});
  EXPECT_EQ(world_.anomalies()[0].detail, "4 was int and is now byte");
  EXPECT_EQ(world_.SnapshotOf(1).metadata_changes, 2U);
}

TEST_F(WorldTest, ARemovalUnseatsTheEntityAndItsRiders) {
  for (const int id : {1, 2, 3}) Spawn(id);
  Next().Seat(2, 3);
  Next().Seat(1, 2);
  EXPECT_EQ(world_.SnapshotOf(2), (EntitySnapshot{.held = true, .vehicle = 3, .rider = 1}));
  EXPECT_TRUE(Holds(Report(), "{'links':[{'rider_id':'2'},{'rider_id':'1'}]}"));
  Remove(2);
  EXPECT_TRUE(Holds(Report(), "{'links':[]}"));
  EXPECT_FALSE(world_.SnapshotOf(2).held);
}

TEST_F(WorldTest, OnlyARiderInsideACycleRidesItself) {
  Next().Seat(1, 2);
  EXPECT_EQ(Anomalies(), Kinds());
  Next().Seat(2, 1);
  EXPECT_EQ(Anomalies(), Kinds{Anomaly::kRidingCycle});
  Next().Seat(3, 1);
  EXPECT_EQ(Anomalies(), Kinds());
}

TEST_F(WorldTest, ASpawnBeyondTheLimitIsDroppedUntilThereIsRoom) {
  for (const int id : {1, 2, 3, 3}) EXPECT_NE(Spawn(id), nullptr);
  EXPECT_FALSE(world_.has_dropped_at_limit());
  EXPECT_EQ(Spawn(4), nullptr);
  ExpectDroppedAtLimit("the client is at wiretape's limit of entities",
                       "entities of a client, over the limit of 3");
  Remove(1);
  EXPECT_NE(Spawn(4), nullptr);
  EXPECT_EQ(world_.exceeded_limit(), "");
}

TEST_F(WorldTest, ARiderBeyondTheLimitIsDropped) {
  for (const int rider : {1, 2, 3, 3}) Next().Seat(rider, 9);
  EXPECT_FALSE(world_.has_dropped_at_limit());
  Next().Seat(4, 9);
  ExpectDroppedAtLimit("the client is at wiretape's limit of riders",
                       "riders of a client, over the limit of 3");
  EXPECT_FALSE(world_.IsRiding(4));
}

TEST_F(WorldTest, AMetadataKeyBeyondTheLimitIsDropped) {
  Spawn(1);
  for (const int key : {1, 2, 2}) SetKey(1, key);
  EXPECT_FALSE(world_.has_dropped_at_limit());
  SetKey(1, 3);
  ExpectDroppedAtLimit("the entity is at wiretape's limit of keys",
                       "metadata keys of an entity, over the limit of 2");
  EXPECT_EQ(world_.Find(1)->metadata.size(), 2U);
}

TEST_F(WorldTest, TableRowsBeyondTheLimitAreDroppedWithOneDecision) {
  Entity& entity = *Spawn(1);
  for (const char* key : {"a", "b", "b"}) Next().SetInTable(entity, "attributes", key, 1);
  EXPECT_FALSE(world_.has_dropped_at_limit());
  for (const char* key : {"c", "d"}) world_.SetInTable(entity, "attributes", key, 1);
  ExpectDroppedAtLimit("the entity is at wiretape's limit of keys",
                       "attributes or properties of an entity, over the limit of 2");
  EXPECT_EQ(decisions_.size(), 1U);
  EXPECT_EQ(entity.tables["attributes"].size(), 2U);
}

TEST_F(WorldTest, AForgottenRemovalMattersOnlyWhileItCouldExcuseAPacket) {
  for (const int id : {1, 2, 3}) Spawn(id);
  Remove(1);
  Remove(2);
  EXPECT_EQ(AnomaliesOfTouching(9), Kinds{Anomaly::kUnknownEntity});
  Remove(3);
  EXPECT_EQ(AnomaliesOfTouching(2), Kinds{Anomaly::kJustRemoved});
  EXPECT_EQ(world_.exceeded_limit(), "");
  EXPECT_EQ(AnomaliesOfTouching(1), Kinds{Anomaly::kJustRemoved});
  EXPECT_EQ(world_.exceeded_limit(),
            "removals of a client's entities within 5 s, over the limit of 2");
  now_ns_ = 5 * kSecond;
  EXPECT_EQ(AnomaliesOfTouching(1), Kinds{Anomaly::kUnknownEntity});
  EXPECT_EQ(world_.exceeded_limit(), "");
}

}  // namespace
}  // namespace wiretape::minecraft

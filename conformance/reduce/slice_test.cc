#include "conformance/reduce/slice.h"

#include <gmock/gmock.h>

#include "conformance/check/toy_traffic.h"

namespace wiretape {
namespace {

using testing::ElementsAre;

class SliceTest : public toy::TrafficTest {
 protected:
  std::vector<uint64_t> Sliced(const Selection& selection) {
    std::vector<uint64_t> numbers;
    counts_ = Slice(protocols_, reopen_, selection, [&](const Record& record) {
                numbers.push_back(record.number);
                return Status();
              }).value();
    return numbers;
  }

  std::vector<uint64_t> SliceOfRecord(uint64_t number) {
    Selection selection;
    selection.records = {{number, number}};
    return Sliced(selection);
  }

  SliceCounts counts_;
};

TEST_F(SliceTest, ARecordComesWithItsLinksStartAndItsEntitysSpawn) {
  Event("open");
  Login();
  Spawn(7);
  Spawn(8);
  Move(7);
  Move(7);
  Remove(7);
  EXPECT_THAT(SliceOfRecord(5), ElementsAre(0, 1, 2, 5));
  EXPECT_EQ(counts_.selected, 1);
  EXPECT_EQ(counts_.context, 3);
}

TEST_F(SliceTest, OtherLinksAreLeftOut) {
  Login("client:other");
  Login();
  Spawn(7);
  EXPECT_THAT(SliceOfRecord(2), ElementsAre(1, 2));
}

TEST_F(SliceTest, AnEntitysSliceHasAllThatNamesItAndNoOtherEntity) {
  Login();
  Spawn(7);
  Spawn(8);
  Move(8);
  Move(7);
  Remove(7);
  Selection selection;
  selection.entities = {7};
  EXPECT_THAT(Sliced(selection), ElementsAre(0, 1, 4, 5));
}

TEST_F(SliceTest, ContextWidensToAnotherLinkRatherThanInventAFinding) {
  Spawn(7, "client:other");
  Spawn(8, "client:other");
  Move(7);
  EXPECT_THAT(SliceOfRecord(2), ElementsAre(0, 2));
}

TEST_F(SliceTest, ContextWidensToEverythingIfNothingLessExcusesAFinding) {
  // The rules lose track among so many entities, and so say nothing of the move.
  for (int id = 1; id <= 51; ++id) Spawn(id);
  Move(99);
  EXPECT_EQ(SliceOfRecord(51).size(), 52);
}

TEST_F(SliceTest, AFindingOfTheWholeNeedsNoMoreContext) {
  Login("client:other");
  Move(7);
  EXPECT_THAT(SliceOfRecord(1), ElementsAre(1));
}

TEST_F(SliceTest, SelectingNothingWritesNothing) {
  Login();
  EXPECT_THAT(SliceOfRecord(5), testing::IsEmpty());
}

TEST_F(SliceTest, AnErrorInWritingIsPassedOn) {
  Login();
  const auto write = [](const Record& /*record*/) -> Status { return Fail("the disk is full"); };
  EXPECT_EQ(Slice(protocols_, reopen_, {}, write).error().message, "the disk is full");
}

TEST_F(SliceTest, ItsLinksAreMarkedUnlessItIsTheWholeInput) {
  Spawn(7);
  Move(7);
  Move(7);
  const auto is_marked = [&](uint64_t first) {
    Selection selection;
    selection.records = {{first, 2}};
    bool is_sliced = false;
    EXPECT_TRUE(Slice(protocols_, reopen_, selection, [&](const Record& record) {
      is_sliced = record.link->is_sliced;
      return Status();
    }));
    return is_sliced;
  };
  EXPECT_FALSE(is_marked(1));
  EXPECT_TRUE(is_marked(2));
}

}  // namespace
}  // namespace wiretape

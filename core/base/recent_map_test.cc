#include "core/base/recent_map.h"

#include <gmock/gmock.h>

#include <list>
#include <map>

#include "core/base/random.h"

namespace wiretape {
namespace {

TEST(RecentMapTest, KeepsWhatIsUsedAndForgetsTheRest) {
  RecentMap<int, int> map(4);
  map[-1] = 7;
  for (int key = 0; key < 100; ++key) {
    map[key] = key;
    ASSERT_THAT(map.Find(-1), testing::Pointee(7));
  }
  EXPECT_EQ(map.Find(0), nullptr);
  EXPECT_THAT(map.Find(97), testing::Pointee(97));
}

TEST(RecentMapTest, AgreesWithAPlainMapWhileItHasRoom) {
  RecentMap<uint64_t, uint64_t> map(1000);
  std::map<uint64_t, uint64_t> plain;
  Random random(3);
  for (uint64_t step = 1; step < 50'000; ++step) {
    const uint64_t key = random.Next() % 500;
    const uint64_t* found = map.Find(key);
    ASSERT_EQ(found != nullptr ? *found : 0, plain[key]);
    if (step % 3 == 0) {
      plain[key] = 0;
      map.Erase(key);
    } else {
      plain[key] = step;
      map[key] = step;
    }
  }
}

TEST(RecentMapTest, AtTwiceItsCapacityItKeepsExactlyTheMostRecent) {
  RecentMap<int, int> map(2);
  for (const int key : {1, 2, 3, 4, 1}) map[key] = key;
  EXPECT_THAT(map.Keys(), testing::UnorderedElementsAre(1, 2, 3, 4));
  map[5] = 5;
  EXPECT_THAT(map.Keys(), testing::UnorderedElementsAre(4, 1, 5));
}

TEST(RecentMapTest, StaysBoundedWhenEveryKeyIsUsedBetweenInsertions) {
  RecentMap<int, int> map(100);
  for (int key = 0; key < 1000; ++key) {
    map[key] = key;
    const std::vector<int> kept = map.Keys();
    ASSERT_LE(kept.size(), 200);
    for (const int used : kept) map.Find(used);
  }
}

TEST(RecentMapTest, NeverForgetsOneOfTheMostRecent) {
  constexpr size_t kCapacity = 8;
  RecentMap<uint64_t, int> map(kCapacity);
  std::list<uint64_t> recent;
  Random random(5);
  for (int step = 0; step < 3000; ++step) {
    const uint64_t key = random.Below(40) << 48;
    map[key] = step;
    recent.remove(key);
    recent.push_front(key);
    if (recent.size() > kCapacity) recent.pop_back();

    const std::vector<uint64_t> kept = map.Keys();
    ASSERT_LE(kept.size(), 2 * kCapacity);
    for (const uint64_t wanted : recent) ASSERT_EQ(std::ranges::count(kept, wanted), 1) << step;
  }
}

TEST(RecentMapTest, AValueStaysInPlaceWhileOthersAreFoundAndErased) {
  RecentMap<int, int> map(100);
  for (int key = 0; key < 100; ++key) map[key] = key;
  const int* last = map.Find(99);
  for (int key = 0; key < 99; ++key) {
    ASSERT_THAT(map.Find(key), testing::Pointee(key));
    map.Erase(key);
  }
  EXPECT_EQ(map.Find(99), last);
  EXPECT_EQ(*last, 99);
}

}  // namespace
}  // namespace wiretape

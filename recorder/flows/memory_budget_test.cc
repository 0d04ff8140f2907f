#include "recorder/flows/memory_budget.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "recorder/flows/test_capture.h"

namespace wiretape {
namespace {

struct Holder {
  Holder(MemoryBudget& budget, size_t mebibytes)
      : account(budget, [this] {
          was_released = true;
          account.Set(0);
        }) {
    account.Set(mebibytes * kMiB);
  }

  MemoryBudget::Account account;
  bool was_released = false;
};

TEST(MemoryBudgetTest, OnlyTheLargestHoldersGiveWayAndOnlyOverTheLimit) {
  MemoryBudget budget;
  Holder small(budget, 1);
  Holder large(budget, 30);
  Holder middle(budget, 17);
  budget.Enforce();
  EXPECT_FALSE(large.was_released);
  small.account.Set(kMiB + 1);
  budget.Enforce();
  EXPECT_TRUE(large.was_released);
  EXPECT_FALSE(middle.was_released || small.was_released);
}

TEST(MemoryBudgetTest, AHolderThatIsGoneCountsNoMore) {
  MemoryBudget budget;
  {
    const Holder gone(budget, 40);
  }
  Holder holder(budget, 40);
  budget.Enforce();
  EXPECT_FALSE(holder.was_released);
}

TEST(MemoryBudgetTest, ManyStreamsThatEachKeepWithinTheirOwnLimitShareIt) {
  TestCapture capture(ToyProtocolsOver(Transport::kTcp));
  Buffer packet = BytesOf(TcpPacket(kClientHost, kServerHost, 0, ZeroHex(60'000)));
  for (uint16_t port = 1; port <= 10; ++port) {
    capture.Add(TcpPacket({kClientHost.ip, port}, kServerHost, 1, "aabb"));
    Store<uint16_t, std::endian::big>(&packet[20], port);
    for (uint32_t i = 1; i <= 90; ++i) {
      Store<uint32_t, std::endian::big>(&packet[24], i * 60'000);
      capture.AddBytes(packet);
    }
    EXPECT_EQ(std::ranges::count(capture.so_far().Events(), "gap") > 0, port == 10) << port;
  }
}

}  // namespace
}  // namespace wiretape

#include "conformance/diff/block_queue.h"

#include <gtest/gtest.h>

namespace wiretape::diff {
namespace {

TEST(BlockQueueTest, ItemsKeepTheirOrderAndAddressesAcrossBlocks) {
  BlockQueue<int, 4> queue;
  std::vector<const int*> addresses;
  addresses.reserve(14);
  for (int i = 0; i < 14; ++i) addresses.push_back(&queue.Push(i));
  queue.Pop();
  queue.Pop(8);
  ASSERT_EQ(queue.size(), 5);
  EXPECT_EQ(queue.front(), 9);
  EXPECT_EQ(&queue[4], addresses[13]);
}

TEST(BlockQueueTest, ItCanBeFilledAgainOnceItIsEmpty) {
  BlockQueue<int, 4> queue;
  for (const int count : {4, 3, 6}) {
    for (int i = 0; i < count; ++i) queue.Push(i);
    EXPECT_EQ(queue[count - 1], count - 1);
    queue.Pop(count);
    EXPECT_TRUE(queue.empty());
  }
}

}  // namespace
}  // namespace wiretape::diff

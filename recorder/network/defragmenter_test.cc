#include "recorder/network/defragmenter.h"

#include <gmock/gmock.h>

#include <string>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/network/test_packets.h"

namespace wiretape {
namespace {

class DefragmenterTest : public testing::Test {
 protected:
  // The whole datagram, or "waiting".
  std::string Add(uint32_t id, size_t offset, const std::string& hex, bool more) {
    const Buffer bytes = BytesOf(hex);
    const auto whole = defragmenter_.Add({.id = id}, now_ns_, offset, more, bytes);
    return whole ? ToHex(*whole) : "waiting";
  }

  Defragmenter defragmenter_;
  int64_t now_ns_ = 0;
};

TEST_F(DefragmenterTest, WhereFragmentsOverlapTheFirstCopyWins) {
  EXPECT_EQ(Add(1, 1, "bbcc", false), "waiting");
  EXPECT_EQ(Add(1, 0, "aaff", true), "aabbcc");
  EXPECT_EQ(defragmenter_.incomplete(), 0);
}

TEST_F(DefragmenterTest, AFragmentDoesNotJoinADatagramOfOverThirtySecondsAgo) {
  Add(1, 0, "aa", true);
  Add(2, 0, "bb", true);
  now_ns_ = 30 * kSecond;
  EXPECT_EQ(Add(1, 1, "cc", false), "aacc");
  now_ns_ += 1;
  EXPECT_EQ(Add(2, 1, "dd", false), "waiting");
  EXPECT_EQ(defragmenter_.incomplete(), 2);
}

TEST_F(DefragmenterTest, TheOldestDatagramMakesRoomForANewOne) {
  for (uint32_t id = 0; id <= Defragmenter::kMaxPendingDatagrams; ++id) {
    now_ns_ = id;
    Add(id, 0, "aa", true);
  }
  EXPECT_EQ(Add(1, 1, "bb", false), "aabb");
  EXPECT_EQ(Add(0, 1, "bb", false), "waiting");
}

TEST_F(DefragmenterTest, ADatagramHasAtMost65535Bytes) {
  Add(1, 0, ZeroHex(65534), true);
  EXPECT_EQ(Add(1, 65534, "aabb", false), "waiting");
  EXPECT_EQ(ByteCount(Add(1, 65534, "aa", false)), 65535);
}

}  // namespace
}  // namespace wiretape

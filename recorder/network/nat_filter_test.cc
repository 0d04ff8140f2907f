#include "recorder/network/nat_filter.h"

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::Pair;

// Flows differ in their client's port. Each datagram is one number.
class NatFilterTest : public testing::Test {
 protected:
  void Add(uint16_t port, int number, uint32_t ip_id = 0) {
    const std::string payload = std::to_string(number);
    filter_.Add({.time_ns = now_ns_,
                 .from = {.port = port},
                 .to = {.port = 1000},
                 .payload = AsBytes(payload),
                 .ip_id = ip_id},
                [&](const Segment& segment) { ++passed_[segment.from.port]; });
  }

  // How many datagrams of each flow were passed on.
  const std::map<uint16_t, int>& Flush() {
    filter_.Flush([&](const Segment& segment) { ++passed_[segment.from.port]; });
    return passed_;
  }

  NatFilter filter_;
  int64_t now_ns_ = 0;
  std::map<uint16_t, int> passed_;
};

TEST_F(NatFilterTest, OfThreeViewsTheFirstIsKeptWhicheverComesFirstLater) {
  for (int i = 0; i < 100; ++i) {
    for (int view = 0; view < 3; ++view) Add(1 + (i + view) % 3, i);
    now_ns_ += 300 * kMillisecond;
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 100)));
}

TEST_F(NatFilterTest, WhatTheFirstViewLacksIsTakenFromTheSecond) {
  for (int i = 0; i < 100; ++i) {
    if (i % 10 != 5) Add(1, i);
    Add(2, i);
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 100)));
  EXPECT_EQ(filter_.copies(), 90);
}

TEST_F(NatFilterTest, AViewThatLacksTheFirstDatagramIsStillACopy) {
  Add(1, 0);
  for (int i = 1; i < 100; ++i) {
    Add(2, i);
    Add(1, i);
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 100), Pair(2, 1)));
}

TEST_F(NatFilterTest, TwoClientsInStepAreBothKeptIfOneDatagramDiffers) {
  for (int i = 1000; i < 1010; ++i) {
    Add(1, 10 * i);
    Add(2, 10 * i + (i == 1005 ? 1 : 0));
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 10), Pair(2, 10)));
}

TEST_F(NatFilterTest, TwoClientsThatOnlyStartAlikeAreBothKeptWhole) {
  for (int i = 0; i < 100; ++i) {
    Add(1, i);
    Add(2, i < 3 ? i : -i);
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 100), Pair(2, 100)));
}

TEST_F(NatFilterTest, AQuietSuspectIsLetGoWithinTwoSeconds) {
  Add(1, 0);
  Add(2, 0);
  Add(2, 1);
  now_ns_ += 2 * kSecond;
  Add(1, 2);
  EXPECT_THAT(passed_, ElementsAre(Pair(1, 2), Pair(2, 2)));
}

TEST_F(NatFilterTest, ABroadcastIsNoCopyIfItsIpIdsDifferOrItComesLater) {
  Add(1, 0, /*ip_id=*/7);
  Add(2, 0, /*ip_id=*/8);
  now_ns_ += NatFilter::kMaxTimeBetweenTwins + 1;
  Add(3, 0, /*ip_id=*/7);
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 1), Pair(2, 1), Pair(3, 1)));
}

TEST_F(NatFilterTest, ATcpConnectionStaysACopyWhenItsViewsAreCutDifferently) {
  const auto add = [&](uint16_t port, uint32_t sequence, std::string_view payload) {
    filter_.Add({.transport = Transport::kTcp,
                 .from = {.port = port},
                 .payload = AsBytes(payload),
                 .sequence = sequence},
                [&](const Segment& segment) { ++passed_[segment.from.port]; });
  };
  for (uint32_t i = 0; i < 60; ++i) {
    add(1, 2 * i, "ab");
    add(2, 2 * i, i < 20 ? "ab" : "a");
    if (i >= 20) add(2, 2 * i + 1, "b");
  }
  EXPECT_THAT(Flush(), ElementsAre(Pair(1, 60 + 2 * 40)));
}

}  // namespace
}  // namespace wiretape

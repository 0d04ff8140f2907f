#include "recorder/live/mailbox.h"

#include <gmock/gmock.h>

#include <string>
#include <thread>
#include <vector>

#include "core/base/bytes.h"
#include "recorder/live/notices.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

// Each item as "HEADER BYTES", and then how many were dropped, if any.
std::vector<std::string> TakeAll(Mailbox<int>& mailbox) {
  std::vector<std::string> lines;
  const auto& batch = mailbox.Take();
  batch.ForEach([&](int header, ByteView bytes) {
    lines.push_back(fmt::format("{} {}", header, AsText(bytes)));
  });
  if (batch.dropped() > 0) lines.push_back(fmt::format("dropped {}", batch.dropped()));
  return lines;
}

TEST(MailboxTest, OnceFullOfBytesItDropsEverythingUntilTheReaderComes) {
  Mailbox<int> mailbox(10, 4);
  EXPECT_TRUE(mailbox.Post(1, AsBytes("abc")));
  EXPECT_FALSE(mailbox.Post(2, AsBytes("de")));
  EXPECT_FALSE(mailbox.Post(3, AsBytes("f")));
  EXPECT_THAT(TakeAll(mailbox), ElementsAre("1 abc", "dropped 2"));
  EXPECT_TRUE(mailbox.Post(4, AsBytes("ghij")));
  EXPECT_THAT(TakeAll(mailbox), ElementsAre("4 ghij"));
  EXPECT_THAT(TakeAll(mailbox), IsEmpty());
}

TEST(MailboxTest, OnlyPostBeyondLimitsPassesTheLimitOnItems) {
  Mailbox<int> mailbox(1, 4);
  EXPECT_TRUE(mailbox.Post(1, AsBytes("a")));
  EXPECT_FALSE(mailbox.Post(2, {}));
  mailbox.PostBeyondLimits(3);
  EXPECT_THAT(TakeAll(mailbox), ElementsAre("1 a", "3 ", "dropped 1"));
}

TEST(MailboxTest, EveryItemOfSeveralThreadsIsTakenOrCounted) {
  constexpr int kEach = 2000;
  Mailbox<int> mailbox(100, kKiB);
  const auto post = [&] {
    for (int i = 0; i < kEach; ++i) mailbox.Post(i, AsBytes("ab"));
  };
  const std::jthread first(post);
  const std::jthread second(post);
  uint64_t total = 0;
  while (total < uint64_t{2} * kEach) {
    const auto& batch = mailbox.Take();
    batch.ForEach([&](int /*header*/, ByteView bytes) {
      EXPECT_EQ(AsText(bytes), "ab");
      ++total;
    });
    total += batch.dropped();
    std::this_thread::yield();
  }
  EXPECT_EQ(total, 2 * kEach);
}

TEST(NoticesTest, EachTextIsPassedOnOnce) {
  Notices notices;
  for (const char* text : {"b", "a", "b"}) notices.Post(text);
  EXPECT_THAT(notices.Take(), ElementsAre("b", "a"));
  notices.Post("a");
  EXPECT_THAT(notices.Take(), IsEmpty());
}

TEST(NoticesTest, AFloodDoesNotHideAnUrgentOne) {
  Notices notices;
  for (int i = 0; i < 101; ++i) notices.Post(std::to_string(i));
  EXPECT_THAT(notices.Take(), SizeIs(100));
  notices.PostUrgent("the disk is full");
  EXPECT_THAT(notices.Take(), ElementsAre("the disk is full"));
}

}  // namespace
}  // namespace wiretape

#include "recorder/flows/record_queue.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class RecordQueueTest : public testing::Test {
 protected:
  std::shared_ptr<LinkDraft> Open(const std::string& far_end = "b:2") {
    return queue_.OpenLink("toy", 1, {"a:1", far_end});
  }

  void Push(const std::shared_ptr<LinkDraft>& link, std::string_view text) {
    queue_.Push(link, {.payload = AsBytes(text)});
  }

  // Each record that may leave, as "NUMBER TEXT to LABEL".
  std::vector<std::string> PopAll() {
    std::vector<std::string> lines;
    while (const Record* record = queue_.Pop()) {
      lines.push_back(fmt::format("{} {} to {}", record->number, AsText(record->payload),
                                  record->to().Label()));
    }
    return lines;
  }

  RecordQueue queue_{toy::Protocols(), kSecond};
};

TEST_F(RecordQueueTest, EverythingWaitsUntilTheLinkAtTheHeadIsNamed) {
  const auto link = Open();
  Push(link, "first");
  Push(nullptr, "second");
  EXPECT_THAT(PopAll(), IsEmpty());
  link->SetRole(1, "worker");
  link->SetName(1, "w\n");
  link->Settle();
  EXPECT_THAT(PopAll(), ElementsAre("0 first to worker:w\\x0a", "1 second to "));
}

TEST_F(RecordQueueTest, ALinkLeavesUnnamedWhenPatienceEndsAndKeepsThatName) {
  const auto link = Open();
  Push(link, "first");
  queue_.SetTime(kSecond - 1);
  EXPECT_THAT(PopAll(), IsEmpty());
  queue_.SetTime(kSecond);
  EXPECT_THAT(PopAll(), ElementsAre("0 first to :b:2"));
  link->SetName(1, "late");
  Push(link, "second");
  EXPECT_THAT(PopAll(), ElementsAre("1 second to :b:2"));
}

TEST_F(RecordQueueTest, NothingWaitsOnceTooMuchIsHeld) {
  const auto link = Open();
  const Buffer half(RecordQueue::kMaxHeldBytes / 2);
  queue_.Push(link, {.payload = half});
  EXPECT_EQ(queue_.Pop(), nullptr);
  queue_.Push(link, {.payload = half});
  EXPECT_NE(queue_.Pop(), nullptr);
}

TEST_F(RecordQueueTest, AnEndTakesTheNameThatItsAddressHasElsewhereUnlessItsRoleDiffers) {
  queue_.Announce({.role = "gateway", .name = "g0", .address = "b:2"});
  Push(Open(), "same");
  const auto other = Open();
  other->SetRole(1, "worker");
  Push(other, "other");
  queue_.Close();
  EXPECT_THAT(PopAll(), ElementsAre("0 same to gateway:g0", "1 other to worker:b:2"));
}

TEST_F(RecordQueueTest, ANewVersionLeavesEarlierRecordsAsTheyWere) {
  const auto link = Open();
  link->Settle();
  Push(link, "first");
  const OwnedRecord first(*queue_.Pop());
  link->SetVersion(2);
  Push(link, "second");
  EXPECT_EQ(queue_.Pop()->link->version, 2);
  EXPECT_EQ(first.view().link->version, 1);
}

TEST_F(RecordQueueTest, APackedRecordLeavesAsItsMessages) {
  const auto link = Open();
  link->Settle();
  const auto unpack = [](ByteView packed) { return ToBuffer(packed); };
  queue_.PushPacked(link, {.payload = AsBytes("\1x\2yz")}, unpack);
  queue_.PushPacked(link, {}, unpack);
  Push(link, "last");
  EXPECT_THAT(PopAll(), ElementsAre("0 x to :b:2", "1 yz to :b:2", "2 last to :b:2"));
}

TEST_F(RecordQueueTest, ABurstOverTheLimitIsOneGapAndTheLinkGoesOn) {
  const auto link = Open();
  link->Settle();
  const Buffer large(16 * kMiB);
  for (int i = 0; i < 10; ++i) queue_.Push(link, {.payload = large});
  std::vector<std::string_view> kinds;
  while (const Record* record = queue_.Pop()) kinds.push_back(Name(record->kind));
  EXPECT_THAT(kinds, ElementsAre("message", "message", "message", "message", "gap"));
  Push(link, "later");
  EXPECT_THAT(PopAll(), ElementsAre("5 later to :b:2"));
}

}  // namespace
}  // namespace wiretape

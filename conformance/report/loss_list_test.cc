#include "conformance/report/loss_list.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

// Each record's place is its number.
class LossListTest : public testing::Test {
 protected:
  void FromServer() { script_.Send("server:s", "client:c", "Remove"); }
  void FromClient() { script_.Send("client:c", "server:s", "Remove"); }
  void OnAnotherLink() { script_.Send("server:s", "client:d", "Remove"); }
  void Gap() { script_.Event("server:s", "client:c", "gap"); }
  void Raw() { script_.Line("{'event':'raw','from':'server:s','to':'client:c','data':'0102'}"); }

  Value Losses() const {
    LossList losses(nullptr);
    for (const OwnedRecord& record : script_.records())
      losses.Add(record.view(), static_cast<double>(record.view().number));
    return losses.Finish();
  }

  // Each as "START..END".
  std::vector<std::string> Spans() const {
    std::vector<std::string> spans;
    const Value losses = Losses();
    for (const Value& loss : losses["list"].items())
      spans.push_back(fmt::format("{:g}..{:g}", loss["start"].real(), loss["end"].real()));
    return spans;
  }

  Script script_{toy::Protocols(), {.protocol = "toy", .version = 1}};
};

TEST_F(LossListTest, AGapCoversItsSendersSilence) {
  FromServer();
  FromServer();
  FromClient();
  Gap();
  FromClient();
  FromServer();
  FromServer();
  EXPECT_THAT(Spans(), testing::ElementsAre("1..5"));
}

TEST_F(LossListTest, AGapWithNothingAfterItLastsAsLongAsItsLink) {
  FromServer();
  Gap();
  FromClient();
  OnAnotherLink();
  EXPECT_THAT(Spans(), testing::ElementsAre("0..2"));
}

TEST_F(LossListTest, ARunOfUnreadBytesIsOneLossThatCountsEachRecord) {
  Raw();
  FromClient();
  Raw();
  FromServer();
  Raw();
  EXPECT_THAT(Spans(), testing::ElementsAre("0..2", "4..4"));
  EXPECT_EQ(Losses()["list"].items()[0]["why"], "4 bytes could not be framed");
  EXPECT_EQ(Losses()["kinds"]["raw"], "3 runs of bytes that could not be framed");
}

TEST_F(LossListTest, DropsThatACaptureOnlyCountsCoverAllBeforeThem) {
  FromServer();
  FromServer();
  script_.Line("{'event':'gap','detail':'the queue was full'}");
  FromServer();
  script_.Line("{'event':'gap','detail':'it dropped 3 packets before this'}");
  FromServer();
  EXPECT_THAT(Spans(), testing::ElementsAre("1..3", "0..4"));
}

TEST_F(LossListTest, BeyondTheLimitLossesAreJoinedAndStillCounted) {
  for (size_t i = 0; i < LossList::kMostListed + 50; ++i) Gap();
  const Value losses = Losses();
  EXPECT_EQ(losses["kinds"]["gap"], "1050 gaps in the recording");
  EXPECT_EQ(losses["list"].size(), LossList::kMostListed + 1);
  EXPECT_THAT(losses["list"].items().back()["why"].text(), testing::StartsWith("50 gaps"));
}

}  // namespace
}  // namespace wiretape

// The spool, and the feed of JSON Lines into it.

#include "recorder/live/spool.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/io/descriptor.h"
#include "core/io/output.h"
#include "core/record/record.h"
#include "core/testing/toy_protocol.h"
#include "recorder/live/feed.h"
#include "recorder/live/test_folder.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

class SpoolTest : public testing::Test {
 protected:
  SpoolTest() {
    link_->protocol = "toy";
    link_->version = 1;
    link_->ends = {Endpoint::Labelled("client:c"), Endpoint::Labelled("server:s")};
  }

  void Start(SpoolOptions options = {}) {
    options.path = folder_.PathOf("game.wtape");
    spool_ = Spool::Start(toy::Protocols(), std::move(options)).value();
  }

  void Add(const std::string& hex, RecordKind kind = RecordKind::kMessage) {
    spool_->Add({.link = link_.get(), .kind = kind, .payload = BytesOf(hex)});
  }

  Recorded CloseAndRead() {
    EXPECT_TRUE(spool_->Close());
    return folder_.Read();
  }

  TestFolder folder_;
  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  std::unique_ptr<Spool> spool_;
};

TEST_F(SpoolTest, AllThatPrecedesCloseIsWrittenAndCounted) {
  Start({.captured_at = "server:s"});
  Add("0407000000");
  Add("", RecordKind::kGap);
  Add("aabb", RecordKind::kRaw);
  EXPECT_TRUE(spool_->Close());
  Add("0408000000");
  const Recorded recorded = CloseAndRead();
  EXPECT_THAT(recorded.Messages(), ElementsAre("0407000000"));
  EXPECT_THAT(recorded.Events(), ElementsAre("gap", "raw"));
  EXPECT_EQ(recorded.last_link().captured_at, "server:s");

  const SpoolCounts counts = spool_->counts();
  EXPECT_EQ(counts.records, 3);
  EXPECT_EQ(counts.messages, 1);
  EXPECT_EQ(counts.wire_bytes, 7);
  EXPECT_EQ(counts.gaps, 1);
  EXPECT_EQ(counts.unreadable, 1);
  EXPECT_EQ(counts.dropped, 0);
  EXPECT_EQ(counts.file_bytes, std::filesystem::file_size(folder_.PathOf("game.wtape")));
}

TEST_F(SpoolTest, CredentialsAreBlanked) {
  Start();
  Add("01 0161 02" + TextHex("pw"));
  EXPECT_THAT(CloseAndRead().Messages(), ElementsAre("01016102" + TextHex("**")));
}

TEST_F(SpoolTest, CredentialsAreKeptOnRequest) {
  Start({.keep_secrets = true});
  Add("01 0161 02" + TextHex("pw"));
  EXPECT_THAT(CloseAndRead().Messages(), ElementsAre("01016102" + TextHex("pw")));
}

TEST_F(SpoolTest, AMessageOverTheLimitBecomesAGap) {
  Start();
  spool_->Add({.link = link_.get(), .payload = Buffer(kMaxRecordBytes + 1)});
  EXPECT_THAT(CloseAndRead().Events(), ElementsAre("gap"));
  EXPECT_EQ(spool_->counts().dropped, 1);
}

TEST_F(SpoolTest, TheRecordsOfEachThreadKeepTheirOrder) {
  Start();
  const auto add = [&](const std::string& thread) {
    for (int i = 0; i < 500; ++i) Add("04" + thread + BigHex(i, 3));
  };
  {
    const std::jthread first(add, "aa");
    const std::jthread second(add, "bb");
  }
  std::map<std::string, std::vector<std::string>> by_thread;
  for (const std::string& hex : CloseAndRead().Messages())
    by_thread[hex.substr(2, 2)].push_back(hex);
  for (const char* thread : {"aa", "bb"}) {
    EXPECT_EQ(by_thread[thread].size(), 500);
    EXPECT_TRUE(std::ranges::is_sorted(by_thread[thread]));
  }
}

TEST_F(SpoolTest, AFileThatCannotBeWrittenIsAnErrorAtTheStart) {
  EXPECT_FALSE(Spool::Start(toy::Protocols(), {.path = folder_.PathOf("no/such/folder")}));
}

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe(ends.data()), 0);
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

// Standard input is a pipe for the length of each test.
class LineFeedTest : public SpoolTest {
 protected:
  LineFeedTest() { dup2(input_.reader.get(), STDIN_FILENO); }
  ~LineFeedTest() override { dup2(real_input_.get(), STDIN_FILENO); }

  void Type(const std::string& line) const {
    EXPECT_TRUE(WriteAll(input_.writer.get(), AsBytes(line + "\n")));
  }

  Recorded RunFeed() {
    Start();
    const auto feed = OpenStandardInput(toy::Protocols(), {.protocol = "toy", .version = 1});
    EXPECT_TRUE(feed->Run(*spool_, stop_.reader.get()));
    return CloseAndRead();
  }

  Descriptor real_input_{dup(STDIN_FILENO)};
  Pipe input_;
  Pipe stop_;
};

TEST_F(LineFeedTest, ALineWithoutATimeGetsThePresentOne) {
  Type(R"({"from":"server:s","to":"client:c","hex":"0407000000","time_ns":"5"})");
  Type(R"({"from":"server:s","to":"client:c","hex":"0408000000"})");
  input_.writer = Descriptor();
  const Recorded recorded = RunFeed();
  ASSERT_THAT(recorded.Messages(), ElementsAre("0407000000", "0408000000"));
  EXPECT_EQ(recorded.records[0].view().time_ns, 5);
  EXPECT_GT(recorded.records[1].view().time_ns, 1'000'000'000 * kSecond);
}

TEST_F(LineFeedTest, AWrongLineIsDamageThatDoesNotQuoteItAndTheNextIsRead) {
  Type("s3cret");
  Type(R"({"from":"server:s","to":"client:c","hex":"s3cret"})");
  Type(R"({"from":"server:s","to":"client:c","hex":"0407000000"})");
  input_.writer = Descriptor();
  EXPECT_THAT(RunFeed().Lines(),
              ElementsAre("all damage standard input: line 1 could not be understood",
                          "all damage standard input: line 2 could not be understood",
                          "server 0407000000"));
  EXPECT_EQ(spool_->counts().dropped, 2);
  EXPECT_THAT(spool_->notices().Take(), SizeIs(2));
}

TEST_F(LineFeedTest, AStopEndsItAfterWhatWasAlreadyWaiting) {
  Type(R"({"from":"server:s","to":"client:c","hex":"0407000000"})");
  stop_.writer = Descriptor();
  EXPECT_THAT(RunFeed().Messages(), ElementsAre("0407000000"));
}

}  // namespace
}  // namespace wiretape

#include "recorder/live/rolling_trace.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/random.h"
#include "core/base/result.h"
#include "recorder/live/test_folder.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::StartsWith;

namespace fs = std::filesystem;

// While it lives, no file of this process can grow past the size, as if the disk were full.
class FullDisk {
 public:
  explicit FullDisk(uint64_t size) : handler_before_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{.rlim_cur = size, .rlim_max = before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_before_);
  }

 private:
  void (*handler_before_)(int);
  rlimit before_{};
};

TEST(GrowingFileTest, ItIsPrivateAndNeverReplacesContent) {
  const TestFolder folder;
  const std::string path = folder.PathOf("file");
  EXPECT_TRUE(GrowingFile::Create(path));
  fs::permissions(path, fs::perms::all);
  GrowingFile file = GrowingFile::Create(path).value();
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_TRUE(file.Append(AsBytes("abc")));
  EXPECT_THAT(GrowingFile::Create(path).error().message, EndsWith("never replaces a file"));
  EXPECT_EQ(fs::file_size(path), 3);
}

TEST(GrowingFileTest, AnAppendThatDoesNotFitLeavesNothing) {
  const TestFolder folder;
  GrowingFile file = GrowingFile::Create(folder.PathOf("file")).value();
  EXPECT_TRUE(file.Append(AsBytes("abc")));
  Status appended;
  {
    const FullDisk full(5);
    appended = file.Append(AsBytes("def"));
  }
  EXPECT_FALSE(appended);
  EXPECT_TRUE(file.Append(AsBytes("g")));
  EXPECT_TRUE(file.Sync());
  EXPECT_EQ(file.size(), 4);
  EXPECT_EQ(fs::file_size(file.path()), 4);
}

class RollingTraceTest : public testing::Test {
 protected:
  RollingTraceTest() { link_->protocol = "toy"; }

  // Returns the error, or "".
  std::string Start(Rotation rotation = {}, const std::string& name = "game.wtape") {
    auto trace = RollingTrace::Create(folder_.PathOf(name), rotation, notices_);
    if (!trace) return trace.error().message;
    trace_ = std::move(*trace);
    return "";
  }

  // Writes a message that does not compress, and returns its hex.
  std::string Write(size_t size) {
    const Buffer payload = random_.Bytes(size);
    trace_->Write({.link = link_.get(), .payload = payload});
    return ToHex(payload);
  }

  std::vector<std::string> WriteMany() {
    std::vector<std::string> messages(100);
    for (std::string& message : messages) message = Write(600);
    EXPECT_TRUE(trace_->Close());
    return messages;
  }

  TestFolder folder_;
  Notices notices_;
  std::unique_ptr<RollingTrace> trace_;
  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  Random random_{1};
};

TEST_F(RollingTraceTest, WhatIsFlushedCanBeReadBeforeTheEnd) {
  ASSERT_EQ(Start(), "");
  const std::string message = Write(4);
  EXPECT_THAT(folder_.Read().Messages(), IsEmpty());
  trace_->Flush();
  EXPECT_THAT(folder_.Read().Messages(), ElementsAre(message));
  EXPECT_THAT(folder_.Names(), ElementsAre("game.wtape"));
}

TEST_F(RollingTraceTest, FilesRotatedBySizeAreReadAsOneTrace) {
  ASSERT_EQ(Start({.file_bytes = 8 * kKiB}), "");
  const std::vector<std::string> messages = WriteMany();
  EXPECT_TRUE(folder_.Read().Messages() == messages);
  EXPECT_THAT(folder_.Read().Events(), IsEmpty());
  EXPECT_GT(trace_->files(), 5);
  EXPECT_THAT(folder_.Names(), SizeIs(trace_->files()));
}

TEST_F(RollingTraceTest, TimeRotatesOnlyAFileThatHasARecord) {
  ASSERT_EQ(Start({.file_ns = 1}), "");
  Write(4);
  trace_->Flush();
  Write(4);
  EXPECT_TRUE(trace_->Close());
  EXPECT_THAT(folder_.Names(), ElementsAre("game.000000.wtape", "game.000001.wtape"));
}

TEST_F(RollingTraceTest, ABudgetKeepsTheNewestFiles) {
  ASSERT_EQ(Start({.budget_bytes = 32 * kKiB}), "");
  const std::vector<std::string> messages = WriteMany();
  uint64_t on_disk = 0;
  for (const std::string& name : folder_.Names()) on_disk += fs::file_size(folder_.PathOf(name));
  EXPECT_LE(on_disk, 32 * kKiB);
  EXPECT_GT(on_disk, 24 * kKiB);
  const std::vector<std::string> kept = folder_.Read().Messages();
  EXPECT_TRUE(std::ranges::equal(kept, std::span(messages).last(kept.size())));
  EXPECT_THAT(folder_.Read().Events(), ElementsAre("mid_connection"));
  EXPECT_EQ(trace_->lost(), 0);
}

TEST_F(RollingTraceTest, AnEarlierRecordingIsKeptAndNumberingGoesOnAfterIt) {
  EXPECT_TRUE(GrowingFile::Create(folder_.PathOf("game.000007.wtape")));
  ASSERT_EQ(Start({.budget_bytes = 32 * kKiB}), "");
  EXPECT_THAT(folder_.Names(), ElementsAre("game.000007.wtape", "game.000008.wtape"));
  EXPECT_THAT(notices_.Take(), ElementsAre(HasSubstr("an earlier recording are kept")));
}

TEST_F(RollingTraceTest, WhatAFullDiskLosesIsAGapBeforeWhatFollows) {
  ASSERT_EQ(Start(), "");
  const std::string before = Write(4);
  trace_->Flush();
  {
    const FullDisk full(trace_->bytes_written() + 10);
    for (int i = 0; i < 2; ++i) {
      Write(4);
      trace_->Flush();
    }
  }
  const std::string after = Write(4);
  EXPECT_TRUE(trace_->Close());
  EXPECT_THAT(folder_.Read().Lines(),
              ElementsAre("server " + before, "all gap 2 records could not be written to the disk",
                          "server " + after));
  EXPECT_EQ(trace_->lost(), 2);
  EXPECT_THAT(notices_.Take(), ElementsAre(EndsWith("traffic is being lost from the recording")));
}

TEST_F(RollingTraceTest, ARecordThatIsOverTheBudgetByItselfIsLost) {
  ASSERT_EQ(Start({.budget_bytes = 8 * kKiB}), "");
  Write(9 * kKiB);
  EXPECT_TRUE(trace_->Close());
  EXPECT_THAT(folder_.Read().Lines(), ElementsAre(StartsWith("all gap 1 record ")));
}

TEST_F(RollingTraceTest, LimitsThatCannotWorkAreRefused) {
  EXPECT_THAT(Start({.file_bytes = 4095}), HasSubstr("at least 4096 bytes"));
  EXPECT_THAT(Start({.file_bytes = 4096, .budget_bytes = 8191}), HasSubstr("at least two files"));
  EXPECT_EQ(Start({.file_bytes = 4096, .budget_bytes = 8192}), "");
  EXPECT_THAT(Start({}, "no/such/folder"), HasSubstr("cannot write"));
  EXPECT_EQ(RollingTrace::Create("-", {.file_ns = 1}, notices_).error().message,
            "standard output cannot be rotated");
}

// Makes every later write to the open file fail for lack of space.
void FillDiskUnder(const std::string& path) {
  const Descriptor full(open("/dev/full", O_WRONLY | O_CLOEXEC));
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd")) {
    std::error_code ignored;
    if (fs::equivalent(entry.path(), path, ignored))
      dup2(full.get(), std::stoi(entry.path().filename()));
  }
}

TEST(RotationTest, FilesShrinkOnADiskThatCannotHoldTheBudget) {
  const Rotation rotation{.file_bytes = 100 * kMiB, .budget_bytes = 200 * kMiB};
  EXPECT_EQ(rotation.FileBytesWithin(200 * kMiB), 100 * kMiB);
  EXPECT_EQ(rotation.FileBytesWithin(80 * kMiB), 10 * kMiB);
  EXPECT_EQ(rotation.FileBytesWithin(0), 4 * kKiB);
  EXPECT_EQ(Rotation{.file_bytes = kMiB}.FileBytesWithin(0), kMiB);
}

TEST_F(RollingTraceTest, AFullDiskCostsTheOldestFilesBeforeTheNewestTraffic) {
  ASSERT_EQ(Start({.file_bytes = 8 * kKiB, .budget_bytes = kMiB}), "");
  while (trace_->files() < 3) Write(600);
  trace_->Flush();
  FillDiskUnder(folder_.PathOf("game.000002.wtape"));
  Write(600);
  trace_->Flush();
  EXPECT_THAT(folder_.Names(), ElementsAre("game.000002.wtape"));
  EXPECT_EQ(trace_->gaps(), 1);

  const std::string newest = Write(600);
  EXPECT_TRUE(trace_->Close());
  EXPECT_EQ(folder_.Read().Messages().back(), newest);
  EXPECT_EQ(trace_->gaps(), 1);
}

}  // namespace
}  // namespace wiretape

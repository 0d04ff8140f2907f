#include "recorder/recording.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "core/base/random.h"
#include "core/io/descriptor.h"
#include "core/trace/trace_reader.h"

namespace wiretape {
namespace {

using ::testing::HasSubstr;

class RecordingTest : public testing::Test {
 protected:
  ~RecordingTest() override { std::filesystem::remove(options_.path); }

  static std::vector<OwnedRecord> RecordsIn(Input input) {
    TraceReader reader(std::move(input));
    return ReadAll(reader).value();
  }

  std::vector<OwnedRecord> Records() const { return RecordsIn(Input::Open(options_.path).value()); }

  Recording::Options options_{.path = testing::TempDir() + "recording.wtape",
                              .protocol = "nebula",
                              .version = 25,
                              .node = "worker:1"};
};

TEST_F(RecordingTest, EachThreadsMessagesArriveWholeAndInOrder) {
  constexpr uint32_t kThreads = 4;
  constexpr uint32_t kMessages = 20'000;
  const auto recording = Recording::Start(options_).value();
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
      threads.emplace_back([&, thread] {
        const auto link = recording->Connect({fmt::format("gateway:{}", thread)}).value();
        for (uint32_t i = 0; i < kMessages; ++i) {
          const std::string text = fmt::format("gateway:{} {}", thread, i);
          if (i % 2 == 0) {
            link->Sent(AsBytes(text));
          } else {
            link->Received(AsBytes(text), Recording::Channel::kSequenced);
          }
        }
      });
    }
  }
  ASSERT_TRUE(recording->Stop());

  std::map<std::string, uint32_t> counts;
  const std::vector<OwnedRecord> records = Records();
  for (const OwnedRecord& owned : records) {
    const Record record = owned.view();
    if (!record.is_message()) continue;
    const bool sent = record.from().Label() == "worker:1";
    const std::string peer = (sent ? record.to() : record.from()).Label();
    const uint32_t number = counts[peer]++;
    ASSERT_EQ(AsText(record.payload), fmt::format("{} {}", peer, number));
    ASSERT_EQ(sent, number % 2 == 0);
    ASSERT_EQ(record.delivery, sent ? Delivery::kReliable : Delivery::kSequenced);
  }
  EXPECT_EQ(records.size(), kThreads * (kMessages + 2));
  EXPECT_EQ(recording->dropped(), 0);
}

TEST_F(RecordingTest, ADiskThatHangsBlocksNoCallerAndEveryLossIsCounted) {
  constexpr size_t kMessages = 100;
  ASSERT_EQ(mkfifo(options_.path.c_str(), 0600), 0);
  Descriptor unread(open(options_.path.c_str(), O_RDONLY | O_NONBLOCK));
  auto recording = Recording::Start(options_).value();
  Buffer message = Random(1).Bytes(kMiB);
  message[0] = 0xee;
  const auto link = recording->Connect({"worker:2"}).value();
  for (size_t i = 0; i < kMessages; ++i) link->Sent(message);
  const uint64_t dropped = recording->dropped();
  EXPECT_GT(dropped, 0);

  Input disk = Input::Open(options_.path).value();
  const std::jthread stopper([&] { EXPECT_TRUE(recording->Stop()); });
  Totals totals;
  for (const OwnedRecord& record : RecordsIn(std::move(disk))) totals.Add(record.view());
  EXPECT_EQ(totals.count(RecordKind::kMessage) + dropped, kMessages);
  EXPECT_GT(totals.count(RecordKind::kGap), 0);
  EXPECT_EQ(totals.count(RecordKind::kDamage), 0);
}

TEST_F(RecordingTest, AConnectionMayOutliveItsRecording) {
  auto recording = Recording::Start(options_).value();
  const auto link = recording->Connect({.node = "worker:2", .under_way = true}).value();
  recording.reset();
  link->Sent(AsBytes("late"));
  const std::vector<OwnedRecord> records = Records();
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(records[0].view().kind, RecordKind::kMidConnection);
}

TEST_F(RecordingTest, AMessageOverTheLimitBecomesAGap) {
  const auto recording = Recording::Start(options_).value();
  recording->Connect({"worker:2"}).value()->Sent(Buffer(kMaxRecordBytes + 1));
  ASSERT_TRUE(recording->Stop());
  EXPECT_EQ(Records().at(1).view().kind, RecordKind::kGap);
}

TEST_F(RecordingTest, ARoleMustBeTheProtocols) {
  options_.node = "server:1";
  EXPECT_THAT(Recording::Start(options_).error().message, HasSubstr("worker, gateway, client"));
}

TEST(RecordingOfASchemaTest, TheTraceCarriesItAndHasItsSecretsBlanked) {
  const std::string schema = testing::TempDir() + "own.wire";
  const std::string path = testing::TempDir() + "own.wtape";
  std::ofstream(schema) << "protocol own\nversions 1 2\nmessage login id 1 { pin: u8 @secret }\n";
  const auto recording =
      Recording::Start({.path = path, .node = "server:s", .schema = schema}).value();
  recording->Connect({.node = "client:c"}).value()->Received(Buffer{1, 77});
  ASSERT_TRUE(recording->Stop());

  TraceReader reader(Input::Open(path).value());
  const std::vector<OwnedRecord> records = ReadAll(reader).value();
  const Record login = records.at(1).view();
  EXPECT_EQ(ToHex(login.payload), "0100");
  EXPECT_EQ(login.link->version, 2);
  EXPECT_EQ(login.link->schema->name, "own.wire");
}

}  // namespace
}  // namespace wiretape

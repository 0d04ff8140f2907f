#include <gmock/gmock.h>

#include "core/base/random.h"
#include "core/json_lines/json_lines_writer.h"
#include "core/trace/trace_reader.h"
#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Reading {
  std::vector<uint64_t> numbers;
  std::vector<std::string> damage;
};

std::string LineOf(const Record& record) {
  LineWriter writer;
  writer.Start(record);
  return std::string(writer.Finish());
}

// Twelve records in four chunks of three.
class TraceTest : public testing::Test {
 protected:
  TraceTest() {
    auto link = std::make_shared<Link>();
    link->protocol = "nebula";
    link->version = 25;
    link->ends = {{{"worker", "1", "10.0.0.1:7101"}, {"gateway", "g", ""}}};
    link->key = "k";
    link->captured_at = "worker:1";
    link->is_sliced = true;

    Random random(1);
    MemorySink sink;
    TraceWriter writer(sink);
    EXPECT_TRUE(writer.Flush());
    for (uint64_t i = 0; i < 12; ++i) {
      if (i % 3 == 0) starts_.push_back(sink.bytes.size());
      const Buffer payload = random.Bytes(3 * i);
      const Record record{.number = i,
                          .time_ns = i == 4 ? INT64_MIN : static_cast<int64_t>(1000 * i),
                          .link = link.get(),
                          .kind = i == 7 ? RecordKind::kRaw : RecordKind::kMessage,
                          .sender = static_cast<uint8_t>(i % 2),
                          .delivery = i % 3 == 0 ? Delivery::kSequenced : Delivery::kReliable,
                          .phase = i == 5 ? Phase::kLogin : Phase::kPlay,
                          .payload = payload};
      lines_.push_back(LineOf(record));
      EXPECT_TRUE(writer.Write(record));
      if (i % 3 == 2) {
        EXPECT_TRUE(writer.Flush());
      }
    }
    starts_.push_back(sink.bytes.size());
    EXPECT_TRUE(writer.Finish());
    file_ = sink.bytes;
  }

  // Also checks that every record is the one that was written under its number.
  Reading Read(const Buffer& file, std::optional<Window> window = std::nullopt) {
    TraceReader reader(Input::FromBytes("t.wtape", file));
    if (window) reader.Prefer(*window);
    Reading reading;
    EXPECT_TRUE(ForEachRecord(reader, [&](const Record& record) {
      if (record.kind == RecordKind::kDamage) {
        reading.damage.emplace_back(AsText(record.payload));
      } else {
        EXPECT_EQ(LineOf(record), lines_.at(record.number));
        reading.numbers.push_back(record.number);
      }
    }));
    return reading;
  }

  // The numbers of the records whose chunks lie outside the bytes [from, to).
  std::vector<uint64_t> Spared(size_t from, size_t to) const {
    std::vector<uint64_t> numbers;
    for (uint64_t i = 0; i < 12; ++i) {
      if (starts_[i / 3 + 1] <= from || starts_[i / 3] >= to) numbers.push_back(i);
    }
    return numbers;
  }

  Buffer Without(size_t from, size_t to) const {
    Buffer file = ToBuffer(ByteView(file_).first(from));
    Append(file, ByteView(file_).subspan(to));
    return file;
  }

  Buffer file_;
  std::vector<size_t> starts_;  // Of each chunk, then of the index.
  std::vector<std::string> lines_;
};

TEST_F(TraceTest, GivesBackWhatWasWritten) {
  const Reading reading = Read(file_);
  EXPECT_EQ(reading.numbers.size(), 12);
  EXPECT_THAT(reading.damage, IsEmpty());
}

TEST_F(TraceTest, CutAtAnyByteYieldsTheWholeChunksAndReportsDamage) {
  for (size_t size = 0; size < file_.size(); ++size) {
    const Reading reading = Read(Without(size, file_.size()));
    ASSERT_EQ(reading.numbers, Spared(size, SIZE_MAX)) << size;
    ASSERT_EQ(reading.damage.size(), 1) << size;
  }
}

TEST_F(TraceTest, AnyFlippedByteCostsAtMostItsChunkAndIsReported) {
  for (size_t at = 0; at < file_.size(); ++at) {
    for (const uint8_t mask : {0x01, 0xff}) {
      Buffer file = file_;
      file[at] ^= mask;
      ASSERT_TRUE(LooksLikeTrace(file));
      const Reading reading = Read(file);
      ASSERT_EQ(reading.numbers, Spared(at, at + 1)) << at;
      ASSERT_EQ(reading.damage.size(), 1) << at;
      Read(file, Window{.first_record = 7});
    }
  }
}

TEST_F(TraceTest, DamageNamesItsBytesAndRecords) {
  file_[starts_[1] + 60] ^= 1;
  EXPECT_THAT(Read(file_).damage,
              ElementsAre(fmt::format("bytes {} to {}: a block is damaged: its checksum is wrong; "
                                      "records 3 to 5 are lost",
                                      starts_[1], starts_[2])));
}

TEST_F(TraceTest, BytesMissingFromAChunkSpareTheNext) {
  EXPECT_EQ(Read(Without(starts_[1] + 60, starts_[2] - 5)).numbers, Spared(starts_[1], starts_[2]));
}

TEST_F(TraceTest, AChunkRemovedWholeIsMissed) {
  EXPECT_THAT(Read(Without(starts_[3], starts_[4])).damage,
              ElementsAre(HasSubstr("records 9 to 11 are lost")));
}

TEST_F(TraceTest, BytesAfterTheEndAreNotSkippedInSilence) {
  Append(file_, AsBytes("no trace"));
  EXPECT_THAT(Read(file_).damage, ElementsAre(HasSubstr("bytes after the end")));
}

TEST_F(TraceTest, ANewerFormatIsRefusedByName) {
  std::ranges::copy(FileHeader{.version = 9}.Encode(), file_.begin());
  TraceReader reader(Input::FromBytes("t.wtape", file_));
  EXPECT_THAT(reader.Next().error().message, HasSubstr("t.wtape: is in trace format 9"));
}

TEST_F(TraceTest, TheIndexLeadsToTheChunksOfAWindow) {
  EXPECT_THAT(Read(file_, Window{.first_record = 7, .last_record = 8}).numbers,
              ElementsAre(6, 7, 8));
  EXPECT_THAT(Read(file_, Window{.first_time_ns = 9500}).numbers, ElementsAre(9, 10, 11));
  EXPECT_THAT(Read(file_, Window{.last_time_ns = -1}).numbers, ElementsAre(3, 4, 5));
  EXPECT_THAT(Read(file_, Window{.first_time_ns = 99'000}).numbers, IsEmpty());
}

TEST_F(TraceTest, TheIndexHoldsTheTotals) {
  const Totals totals = TraceReader(Input::FromBytes("t.wtape", file_)).StoredTotals().value();
  EXPECT_EQ(totals.count(RecordKind::kMessage), 11);
  EXPECT_EQ(totals.losses(), 1);
  EXPECT_EQ(totals.message_bytes, 3 * (66 - 7));
  EXPECT_EQ(totals.latest_ns, 11'000);
  EXPECT_EQ(totals.links.at(0).link->ToString(), "worker:1 <-> gateway:g (link k)");
}

TEST_F(TraceTest, OnlyDamageKnownToLieOutsideEveryChunkIsHarmless) {
  const auto may_have_lost_records = [](const Buffer& file) {
    TraceReader reader(Input::FromBytes("t.wtape", file));
    std::vector<bool> answers;
    EXPECT_TRUE(ForEachRecord(reader, [&](const Record& record) {
      if (record.kind == RecordKind::kDamage) answers.push_back(MayHaveLostRecords(record));
    }));
    return answers;
  };
  EXPECT_THAT(may_have_lost_records(Without(0, 4)), ElementsAre(false));
  EXPECT_THAT(may_have_lost_records(Without(file_.size() - 1, file_.size())), ElementsAre(false));
  EXPECT_THAT(may_have_lost_records(Without(starts_[1], starts_[2])), ElementsAre(true));
  // Without the index, nothing says that the last chunk was the last.
  EXPECT_THAT(may_have_lost_records(Without(starts_[4], file_.size())), ElementsAre(true));
}

TEST(DamageTest, ItsWordsDoNotMakeItHarmless) {
  EXPECT_TRUE(
      MayHaveLostRecords({.kind = RecordKind::kDamage, .payload = AsBytes("no record is lost")}));
}

TEST(TraceWriterTest, WritingInTheBackgroundGivesTheSameBytes) {
  const auto write = [](int threads) {
    Workers workers(threads);
    const auto link = std::make_shared<Link>();
    Random random(2);
    MemorySink sink;
    TraceWriter writer(sink, {.chunk_bytes = 64 * kKiB, .workers = &workers});
    for (int i = 0; i < 20; ++i) {
      EXPECT_TRUE(writer.Write({.link = link.get(), .payload = random.Bytes(10 * kKiB)}));
    }
    EXPECT_TRUE(writer.Finish());
    return sink.bytes;
  };
  EXPECT_EQ(write(/*threads=*/2), write(/*threads=*/1));
}

TEST(TraceWriterTest, ARecordOverTheLimitIsRefused) {
  MemorySink sink;
  TraceWriter writer(sink);
  EXPECT_THAT(writer.Write({.payload = Buffer(kMaxRecordBytes + 1)}).error().message,
              HasSubstr("over the limit of 16 MiB"));
  EXPECT_EQ(writer.next_record(), 0);
}

}  // namespace
}  // namespace wiretape

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/trace/trace_file.h"
#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

// Twenty chunks of four records, each chunk large enough to be read ahead.
Buffer TraceOfLargeChunks() {
  const auto link = std::make_shared<Link>();
  Random random(3);
  MemorySink sink;
  TraceWriter writer(sink, {.chunk_bytes = 40 * kKiB});
  for (int i = 0; i < 80; ++i)
    EXPECT_TRUE(writer.Write({.link = link.get(), .payload = random.Bytes(10 * kKiB)}));
  EXPECT_TRUE(writer.Finish());
  return sink.bytes;
}

std::vector<std::string> ReadOn(int threads, const Buffer& file, Window window = {}) {
  Workers workers(threads);
  TraceFile trace(Input::FromBytes("t.wtape", file), workers);
  trace.Prefer(window);
  std::vector<std::string> records;
  EXPECT_TRUE(ForEachRecord(trace, [&](const Record& record) {
    records.push_back(
        fmt::format("{} {} {}", record.number, Name(record.kind), Hash(record.payload)));
  }));
  return records;
}

TEST(ReadAheadTest, EveryRecordComesAsOnOneThread) {
  const Buffer file = TraceOfLargeChunks();
  EXPECT_EQ(ReadOn(4, file).size(), 80);
  EXPECT_EQ(ReadOn(4, file), ReadOn(1, file));
}

TEST(ReadAheadTest, ItStopsWhereTheWindowDoes) {
  const Window window{.first_record = 20, .last_record = 31};
  const Buffer file = TraceOfLargeChunks();
  EXPECT_EQ(ReadOn(4, file, window).size(), 12);
  EXPECT_EQ(ReadOn(4, file, window), ReadOn(1, file, window));
}

TEST(ReadAheadTest, DamageCostsTheSameAsOnOneThread) {
  const Buffer whole = TraceOfLargeChunks();
  Random random(4);
  for (int round = 0; round < 30; ++round) {
    Buffer file = whole;
    const auto place = file.begin() + static_cast<ptrdiff_t>(random.Below(file.size() - 100));
    if (round % 3 == 0) *place ^= 0xff;
    if (round % 3 == 1) file.erase(place, place + 100);
    if (round % 3 == 2) {
      file.erase(place, file.end());
      Append(file, whole);
    }
    EXPECT_EQ(ReadOn(4, file), ReadOn(1, file)) << round;
  }
}

}  // namespace
}  // namespace wiretape

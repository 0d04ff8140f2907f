#include "conformance/check/decode_ahead.h"

#include <gtest/gtest.h>

#include "conformance/check/checker.h"
#include "core/testing/toy_protocol.h"

namespace wiretape {
namespace {

// Record N is a Remove of entity N, on a link whose key is N / 100. Like a real source, it reuses
// its buffer and lets go of its links.
class Removals : public RecordSource {
 public:
  explicit Removals(uint64_t count) : count_(count) {}

  Result<const Record*> Next() override {
    if (next_ == count_) {
      if (fails_at_end) return Fail("the disk is gone");
      return nullptr;
    }
    if (next_ % 100 == 0) {
      link_ = std::make_shared<Link>();
      link_->protocol = "toy";
      link_->version = 1;
      link_->key = std::to_string(next_ / 100);
    }
    payload_.assign(next_ == huge_record ? kMiB : 5, 0);
    payload_[0] = 4;
    Store(&payload_[1], static_cast<uint32_t>(next_));
    record_ = {.number = next_, .link = link_.get(), .payload = payload_};
    ++next_;
    return &record_;
  }

  bool fails_at_end = false;
  uint64_t huge_record = UINT64_MAX;  // It is padded with zeros.

 private:
  uint64_t count_;
  uint64_t next_ = 0;
  std::shared_ptr<Link> link_;
  Buffer payload_;
  Record record_;
};

struct Visited {
  Status status;
  uint64_t records = 0;
  uint64_t wrong = 0;
  size_t largest = 0;
};

// The parameter is the number of threads.
class DecodeAheadTest : public testing::TestWithParam<int> {
 protected:
  Visited VisitAll(RecordSource& source) {
    Visited visited;
    const auto visit = [&](const DecodedRecord& decoded) -> Status {
      const auto& [record, message, is_known_to_round_trip] = decoded;
      const uint64_t expected = visited.records;
      const bool is_right = record.number == expected && message.subject() == expected &&
                            Load<uint32_t>(&record.payload[1]) == expected &&
                            record.link->key == std::to_string(expected / 100) &&
                            is_known_to_round_trip;
      if (!is_right) ++visited.wrong;
      visited.largest = std::max(visited.largest, record.payload.size());
      ++visited.records;
      if (record.number == refused_record_) return Fail("the disk is full");
      return {};
    };
    const Status status = DecodeAhead(toy::Protocols(), source, workers_, visit);
    visited.status = status;
    return visited;
  }

  Workers workers_{GetParam()};
  uint64_t refused_record_ = UINT64_MAX;
};

INSTANTIATE_TEST_SUITE_P(Threads, DecodeAheadTest, testing::Values(1, 2, 8));

TEST_P(DecodeAheadTest, EveryRecordArrivesOnceInOrderAndIntact) {
  // A batch has 256 records, and the ring of eight threads 20 batches.
  for (const uint64_t count : {0, 1, 255, 256, 257, 30'000}) {
    Removals source(count);
    const Visited visited = VisitAll(source);
    EXPECT_TRUE(visited.status);
    EXPECT_EQ(visited.records, count);
    EXPECT_EQ(visited.wrong, 0);
  }
}

TEST_P(DecodeAheadTest, AHugeRecordKeepsItsPlace) {
  Removals source(3000);
  source.huge_record = 1500;
  const Visited visited = VisitAll(source);
  EXPECT_EQ(visited.records, 3000);
  EXPECT_EQ(visited.wrong, 0);
  EXPECT_EQ(visited.largest, kMiB);
}

TEST_P(DecodeAheadTest, TheRecordsBeforeAnErrorAreStillVisited) {
  Removals source(2500);
  source.fails_at_end = true;
  const Visited visited = VisitAll(source);
  EXPECT_EQ(visited.records, 2500);
  EXPECT_EQ(visited.status.error().message, "the disk is gone");
}

TEST_P(DecodeAheadTest, AnErrorOfTheVisitorEndsTheReading) {
  Removals endless(UINT64_MAX);
  refused_record_ = 5000;
  const Visited visited = VisitAll(endless);
  EXPECT_EQ(visited.records, 5001);
  EXPECT_EQ(visited.status.error().message, "the disk is full");
}

TEST_P(DecodeAheadTest, CheckGivesNoVerdictOnAnInputThatItCannotRead) {
  Removals source(10);
  source.fails_at_end = true;
  EXPECT_FALSE(Check(toy::Protocols(), source, {}, workers_));
}

}  // namespace
}  // namespace wiretape

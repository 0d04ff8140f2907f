#include "recorder/merge/merge.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/result.h"
#include "core/record/record.h"

namespace wiretape {
namespace {

using testing::ElementsAre;
using testing::SizeIs;

// What one machine captured. Times are in milliseconds.
class Machine {
 public:
  explicit Machine(std::string captured_at = "") : captured_at_(std::move(captured_at)) {}

  // The records that follow are on a new link. A name with a dot in it is only an address.
  Machine& Connect(const std::string& first, const std::string& second, int version = 1) {
    const uint32_t id = link_ != nullptr ? link_->id + 1 : 0;
    link_ = std::make_shared<Link>();
    link_->id = id;
    link_->protocol = "toy";
    link_->version = version;
    link_->captured_at = captured_at_;
    link_->ends = {Endpoint::Labelled(first), Endpoint::Labelled(second)};
    for (Endpoint& end : link_->ends) end.address = end.name.substr(0, 1) + ".example";
    return *this;
  }

  Machine& Add(int64_t time_ms, uint8_t sender, std::string_view text,
               RecordKind kind = RecordKind::kMessage) {
    records_.emplace_back(Record{.number = records_.size(),
                                 .time_ns = time_ms * kMillisecond,
                                 .link = link_.get(),
                                 .kind = kind,
                                 .sender = sender,
                                 .payload = AsBytes(text)});
    return *this;
  }

  std::unique_ptr<RecordSource> Open() const { return std::make_unique<VectorSource>(records_); }

 private:
  std::string captured_at_;
  std::shared_ptr<Link> link_;
  std::vector<OwnedRecord> records_;
};

class MergeTest : public testing::Test {
 protected:
  std::vector<std::unique_ptr<RecordSource>> OpenBoth() const {
    std::vector<std::unique_ptr<RecordSource>> sources;
    sources.push_back(a_.Open());
    sources.push_back(b_.Open());
    return sources;
  }

  // Each merged record as "TIME SENDER TEXT".
  std::vector<std::string> Merged() {
    survey_ = SurveyInputs(OpenBoth()).value();
    std::vector<std::string> lines;
    const auto write = [&](const Record& record) -> Status {
      lines.push_back(fmt::format("{} {} {}", record.time_ns / kMillisecond, record.from().name,
                                  AsText(record.payload)));
      return {};
    };
    dropped_ = Merge(OpenBoth(), survey_, write).value();
    return lines;
  }

  Machine a_{"worker:a"};
  Machine b_{"worker:b"};
  Survey survey_;
  uint64_t dropped_ = 0;
};

TEST_F(MergeTest, UnrelatedLinksAreInterleavedByTimeAndEachInputKeepsItsOrder) {
  a_.Connect("worker:a", "client:c").Add(10, 0, "one").Add(30, 0, "three").Add(5, 0, "back");
  b_.Connect("worker:b", "client:d").Add(20, 0, "two");
  EXPECT_THAT(Merged(), ElementsAre("10 a one", "20 b two", "30 a three", "5 a back"));
  EXPECT_THAT(survey_.links, SizeIs(2));
}

TEST_F(MergeTest, AMessageThatBothHoldIsWrittenOnceAsItsSenderHasIt) {
  a_.Connect("worker:a", "worker:b").Add(10, 0, "ping").Add(40, 1, "pong");
  b_.Connect("worker:b", "worker:a").Add(20, 1, "ping").Add(30, 0, "pong");
  EXPECT_THAT(Merged(), ElementsAre("10 a ping", "30 b pong"));
  EXPECT_EQ(dropped_, 2);
  EXPECT_THAT(survey_.links, SizeIs(1));
}

TEST_F(MergeTest, ALostMessageThatIsLaterRepeatedDoublesNoOther) {
  a_.Connect("worker:a", "worker:b").Add(10, 0, "beep").Add(11, 0, "state").Add(500, 0, "beep");
  b_.Connect("worker:a", "worker:b").Add(9, 0, "state").Add(498, 0, "beep");
  for (Machine* machine : {&a_, &b_}) machine->Add(600, 0, "bye");
  EXPECT_THAT(Merged(), ElementsAre("10 a beep", "11 a state", "500 a beep", "600 a bye"));
}

TEST_F(MergeTest, NothingIsReceivedBeforeItIsSent) {
  a_.Connect("worker:a", "worker:b").Add(50, 0, "spawn");
  b_.Connect("worker:a", "worker:b").Add(10, 0, "spawn");
  b_.Connect("worker:b", "client:c").Add(11, 0, "passed on");
  EXPECT_THAT(Merged(), ElementsAre("50 a spawn", "11 b passed on"));
}

TEST_F(MergeTest, AClockIsShiftedOnlyIfItIsOffBy100MillisecondsOrMore) {
  const auto shift_for = [&](int64_t skew_ms) {
    a_ = Machine().Connect("worker:a", "worker:b").Add(0, 0, "hello");
    b_ = Machine().Connect("worker:a", "worker:b").Add(skew_ms, 0, "hello");
    EXPECT_THAT(Merged(), ElementsAre("0 a hello"));
    return survey_.inputs[1].clock_shift_ns / kMillisecond;
  };
  EXPECT_EQ(shift_for(99), 0);
  EXPECT_EQ(shift_for(100), -100);
  EXPECT_EQ(shift_for(-3'600'000), 3'600'000);
}

TEST_F(MergeTest, WhatOneCaptureLacksComesFromTheOtherInItsPlace) {
  a_.Connect("worker:a", "worker:b").Add(10, 0, "one").Add(12, 0, "three");
  b_.Connect("worker:a", "worker:b").Add(20, 0, "one").Add(21, 0, "two").Add(22, 0, "three");
  EXPECT_THAT(Merged(), ElementsAre("10 a one", "21 a two", "12 a three"));
}

TEST_F(MergeTest, AMessageThatWasSentTwiceStaysTwice) {
  a_.Connect("worker:a", "worker:b").Add(10, 0, "tick").Add(11, 0, "tick");
  b_.Connect("worker:a", "worker:b").Add(20, 0, "tick").Add(21, 0, "tick");
  EXPECT_THAT(Merged(), ElementsAre("10 a tick", "11 a tick"));
}

TEST_F(MergeTest, ASharedLinkOpensOnceAndClosesOnceAfterAllItsMessages) {
  a_.Connect("worker:a", "worker:b")
      .Add(0, 0, "open", RecordKind::kOpen)
      .Add(1, 0, "hello")
      .Add(2, 0, "close", RecordKind::kClose);
  b_.Connect("worker:a", "worker:b")
      .Add(10, 0, "open", RecordKind::kOpen)
      .Add(11, 0, "hello")
      .Add(12, 1, "last words")
      .Add(13, 0, "close", RecordKind::kClose);
  EXPECT_THAT(Merged(), ElementsAre("0 a open", "1 a hello", "12 b last words", "2 a close"));
}

TEST_F(MergeTest, AReconnectIsJoinedWithItsOwnCopy) {
  a_.Connect("worker:a", "worker:b").Add(0, 0, "hello").Add(1, 0, "old");
  a_.Connect("worker:a", "worker:b")
      .Add(5000, 0, "hello")
      .Add(5001, 0, "new")
      .Add(5002, 0, "newer");
  b_.Connect("worker:a", "worker:b")
      .Add(5010, 0, "hello")
      .Add(5011, 0, "new")
      .Add(5012, 0, "newer");
  EXPECT_THAT(Merged(), SizeIs(5));
  EXPECT_EQ(survey_.inputs[1].links.at(0).merged_link, survey_.inputs[0].links.at(1).merged_link);
}

TEST_F(MergeTest, ACaptureThatMissedTheHandshakeGetsNamesAndVersionFromTheOther) {
  a_ = Machine(":a.example").Connect(":a.example", ":b.example", 0).Add(10, 0, "move");
  b_.Connect("worker:a", "worker:b", 25).Add(20, 0, "move");
  EXPECT_THAT(Merged(), ElementsAre("10 a move"));
  EXPECT_EQ(survey_.links.at(0).link->version, 25);
  EXPECT_EQ(survey_.renamed.at(":a.example"), "worker:a");
}

TEST_F(MergeTest, AFailedWriteOrAChangedInputEndsIt) {
  a_.Connect("worker:a", "client:c").Add(10, 0, "one");
  const Survey survey = SurveyInputs(OpenBoth()).value();
  const auto fail = [](const Record& /*record*/) -> Status { return Fail("the disk is full"); };
  EXPECT_EQ(Merge(OpenBoth(), survey, fail).error().message, "the disk is full");
  b_.Connect("worker:b", "client:d").Add(0, 0, "new");
  EXPECT_EQ(Merge(OpenBoth(), survey, fail).error().message,
            "an input changed while it was being merged");
}

TEST_F(MergeTest, ManyReconnectsOfTheSameNodesArePairedAcrossASkewedClock) {
  for (int64_t i = 0; i < 500; ++i) {
    const std::string text = i % 2 == 0 ? "same" : std::to_string(i);
    a_.Connect("worker:a", "worker:b").Add(i * 20'000, 0, "hello").Add(i * 20'000 + 1, 0, text);
    b_.Connect("worker:a", "worker:b")
        .Add(i * 20'000 + 90'000, 0, "hello")
        .Add(i * 20'000 + 90'001, 0, text);
  }
  EXPECT_THAT(Merged(), SizeIs(1000));
  EXPECT_THAT(survey_.links, SizeIs(500));
}

}  // namespace
}  // namespace wiretape

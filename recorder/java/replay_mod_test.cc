#include "recorder/java/replay_mod.h"

#include <gmock/gmock.h>

namespace wiretape::java {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A packet of a .tmcpr.
std::string At(int millisecond, const std::string& hex) {
  return fmt::format("{:08x}{:08x}{}", millisecond, hex.size() / 2, hex);
}

// Each record as "MILLISECOND PHASE", or as the words of its damage.
std::vector<std::string> Read(const std::string& hex,
                              const TrafficHints& hints = {.version = 770}) {
  const auto source = OpenTmcpr(Input::FromBytes("a.tmcpr", FromHex(hex).value()), hints);
  if (!source) return {source.error().message};
  std::vector<std::string> records;
  const std::vector<OwnedRecord> all = ReadAll(**source).value();
  for (const OwnedRecord& owned : all) {
    const Record record = owned.view();
    records.push_back(record.is_message()
                          ? fmt::format("{} {}", record.time_ns / kMillisecond, Name(record.phase))
                          : std::string(AsText(record.payload)));
  }
  return records;
}

std::string LoginSuccess() { return "02" + std::string(32, '1') + "016100"; }

TEST(ReplayModTest, FollowsThePhasesFromTheServersPacketsAlone) {
  const std::string finish_configuration = "03";
  const std::string start_configuration = "6f";
  EXPECT_THAT(Read(At(0, LoginSuccess()) + At(5, finish_configuration) +
                   At(7, start_configuration) + At(9, finish_configuration)),
              ElementsAre("0 login", "5 configuration", "7 play", "9 configuration"));
}

TEST(ReplayModTest, AnOldRecordingStartsInPlay) {
  EXPECT_THAT(Read(At(3, "03" + std::string(32, '0')), {.version = 47}), ElementsAre("3 play"));
}

TEST(ReplayModTest, OneThatWasCutFromALongerOneMayStartInConfiguration) {
  EXPECT_THAT(Read(At(3, "03") + At(4, "00")), ElementsAre("3 configuration", "4 play"));
}

TEST(ReplayModTest, WhatPrecedesACutIsKept) {
  const std::string first = At(0, "00");
  EXPECT_THAT(Read(first + "00000001 00000002 00"),
              ElementsAre("0 play", "the recording is damaged at byte 9: it ends inside a packet"));
  EXPECT_THAT(Read(first + "0000"), ElementsAre("0 play", HasSubstr("inside a packet's header")));
  EXPECT_THAT(Read(first + "00000001 7fffffff"),
              ElementsAre("0 play", HasSubstr("claims 2147483647 bytes")));
}

TEST(ReplayModTest, ABareRecordingNeedsItsVersion) {
  EXPECT_THAT(Read(At(0, "00"), {}), ElementsAre(HasSubstr("--protocol-version")));
}

TEST(ReplayModTest, TextIsNotTakenForARecording) {
  EXPECT_EQ(RecognizeTmcpr(FromHex(At('{', "00")).value()), Recognition::kMaybe);
  EXPECT_EQ(RecognizeTmcpr(AsBytes("{\"protocol\"")), Recognition::kNo);
  EXPECT_EQ(RecognizeTmcpr(FromHex("000a000a 000a007b").value()), Recognition::kNo);
  EXPECT_EQ(RecognizeTmcpr(Buffer(16)), Recognition::kNo);
}

}  // namespace
}  // namespace wiretape::java

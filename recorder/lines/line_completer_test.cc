#include "recorder/lines/line_completer.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/nebula/codec.h"
#include "recorder/input/test_traffic.h"
#include "recorder/nebula/recorder.h"

namespace wiretape {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using Lines = std::vector<std::string>;

constexpr int kAsClient = 1;
constexpr int kAsGateway = 2;
constexpr int kAsWorker = 3;

// `ends` are members of the line. A worker is number 7, and a gateway is "g0".
std::string Hello(std::string_view ends, int role, int version = 28) {
  return fmt::format("{},'hex':'01 {:02x}00 {:02x} 0300 6730 07000000 00 0100 0100 00000000'", ends,
                     version, role);
}

std::string Open(std::string_view ends) { return fmt::format("{},'event':'open'", ends); }
std::string Ping(std::string_view ends) { return fmt::format("{},'hex':'03{:016}'", ends, 0); }
std::string Part(int number, char id = '1') {
  return fmt::format("'recording':'{}','part':{}", std::string(16, id), number);
}

Buffer FileOf(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += "{" + line + "}\n";
  std::ranges::replace(text, '\'', '"');
  return ToBuffer(AsBytes(text));
}

Recorded ReadFiles(const std::vector<Buffer>& files, int version = 0) {
  static const ProtocolList kProtocols = {
      {.codec = nebula::GetCodec(), .recorder = &nebula::kRecorder}};
  return ReadTraffic(kProtocols, files, {.hints = {.protocol = "nebula", .version = version}});
}

// Each record as "KIND FROM > TO VERSION".
Lines Describe(const Recorded& recorded) {
  Lines lines;
  for (const OwnedRecord& owned : recorded.records) {
    const Record record = owned.view();
    lines.push_back(fmt::format("{} {} > {} {}", Name(record.kind), record.from().Label(),
                                record.to().Label(), record.link->version));
  }
  return lines;
}

Lines Read(const Lines& lines, int version = 0) {
  return Describe(ReadFiles({FileOf(lines)}, version));
}

// A gateway dials worker 7, which is its peer 0.
const Lines& Dialling() {
  static const Lines kLines = {Open("'to':0"), Hello("'to':0", kAsGateway),
                               Hello("'from':0", kAsWorker)};
  return kLines;
}

// The start of a later part, while that link is open.
Lines Restating(int part) {
  return {Part(part), "'to':0,'event':'mid_connection','repeated':true",
          Hello("'to':0,'repeated':true", kAsGateway), Hello("'from':0,'repeated':true", kAsWorker),
          Ping("'to':0")};
}

Lines operator+(Lines first, const Lines& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST(LineCompleterTest, WhatComesBeforeAHelloIsNamedByIt) {
  const Recorded recorded = ReadFiles({FileOf({Open("'to':0"), Hello("'to':0", kAsGateway),
                                               Ping("'from':0"), Hello("'from':0", kAsWorker)})});
  EXPECT_THAT(Describe(recorded),
              ElementsAre("open gateway:g0 > worker:7 28", "message gateway:g0 > worker:7 28",
                          "message worker:7 > gateway:g0 28", "message worker:7 > gateway:g0 28"));
  EXPECT_EQ(recorded.last_link().captured_at, "gateway:g0");
  EXPECT_EQ(recorded.last_link().ends[0].address, "");
}

TEST(LineCompleterTest, AClientHasItsOwnVersionAndItsGatewayIsNamedByAnotherLink) {
  const Lines read = Read(Lines{Open("'from':3"), Hello("'from':3", kAsClient, 29)} + Dialling());
  EXPECT_EQ(read[0], "open client:3@g0 > gateway:g0 29");
  EXPECT_EQ(read.back(), "message worker:7 > gateway:g0 28");
}

TEST(LineCompleterTest, TwoClientsOwnRecordingsShareNoName) {
  const std::string hello = Hello("'to':'0'", kAsClient);
  EXPECT_THAT(Read({hello}), ElementsAre("message client:local > gateway:0@local 28"));
  EXPECT_NE(Read({hello + ",'time_ns':1"}), Read({hello + ",'time_ns':2"}));
  EXPECT_NE(Read({Part(0, '1'), hello}), Read({Part(0, '2'), hello}));
  EXPECT_EQ(Read({Part(0), hello + ",'time_ns':1"}), Read({Part(0), hello + ",'time_ns':2"}));
}

TEST(LineCompleterTest, APeersNumberIsNoWorkersIndex) {
  const std::string resync = "'from':0,'to':'gateway:g','hex':'22 01000000'";
  EXPECT_THAT(Read({resync}, 28), ElementsAre("message worker:0@g > gateway:g 28"));
}

TEST(LineCompleterTest, ANumberThatIsUsedAgainIsAnotherPeer) {
  const Recorded recorded =
      ReadFiles({FileOf(Dialling() + Lines{"'to':0,'event':'close'", Open("'from':0"),
                                           Hello("'from':0", kAsClient)})});
  EXPECT_EQ(Describe(recorded).back(), "message client:0@g0 > gateway:g0 28");
  EXPECT_NE(recorded.last_link().id, recorded.records[0].view().link->id);
}

TEST(LineCompleterTest, ALinkWithoutAHelloHoldsNothingUpForLong) {
  const Lines read = Read(Lines{Open("'from':9"), Ping("'from':9,'time_ns':'11000000000'")} +
                          Lines{Hello("'from':9", kAsClient)});
  EXPECT_THAT(read, ElementsAre("open :9@local > :local 0", "message :9@local > :local 0",
                                "message :9@local > :local 28"));
}

TEST(LineCompleterTest, AHelloOutranksTheFlagButNotTheLine) {
  const std::string ends = "'from':'client:c','to':'gateway:g'";
  EXPECT_THAT(Read({Open(ends), Hello(ends, kAsClient), ends + ",'message':'PortalWarm'"}, 25),
              Each(HasSubstr("client:c > gateway:g 28")));
  EXPECT_THAT(Read({Hello(ends + ",'version':24", kAsClient)}),
              ElementsAre("message client:c > gateway:g 24"));
  EXPECT_THAT(Read({Hello("'link':1", kAsClient)}, 25), ElementsAre("message  >  25"));
}

TEST(LineCompleterTest, OnlyAMissingDeliveryIsInferred) {
  const Recorded recorded = ReadFiles(
      {FileOf({Ping("'to':0"), Ping("'to':0,'delivery':'reliable'"), Hello("'to':0", kAsClient)})});
  std::vector<Delivery> classes;
  classes.reserve(recorded.records.size());
  for (const OwnedRecord& record : recorded.records) classes.push_back(record.view().delivery);
  EXPECT_THAT(classes, ElementsAre(Delivery::kSequenced, Delivery::kReliable, Delivery::kReliable));
}

TEST(LineCompleterTest, WhatWaitsComesBeforeAnError) {
  const Recorded recorded = ReadFiles({FileOf({Open("'to':0"), "'to':0,'hex':'x'"})});
  EXPECT_EQ(recorded.records.size(), 1);
  EXPECT_THAT(recorded.notes, ElementsAre(HasSubstr("line 2")));
}

TEST(LinePartsTest, PartsInAnyOrderOrJoinedAreOneRecording) {
  const Lines first = Lines{Part(0)} + Dialling();
  const Lines whole = Read(Dialling() + Lines{Ping("'to':0")});
  EXPECT_EQ(Describe(ReadFiles({FileOf(Restating(1)), FileOf(first)})), whole);
  EXPECT_EQ(Read(first + Restating(1)), whole);
}

TEST(LinePartsTest, ALaterPartAloneIsNamedByWhatItRepeats) {
  EXPECT_THAT(Read(Restating(4)),
              ElementsAre("mid_connection  >  0", "mid_connection gateway:g0 > worker:7 28",
                          "message gateway:g0 > worker:7 28"));
}

TEST(LinePartsTest, AMissingPartIsDamageAndARepeatedOneAnError) {
  EXPECT_THAT(ReadFiles({FileOf(Restating(1)), FileOf(Restating(3))}).Lines(),
              testing::Contains("all damage part 2 of the recording is missing"));
  EXPECT_THAT(ReadFiles({FileOf(Restating(1)), FileOf(Restating(1))}).notes,
              ElementsAre(HasSubstr("part 1 of the recording comes after part 1")));
}

TEST(LinePartsTest, AnotherRecordingHasItsOwnNodeAndLinks) {
  const Lines read =
      Read(Lines{Part(0)} + Dialling() + Lines{Part(0, '2'), Hello("'to':0", kAsClient)});
  EXPECT_EQ(read[3], "open  >  0");
  EXPECT_THAT(read[4], testing::StartsWith("message client:local-"));
}

TEST(LinePartsTest, ALastLineThatACrashCutIsDamage) {
  Buffer file = FileOf(Lines{Part(0)} + Dialling());
  file.resize(file.size() - 9);
  EXPECT_EQ(ReadFiles({file}).Lines().back(), "all damage file1: line 4 is cut short");
}

}  // namespace
}  // namespace wiretape

#include "recorder/java/replay_mod.h"

#include <gmock/gmock.h>
#include <zlib.h>

#include <map>
#include <string>
#include <vector>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/io/input.h"
#include "core/java/codec.h"
#include "core/record/record.h"
#include "core/testing/vectors.h"
#include "recorder/input/test_traffic.h"

namespace wiretape::java {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A packet of a .tmcpr.
std::string At(int millisecond, const std::string& hex) {
  return fmt::format("{:08x}{:08x}{}", millisecond, hex.size() / 2, hex);
}

// A zip of stored members, whose contents are in hex. `method` is what it claims of them.
std::string ZipOf(const std::map<std::string, std::string>& members, int method = 0) {
  std::string files;
  std::string index;
  for (const auto& [name, content] : members) {
    const Buffer bytes = BytesOf(content);
    const std::string size = LittleHex(bytes.size(), 4);
    const std::string facts = fmt::format(
        "1400 0000 {} 0000 2100 {} {} {} {} 0000", LittleHex(method, 2),
        LittleHex(crc32(0, bytes.data(), bytes.size()), 4), size, size, LittleHex(name.size(), 2));
    index += fmt::format("504b0102 1400 {} {} {} {}", facts, ZeroHex(10),
                         LittleHex(ByteCount(files), 4), TextHex(name));
    files += fmt::format("504b0304 {} {} {}", facts, TextHex(name), content);
  }
  const std::string count = LittleHex(members.size(), 2);
  return fmt::format("{} {} 504b0506 00000000 {} {} {} {} 0000", files, index, count, count,
                     LittleHex(ByteCount(index), 4), LittleHex(ByteCount(files), 4));
}

constexpr std::string_view kMetadata = R"({"fileFormatVersion":14,"protocol":770,"date":1000})";

std::string Mcpr(const std::string& packets, std::string_view metadata = kMetadata,
                 int method = 0) {
  return ZipOf({{"recording.tmcpr", packets}, {"metaData.json", TextHex(metadata)}}, method);
}

// Each record as "MILLISECOND PHASE", or as the words of its damage; or else the error.
std::vector<std::string> Read(const std::string& hex,
                              const TrafficHints& hints = {.version = 770}) {
  const Buffer bytes = BytesOf(hex);
  const auto opener = RecognizeMcpr(bytes) == Recognition::kYes ? OpenMcpr : OpenTmcpr;
  const auto source = opener(Input::FromBytes("recording", bytes), hints);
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

// In configuration, its id and bytes also make a custom_payload with a channel of five bytes.
std::string SpawnEntity() { return "0105" + std::string(32, '1') + "02" + ZeroHex(34); }

// The custom_payload with which a server starts its configuration.
std::string Brand() { return "010f" + TextHex("minecraft:brand") + "07" + TextHex("vanilla"); }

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

TEST(ReplayModTest, OneThatStartsInPlayIsNotTakenForConfiguration) {
  EXPECT_THAT(Read(At(1, SpawnEntity()) + At(2, "00") + At(3, SpawnEntity())),
              ElementsAre("1 play", "2 play", "3 play"));
  EXPECT_THAT(Read(At(1, SpawnEntity())), ElementsAre("1 play"));
  EXPECT_THAT(Read(At(1, Brand())), ElementsAre("1 configuration"));
}

TEST(ReplayModTest, AZipWhoseFormatPromisesALoginMayStartLater) {
  EXPECT_THAT(Read(Mcpr(At(1, Brand()) + At(2, "03") + At(3, SpawnEntity()))),
              ElementsAre("1001 configuration", "1002 configuration", "1003 play"));
  EXPECT_THAT(Read(Mcpr(At(1, SpawnEntity()) + At(2, "00"))),
              ElementsAre("1001 play", "1002 play"));
}

TEST(ReplayModTest, AMalformedFirstPacketDoesNotChangeThePhase) {
  EXPECT_THAT(Read(Mcpr(At(1, "02") + At(2, Brand()) + At(3, "03"))),
              ElementsAre("1001 login", "1002 configuration", "1003 configuration"));
}

TEST(ReplayModTest, WithoutLayoutsTheFormatOrTheFirstIdGivesThePhase) {
  EXPECT_THAT(Read(Mcpr(At(1, "04"), R"({"fileFormatVersion":14,"protocol":9999})")),
              ElementsAre("1 login"));
  EXPECT_THAT(Read(Mcpr(At(1, "02"), R"({"fileFormatVersion":13,"protocol":9999})")),
              ElementsAre("1 play"));
  EXPECT_THAT(Read(At(1, "02"), {.version = 9999}), ElementsAre("1 login"));
  EXPECT_THAT(Read(At(1, "04"), {.version = 9999}), ElementsAre("1 play"));
}

TEST(ReplayModTest, ARealRecordingCutAtAnyPacketKeepsItsPhase) {
  const std::optional<std::string> path = ExternalVector("java/vanilla-770.mcpr");
  if (!path) GTEST_SKIP() << "WIRETAPE_EXTERNAL_VECTORS is not set";
  const std::vector<OwnedRecord> whole =
      ReadAll(*OpenMcpr(Input::Open(*path).value(), {}).value()).value();
  ASSERT_EQ(whole.size(), 1359);
  for (size_t first = 0; first < whole.size(); ++first) {
    Buffer cut;
    for (size_t i = first; i < std::min(first + 40, whole.size()); ++i) {
      const ByteView packet = whole[i].view().payload;
      Append(cut, BytesOf(BigHex(packet.size(), 8)));
      Append(cut, packet);
    }
    const auto source = OpenTmcpr(Input::FromBytes("cut", cut), {.version = 770}).value();
    EXPECT_EQ(Name(source->Next().value()->phase), Name(whole[first].view().phase))
        << "packet " << first;
  }
}

TEST(ReplayModTest, AZipGivesItsVersionPhasesAndTimes) {
  const std::string zip = Mcpr(At(123, LoginSuccess()) + At(124, "03") + At(125, "00"));
  const auto source = OpenMcpr(Input::FromBytes("a.mcpr", BytesOf(zip)), {}).value();
  std::vector<std::string> lines;
  EXPECT_TRUE(ForEachRecord(*source, [&](const Record& record) {
    Arena arena;
    lines.push_back(fmt::format("{} {} {} {}", record.time_ns, record.link->version,
                                Name(record.phase),
                                GetCodec().Decode(record.context(), record.payload, arena).name()));
  }));
  EXPECT_THAT(lines, ElementsAre("1123000000 770 login success",
                                 "1124000000 770 configuration finish_configuration",
                                 "1125000000 770 play bundle_delimiter"));
}

TEST(ReplayModTest, AZipThatCannotBeReadSaysWhy) {
  constexpr int kLzma = 14;
  const std::string packets = At(0, "00");
  const Buffer whole = BytesOf(Mcpr(packets));
  EXPECT_THAT(Read(ZipOf({{"notes.txt", "61"}})), ElementsAre(HasSubstr("no metaData.json")));
  EXPECT_THAT(Read(ZipOf({{"metaData.json", TextHex(kMetadata)}})),
              ElementsAre(HasSubstr("no recording.tmcpr")));
  EXPECT_THAT(Read(Mcpr(packets, "{")), ElementsAre(HasSubstr("metaData.json: ")));
  EXPECT_THAT(Read(Mcpr(packets, "{}"), {}), ElementsAre(HasSubstr("pass --protocol-version")));
  EXPECT_THAT(Read(ToHex(ByteView(whole).first(whole.size() - 30))),
              ElementsAre(HasSubstr("cut short")));
  EXPECT_THAT(Read(Mcpr(packets, kMetadata, kLzma)),
              ElementsAre(HasSubstr("neither stored nor deflated")));
}

TEST(ReplayModTest, AWrongChecksumIsDamage) {
  std::string zip = Mcpr(At(0, LoginSuccess()));
  zip.replace(zip.find("11111111"), 2, "12");
  EXPECT_THAT(Read(zip), ElementsAre("1000 login", HasSubstr("its checksum is wrong")));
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

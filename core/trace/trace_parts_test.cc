#include "core/trace/trace_parts.h"

#include <gmock/gmock.h>

#include "core/trace/trace_reader.h"
#include "core/trace/trace_writer.h"

namespace wiretape {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr uint64_t kRecording = 77;

// A part holds one record, whose number is that of the part.
Input Part(uint32_t number, size_t bytes_cut = 0, size_t bytes_wiped = 0) {
  const auto link = std::make_shared<Link>();
  MemorySink sink;
  TraceWriter writer(sink,
                     {.header = {.part = number, .recording = kRecording}, .first_record = number});
  EXPECT_TRUE(writer.Write({.link = link.get(), .payload = AsBytes("m")}));
  EXPECT_TRUE(writer.Finish());
  sink.bytes.resize(sink.bytes.size() - bytes_cut);
  std::fill_n(sink.bytes.begin(), bytes_wiped, 0);
  return Input::FromBytes(fmt::format("part{}", number), sink.bytes);
}

Result<std::unique_ptr<RecordSource>> Open(auto... inputs) {
  std::vector<Input> parts;
  (parts.push_back(std::move(inputs)), ...);
  return OpenParts(std::move(parts));
}

std::vector<std::string> Read(RecordSource& source) {
  std::vector<std::string> lines;
  EXPECT_TRUE(ForEachRecord(source, [&](const Record& record) {
    lines.push_back(
        fmt::format("{} {} {}", record.number, Name(record.kind), AsText(record.payload)));
  }));
  return lines;
}

TEST(TracePartsTest, PartsInAnyOrderReadAsOneTrace) {
  Input first = Part(0);
  EXPECT_EQ(PlaceOf(first).recording, kRecording);
  const auto source = Open(Part(1), std::move(first)).value();
  EXPECT_EQ(source->StoredTotals()->records(), 2);
  EXPECT_THAT(Read(*source), ElementsAre("0 message m", "1 message m"));
  EXPECT_EQ(source->Progress(), 1);
}

TEST(TracePartsTest, ALateStartIsNoLossButAPartMissingInBetweenIs) {
  const auto source = Open(Part(1), Part(4)).value();
  EXPECT_FALSE(source->StoredTotals());
  EXPECT_THAT(Read(*source),
              ElementsAre("1 mid_connection this is a recording from its part 1 on", "1 message m",
                          "4 damage parts 2 to 3 of the recording are missing", "4 message m"));
}

TEST(TracePartsTest, DamageNamesItsFileAndKeepsWhatItKnowsOfTheLoss) {
  const std::vector<OwnedRecord> records =
      ReadAll(*Open(Part(0, /*bytes_cut=*/1), Part(1)).value()).value();
  ASSERT_EQ(records.size(), 3);
  EXPECT_THAT(std::string(AsText(records[1].view().payload)), HasSubstr("part0: bytes "));
  EXPECT_FALSE(MayHaveLostRecords(records[1].view()));
}

TEST(TracePartsTest, APartGivenTwiceIsRefused) {
  EXPECT_THAT(Open(Part(1), Part(1)).error().message, HasSubstr("is the same part"));
}

TEST(TracePartsTest, AWindowReachesEveryPart) {
  const auto source = Open(Part(0), Part(1), Part(2)).value();
  source->Prefer({.first_record = 0, .last_record = 1});
  EXPECT_THAT(Read(*source), ElementsAre("0 message m", "1 message m"));
}

TEST(TracePartsTest, APartWhoseFirstBlockIsWipedKeepsItsPlace) {
  Input wiped = Part(1, /*bytes_cut=*/0, /*bytes_wiped=*/FileHeader::kSize + BlockHeader::kSize);
  const std::vector<std::string> lines = Read(*Open(Part(2), std::move(wiped), Part(0)).value());
  EXPECT_EQ(lines.front(), "0 message m");
  EXPECT_THAT(lines[1], HasSubstr("damage part1: "));
  EXPECT_EQ(lines.back(), "2 message m");
}

TEST(TracePartsTest, AFileWithoutAHeaderTakesOnlyAPlaceThatIsFree) {
  std::vector<PartPlace> places = {{kRecording, 2, true, 20}, {kRecording, 3, true, 30},
                                   {kRecording, 5, true, 50}, {.first_record = 0},
                                   {.first_record = 25},      {.first_record = 40}};
  PlaceDamagedParts(places);
  EXPECT_EQ(places[3].recording, 0);
  EXPECT_EQ(places[4].recording, 0);
  EXPECT_EQ(places[5].recording, kRecording);
  EXPECT_EQ(places[5].part, 4);
}

}  // namespace
}  // namespace wiretape

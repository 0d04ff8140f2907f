#include "conformance/compat/compat.h"

#include <gmock/gmock.h>

#include "conformance/compat/compat_report.h"
#include "core/loaded/test_schema.h"

namespace wiretape::compat {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

Comparison Compared(std::string_view before, std::string_view after, bool only_promised = false) {
  const auto old_codec = loaded::GameCodec(before);
  const auto new_codec = loaded::GameCodec(after);
  return Compare({"old.wire", {*old_codec}}, {"new.wire", {*new_codec}}, only_promised).value();
}

// Whether old reads new, and whether new reads old, for a message with these fields.
std::string VerdictsOnFields(std::string_view before, std::string_view after) {
  const auto schema = [](std::string_view fields) {
    return fmt::format("message m id 1 {{ {} }}", fields);
  };
  const MessageRow row = Compared(schema(before), schema(after)).pairs.at(0).rows.at(0);
  const auto word = [](const Reading& reading) {
    return reading.is_break() ? "breaks" : Name(reading.verdict);
  };
  return fmt::format("{} {}", word(row.old_reads_new), word(row.new_reads_old));
}

struct Change {
  std::string_view before;
  std::string_view after;
  std::string_view verdicts;
};

TEST(CompatTest, EachChangeOfFieldsGetsItsVerdicts) {
  constexpr std::string_view kBreaks = "breaks breaks";
  constexpr std::string_view kAgrees = "agrees agrees";
  constexpr auto kChanges = std::to_array<Change>({
      {"a: u8, z: u8", "a: u8, new: u8, z: u8", kBreaks},
      {"a: u16, z: u8", "a: u32, z: u8", kBreaks},
      {"a: u16", "a: u16le", kBreaks},
      {"a: u16", "a: i16", kBreaks},
      {"a: u32", "b: f32", kBreaks},
      {"a: bool, b: bool", "b: bool, a: bool", kBreaks},
      {"a: scaled(i16, 1/32)", "a: scaled(i16, 1/64)", kBreaks},
      {"a: enum u8 { x, y }", "a: enum u8 { x, new, y }", kBreaks},
      {"a: flags u8 { x, y }", "a: flags u8 { y, x }", kBreaks},
      {"a: text(u8)", "a: text(uvarint)", kBreaks},
      {"k: u32, a if k == 77777: u8", "k: u32, a if k == 77777: u16", kBreaks},
      {"t: { a: u8 }, z: u8", "t: { a: u8, section { b: u8 } }, z: u8", kBreaks},
      {"t: [{ a: u8 }; u8]", "t: [{ a: u8, section { b: u8 } }; u8]", kBreaks},
      {"section unless default { a: u8 = 1 }", "section unless default { a: u8 = 2 }", kBreaks},
      {"big: [u16; 4096], t: [{ a: u8 }; u8]", "big: [u16; 4096], t: [{ new: u8, a: u8 }; u8]",
       kBreaks},
      {"a: [text(u8); u8]", "a: [text(uvarint); u8]", kBreaks},
      {"hp: u16, spare: u16 @reserved", "health: f32", kBreaks},
      {"spare: u8 @reserved, hp: u32", "spare: u8 @reserved, health: f32", kBreaks},
      {"p: { x: u8, y: u8 }", "q: { y: u8, x: u8 }", kBreaks},
      {"n: u8, a if n < 64: u8", "n: u8, a if n < 63: u8", kBreaks},
      {"a: bytes(u16)", "a: bytes(i16)", "agrees breaks"},
      {"a: enum u8 { x, y }", "a: enum u8 { x }", "agrees breaks"},
      {"n: u8, v: match n { 1..63: text(n) }", "n: u8, v: match n { 1..31: text(n) }",
       "agrees breaks"},
      {R"(k: u8, v: match k { 1: u8, 2: { a: u8, b: opaque "?" } })",
       R"(k: u8, v: match k { 1: u8, 2: { a: u32, b: opaque "?" } })", "not_compared not_compared"},
      {"s: sized(u8, { a: u8, more: rest @reserved })",
       "s: sized(u8, { a: u8, b: u8 or end, more: rest @reserved })", kAgrees},
      {"spare: u8 @reserved, x: u8, y: u8", "spare: u8 @reserved, both: u16", kBreaks},
      {"a: uvarint", "a: uvarlong", "breaks agrees"},
      {"a: u8", "a: u8, b: u8", "agrees breaks"},
      {"k: u8, v: match k { 1: u8 }", "k: u8, v: match k { 1: u8, 2: u16 }", "breaks agrees"},
      {"a: u8", "a: u8, section { b: u8 = 3 }", kAgrees},
      {"t: { a: u8 }", "t: { a: u8, section { b: u8 } }", kAgrees},
      {"a: u8, z: u8", "renamed: u8, z: u8", kAgrees},
      {"a: (f32, f32)", "a: { x: f32, y: f32 }", kAgrees},
      {"a: enum u8 { x, y }", "a: enum u8 { x, renamed, added }", kAgrees},
      {"spare: u16 @reserved, z: u8", "a: u8, spare: u8 @reserved, z: u8", kAgrees},
  });
  for (const auto& [before, after, verdicts] : kChanges)
    EXPECT_EQ(VerdictsOnFields(before, after), verdicts) << before << " to " << after;
}

TEST(CompatTest, AReusedOrMovedIdBreaks) {
  EXPECT_THAT(CompatText(Compared("message chat id 1 { a: u8 }", "message emote id 1 { a: u8 }")),
              HasSubstr("break: chat, new reads old: the reader takes the id 1 for emote"));
  EXPECT_THAT(CompatText(Compared("message chat id 1 {}", "message chat id 2 {}")),
              HasSubstr("the reader expects it under the id 2"));
}

TEST(CompatTest, ANewMessageIsSkippedUnlessNothingSaysWhereItEnds) {
  const std::string one = "message a id 1 {}\n";
  const std::string two = one + "message b id 2 {}\n";
  EXPECT_EQ(OutcomeOf(Compared(one, two)), "compatible");
  EXPECT_EQ(OutcomeOf(Compared(two, one)), "breaking");
  EXPECT_EQ(OutcomeOf(Compared("framing tcp\n" + one, "framing tcp\n" + two)), "breaking");
}

TEST(CompatTest, WhatConcernsTheWholeProtocolCanBreakToo) {
  EXPECT_THAT(Compared("framing tcp prefix u16\nno_entity 0\nlink client to server magic "
                       "0x01\nmessage a id 1 {}",
                       "framing tcp prefix u16le\nno_entity 9\nlink client to server magic "
                       "0x02\nmessage a id 1 {}")
                  .protocol_breaks,
              ElementsAre(R"(the framing was "tcp prefix u16be", and is "tcp prefix u16le")",
                          HasSubstr("no entity"), HasSubstr("magic bytes 01")));
}

TEST(CompatTest, AMessageThatEveryVersionGainsIsNotLostByTheOldSide) {
  const std::string old_schema = "versions 1 2\ncompatible 1 2\nmessage a id 1 {}\n";
  EXPECT_EQ(OutcomeOf(Compared(old_schema, old_schema + "message b id 2 {}")), "compatible");
}

TEST(CompatTest, TheSameThePromisedAndTheNewestVersionsAreCompared) {
  const auto pairs = [](bool only_promised) {
    std::vector<std::pair<int, int>> versions;
    const Comparison comparison =
        Compared("versions 1 2\nmessage a id 1 {}",
                 "versions 2 3 4\ncompatible 2 3\nmessage a id 1 {}", only_promised);
    versions.reserve(comparison.pairs.size());
    for (const ComparedVersions& pair : comparison.pairs)
      versions.emplace_back(pair.old_version, pair.new_version);
    return versions;
  };
  EXPECT_THAT(pairs(false), ElementsAre(Pair(2, 2), Pair(2, 3), Pair(2, 4)));
  EXPECT_THAT(pairs(true), ElementsAre(Pair(2, 2), Pair(2, 3)));
}

TEST(CompatTest, WhatCannotBeComparedIsNoPass) {
  EXPECT_EQ(OutcomeOf(Compared(R"(message a id 1 { x: u8, y: opaque "unknown" })",
                               R"(message a id 1 { x: u16, y: opaque "unknown" })")),
            "inconclusive");
}

}  // namespace
}  // namespace wiretape::compat

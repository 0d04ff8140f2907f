// Mistakes in a schema: each is an error with its file, line, column and word.

#include "core/schema/schema.h"

#include <gmock/gmock.h>

#include "core/schema/compiler.h"

namespace wiretape::schema {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string MistakeIn(std::initializer_list<EmbeddedFile> files) {
  const Result<Schema> schema = Schema::Load(std::string(files.begin()->path), files);
  if (!schema) return schema.error().message;
  const Status valid = Validate(*schema);
  return valid ? "" : valid.error().message;
}

// The text starts at line 2.
std::string MistakeIn(const std::string& text, const std::string& versions = "1") {
  return MistakeIn({{"a.wire", "versions " + versions + "\n" + text}});
}

std::string MistakeInFields(const std::string& fields) {
  return MistakeIn("message m id 0 {\n" + fields + "\n}");
}

TEST(SchemaTest, AFileAsWindowsSavesItMeansTheSame) {
  EXPECT_EQ(
      MistakeIn({{"a.wire", "\xef\xbb\xbfversions 1 # é\r\n\r\nmessage m id 0 {\r\n\tx: u8\r\n}"}}),
      "");
}

TEST(SchemaTest, GrammarMistakesNameThePlaceAndTheWord) {
  EXPECT_EQ(MistakeInFields("  x u8"),
            R"(a.wire:3:5: expected ":" before the field's type, and found "u8")");
  EXPECT_EQ(MistakeIn("type T {\n  x: u8\n"), R"(a.wire:2:8: this "{" is never closed)");
  EXPECT_EQ(MistakeIn("type T = u8 $"), R"(a.wire:2:13: the character "$" has no meaning here)");
  EXPECT_EQ(MistakeIn("type T = opaque \"why"),
            "a.wire:2:17: this quote is not closed on its line");
  EXPECT_EQ(MistakeIn("type T since 3 until 2 = u8"),
            "a.wire:2:16: no version is both since 3 and until 2");
  EXPECT_THAT(MistakeIn("typ T = u8"), HasSubstr(R"(a.wire:2:1: expected type, message)"));
  EXPECT_THAT(MistakeIn("type T = [u8]"), HasSubstr("as in [u8; varint]"));
  EXPECT_THAT(MistakeIn("type T = u8 or 0xfff"), HasSubstr(R"("0xfff" is not whole bytes)"));
  EXPECT_THAT(MistakeIn("type T = bytes(99999999999999999999)"), HasSubstr("at most 63 bits"));
  EXPECT_THAT(MistakeIn("message m in lobby {}"), HasSubstr("a.wire:2:14:"));
  EXPECT_THAT(MistakeIn({{"a.wire", "type T = u8"}}), HasSubstr("it names no version"));
}

TEST(SchemaTest, NamesMustMeanSomething) {
  EXPECT_EQ(MistakeInFields("  x: Vec"), R"(a.wire:3:6: there is no type called "Vec")");
  EXPECT_EQ(MistakeInFields("  x if y: u8\n  y: bool"),
            R"(a.wire:3:8: no earlier field is called "y")");
  EXPECT_EQ(MistakeInFields("  f: flags u8 { a }\n  x if f.b: u8"),
            R"(a.wire:4:10: f has no field or flag called "b")");
  EXPECT_THAT(MistakeInFields("  x: u8 @entty"), HasSubstr(R"(3:10: there is no mark "entty")"));
  EXPECT_THAT(MistakeInFields("  e: enum u8 { a }\n  x if e == b: u8"),
              HasSubstr(R"("b" is not one value of e)"));
  EXPECT_THAT(MistakeInFields("  x: [{ a: u8 }; while more]"),
              HasSubstr(R"(no field called "more")"));
  EXPECT_THAT(MistakeIn("ids { m }"), HasSubstr(R"(there is no message called "m")"));
}

TEST(SchemaTest, ANamedTypeSeesNoFieldOfItsUser) {
  const std::string user = "\nmessage m id 0 { n: u8, x: T }";
  EXPECT_THAT(MistakeIn("type T = bytes(n)" + user),
              HasSubstr(R"(no earlier field is called "n")"));
  EXPECT_THAT(MistakeIn("type T(size) = bytes(size)" + user),
              HasSubstr("T needs an earlier field"));
}

TEST(SchemaTest, NothingMayBeSaidTwice) {
  EXPECT_THAT(MistakeIn("type T = u8\ntype T = u16"),
              HasSubstr(R"(3:6: "T" is already defined at a.wire:2:6)"));
  EXPECT_THAT(MistakeIn("type u8 = u16"), HasSubstr("is a built-in type"));
  EXPECT_THAT(MistakeIn("message a id 1 {}\nmessage b id 1 {}"),
              HasSubstr(R"("b" has the id 1, as "a" has)"));
  EXPECT_THAT(MistakeInFields("x: u8\n...: { x: u8 }"),
              HasSubstr(R"(4:8: there is already a field called "x")"));
  EXPECT_THAT(MistakeInFields("x: enum u8 { a, b = 0 }"), HasSubstr(R"("b" has the number 0)"));
  EXPECT_THAT(MistakeInFields("k: u8\nx: match k { 1..5: u8, 5: u16 }"),
              HasSubstr("already a case"));
  EXPECT_EQ(MistakeInFields("k: u8\n...: match k { 0: { x: u8 }, 1: { x: f32 } }"), "");
}

TEST(SchemaTest, TypesMustFitTheirUse) {
  EXPECT_THAT(MistakeInFields("f: f32\nx if f > 0: u8"),
              HasSubstr("neither an integer, a bool nor a text"));
  EXPECT_THAT(MistakeInFields("t: text(u8)\nx: bytes(t)"),
              HasSubstr("a text cannot give a length"));
  EXPECT_THAT(MistakeInFields("t: text(u8)\nx if t == 3: u8"), HasSubstr("one in quotes"));
  EXPECT_THAT(MistakeInFields("x: enum u8 { a = 256 }"), HasSubstr("which u8 cannot hold"));
  EXPECT_THAT(MistakeInFields("x: f32 @entity"), HasSubstr("@entity is for an integer"));
  EXPECT_THAT(MistakeInFields("x: varint @personal"), HasSubstr("fixed width"));
  EXPECT_THAT(MistakeInFields("...: u8"), HasSubstr("must have fields"));
  EXPECT_THAT(MistakeIn("message m id 0 = u8"), HasSubstr("must be a record"));
  EXPECT_THAT(MistakeIn("message m {}"), HasSubstr("has no id"));
}

TEST(SchemaTest, EveryBitBelongsToOneField) {
  EXPECT_THAT(MistakeInFields("x: bits u8 { a: 0..6 }"), HasSubstr("bit 7 belongs to no field"));
  EXPECT_THAT(MistakeInFields("x: bits u8 { a: 0..4, b: 4..7 }"),
              HasSubstr("bit 4 belongs to another"));
  EXPECT_THAT(MistakeInFields("x: bits u8 { a: 0..8 }"), HasSubstr("only the bits 0 to 7"));
}

TEST(SchemaTest, AMistakeOfOneVersionNamesIt) {
  EXPECT_EQ(MistakeIn("type T until 1 = u8\nmessage m id 0 { x: T }", "1 2"),
            R"(a.wire:3:21: there is no type called "T" (in version 2))");
}

TEST(SchemaTest, AnAmendmentOrACaseMustMatterInSomeVersion) {
  const std::string schema = "message m id 0 { k: enum u8 { a, b since 2 }, x since 2: u8 }\n";
  EXPECT_EQ(MistakeIn(schema + "override message m.x = u16", "1 2"), "");
  EXPECT_EQ(MistakeIn(schema + "mark message m.y @entity", "1 2"),
            R"(a.wire:3:16: this mark reaches nothing: none of its versions has "m.y")");
  EXPECT_EQ(MistakeIn(schema + "override message m.x = match k { b: u8 }", "1 2"), "");
  EXPECT_THAT(MistakeIn(schema + "override message m.x = match k { c: u8 }", "1 2"),
              HasSubstr(R"("c" is not a value of the matched field in any version)"));
}

TEST(SchemaTest, ImportsAreReadOnceAndKeepTheirOwnPlaces) {
  const std::array<EmbeddedFile, 2> files = {{{"a.wire", "import \"b.wire\"\nversions 3 1"},
                                              {"b.wire", "import \"a.wire\"\nversions 2 3"}}};
  EXPECT_THAT(Schema::Load("a.wire", files)->versions(), ElementsAre(1, 2, 3));
  EXPECT_EQ(MistakeIn({{"a.wire", "versions 1\nimport \"b.wire\""}, {"b.wire", "\n\ntype T = X"}}),
            R"(b.wire:3:10: there is no type called "X")");
  EXPECT_EQ(MistakeIn("import \"c.wire\""), R"(a.wire:2:9: there is no file "c.wire")");
}

TEST(SchemaTest, DepthAndSizeHaveLimits) {
  EXPECT_THAT(MistakeIn("type T = " + std::string(100'000, '[')), HasSubstr("limit of 200 levels"));
  EXPECT_THAT(MistakeIn("type T = u8" + std::string(100'000, '?')),
              HasSubstr("limit of 200 levels"));
  std::string doubling = "type T0(n) = bytes(n)\nmessage m id 0 { n: u8, x: T40(n) }\n";
  for (int i = 1; i <= 40; ++i)
    doubling += fmt::format("type T{0}(n) = (T{1}(n), T{1}(n))\n", i, i - 1);
  EXPECT_THAT(MistakeIn(doubling), HasSubstr("over the limit of 500000 types"));

  std::string chain = "type T0 {}\n";
  std::string spreads = chain;
  for (int i = 1; i <= 300; ++i) {
    chain += fmt::format("type T{} = [T{}; u8]\n", i, i - 1);
    spreads += fmt::format("type T{0} {{ ...: T{1}, ...: T{1} }}\n", i, i - 1);
  }
  EXPECT_THAT(MistakeIn(chain), HasSubstr("limit of 200 levels"));
  EXPECT_THAT(MistakeIn(spreads), HasSubstr("over the limit of 500000 fields"));
}

}  // namespace
}  // namespace wiretape::schema

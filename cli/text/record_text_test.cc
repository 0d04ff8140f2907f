#include "cli/text/record_text.h"

#include <gmock/gmock.h>

#include "core/testing/script.h"
#include "core/testing/toy_protocol.h"

namespace wiretape::cli {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

class RecordTextTest : public testing::Test {
 protected:
  std::string Shown(std::string_view line, bool hex = false) {
    script_.Line(line);
    return RecordText(toy::Protocols(), script_.records().back().view(), {.shows_hex = hex});
  }

  Script script_{toy::Protocols(), {.protocol = "toy", .version = 1}};
};

TEST_F(RecordTextTest, AMessageIsOneLineWithItsEndsAndFields) {
  EXPECT_EQ(Shown("{'from':'server:s','to':'client:c','time_ns':250000000,'hex':'0407000000'}"),
            "#0 0.250000 server:s > client:c Remove id=7\n");
  EXPECT_THAT(Shown("{'delivery':'sequenced','hex':'0407000000'}"), HasSubstr(" ~> "));
}

TEST_F(RecordTextTest, WhatCannotBeDecodedSaysWhy) {
  EXPECT_THAT(Shown("{'hex':'09aabb'}"),
              EndsWith("<3 bytes> (opaque: id 9 has no layout in version 1)\n"));
  EXPECT_THAT(Shown("{'hex':'0407'}"), HasSubstr("Remove (malformed: field id at byte 1: "));
}

TEST_F(RecordTextTest, HexTiesEachByteToAField) {
  const std::string text = Shown("{'hex':'0407000000ee'}", /*hex=*/true);
  EXPECT_THAT(text, ContainsRegex("1  07 00 00 00 +id = 7\n"));
  EXPECT_THAT(text, ContainsRegex("5  ee +tail"));
}

TEST_F(RecordTextTest, TextFromTheWireCannotSteerATerminal) {
  EXPECT_THAT(Shown(R"({'event':'close','detail':'\u001b[2J'})"), EndsWith("(close: \\x1b[2J)\n"));
}

}  // namespace
}  // namespace wiretape::cli

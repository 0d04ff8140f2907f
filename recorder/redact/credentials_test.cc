#include "recorder/redact/credentials.h"

#include <gmock/gmock.h>

#include "core/record/filters.h"
#include "core/testing/script.h"
#include "recorder/redact/test_protocols.h"

namespace wiretape {
namespace {

using testing::HasSubstr;
using testing::Not;

// The payload of one line of JSON, in hex, once it has been blanked.
std::string Blanked(std::string_view line, int read_as = 0) {
  Script script(TestProtocols(), {});
  script.Line(line);
  const auto lend_layouts = [read_as](Link& link) { link.read_as = read_as; };
  const auto source = BlankCredentials(TestProtocols(), EditLinks(script.Open(), lend_layouts));
  return ToHex(ReadAll(*source).value().at(0).view().payload);
}

std::string Java(int version, std::string_view sender, std::string_view phase,
                 std::string_view hex) {
  return fmt::format("{{'protocol':'java','version':{},'from':'{}:','phase':'{}','hex':'{}'}}",
                     version, sender, phase, hex);
}

TEST(CredentialsTest, TheMarksAloneSayWhatIsSecret) {
  EXPECT_EQ(Blanked("{'protocol':'toy','version':1,'hex':'01 02 426f 03 707764'}"),
            "0102426f032a2a2a");
  EXPECT_EQ(Blanked("{'protocol':'toy','version':1,'hex':'02 07000000 02 426f'}"),
            "020700000002426f");
}

TEST(CredentialsTest, AMessageWithSecretsThatDoesNotDecodeIsBlankedWhole) {
  EXPECT_EQ(Blanked("{'protocol':'toy','version':1,'hex':'01 02 426f 09 707764'}"),
            "0100000000000000");
}

TEST(CredentialsTest, AnEventIsLeftAlone) {
  EXPECT_EQ(Blanked("{'protocol':'toy','version':1,'event':'raw','data':'0100017a'}"), "0100017a");
}

TEST(CredentialsTest, NebulasTokensGoAlsoInsideABatch) {
  const std::string welcome =
      "{'message':'Welcome','fields':{'identity':'Bo','token':'xyz','session_token':'qq'}}";
  const std::string blanked = Blanked(
      "{'protocol':'nebula','version':25,'message':'Batch','fields':{'items':[" + welcome + "]}}");
  EXPECT_THAT(blanked, HasSubstr("0300426f"
                                 "04002a2a2a"
                                 "03002a2a"));
}

TEST(CredentialsTest, NebulasTokensGoInACutMessageOfAnUnknownVersion) {
  EXPECT_EQ(
      Blanked("{'protocol':'nebula','version':99,'hex':'01 6300 01 0100 0000000000 0e00 7877'}"),
      "01630001010000000000000e002a2a");
}

TEST(CredentialsTest, ABedrockLoginWithoutALayoutKeepsOnlyItsVersion) {
  EXPECT_EQ(Blanked("{'protocol':'bedrock','version':9000,'hex':'01 00002328 7a7a'}"),
            "01000023280000");
  EXPECT_EQ(Blanked("{'protocol':'bedrock','version':9000,'hex':'03 7a7a'}"), "030000");
  EXPECT_EQ(Blanked("{'protocol':'bedrock','version':9000,'hex':'0a 7a7a'}"), "0a7a7a");
}

TEST(CredentialsTest, BedrocksMarkedSecretsGoWhereThereIsALayout) {
  EXPECT_EQ(Blanked("{'protocol':'bedrock','version':898,'hex':'03 02 7a7a'}"), "03022a2a");
}

TEST(CredentialsTest, WhatAProxyForwardsInAJavaHandshakeGoes) {
  EXPECT_EQ(Blanked(Java(9000, "client", "handshaking", "00 2f 04 68007a7a 63dd 02")),
            "002f0468002a2a63dd02");
  EXPECT_EQ(Blanked(Java(9000, "client", "handshaking", "00 2f 01 68 63dd 02")), "002f016863dd02");
  EXPECT_EQ(Blanked(Java(9000, "client", "handshaking", "00 2f 7f 68007a")), "000000000000");
}

TEST(CredentialsTest, AnUnknownJavaVersionLosesThePacketsWhoseIdsNeverMoved) {
  EXPECT_EQ(Blanked(Java(9000, "client", "login", "017a")), "0100");
  EXPECT_EQ(Blanked(Java(9000, "server", "login", "017a")), "017a");
  EXPECT_EQ(Blanked(Java(9000, "server", "configuration", "0a7a")), "0a00");
  EXPECT_EQ(Blanked(Java(9000, "client", "configuration", "087a")), "0800");
  EXPECT_EQ(Blanked(Java(9000, "client", "configuration", "037a")), "037a");
  EXPECT_EQ(Blanked(Java(9000, "client", "play", "017a")), "017a");
}

TEST(CredentialsTest, ACommandWithOneMoreFieldThanItsBorrowedLayoutIsStillBlanked) {
  const std::string command = ToHex(AsBytes("login hunter2"));
  const std::string blanked = Blanked(Java(9000, "client", "play", "070d" + command + "00"), 775);
  EXPECT_THAT(blanked, Not(HasSubstr(command)));
  EXPECT_EQ(blanked, "070d" + ToHex(AsBytes("*************")) + "00");
}

TEST(CredentialsTest, WhatNeverReachesASecretOfItsBorrowedLayoutIsLeftAlone) {
  EXPECT_EQ(Blanked(Java(9000, "client", "play", "0941a00000"), 775), "0941a00000");
}

}  // namespace
}  // namespace wiretape

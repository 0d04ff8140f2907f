#include <gmock/gmock.h>

#include "core/loaded/test_schema.h"
#include "recorder/flows/test_capture.h"
#include "recorder/litenetlib/test_litenetlib.h"
#include "recorder/loaded/recorder.h"
#include "recorder/raknet/test_raknet.h"

namespace wiretape::loaded {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kMessages = R"(
versions 1 2
message hello id 0x81 @hello { version: u8 @version, name: text(u8) @node }
message move id 0x82 { id: u8 @entity, x: u8, y since 2: u8 }
)";

// The hello of version 1 from a node called "a".
std::string Hello() { return "81010161"; }

class FramingsTest : public testing::Test {
 protected:
  TestCapture& Start(std::string_view declarations) {
    codec_ = GameCodec(fmt::format("{}{}", declarations, kMessages));
    protocols_.emplace(
        std::initializer_list<Protocol>{{.codec = *codec_, .recorder = &RecorderFor(*codec_)}});
    return capture_.emplace(*protocols_);
  }

 private:
  std::unique_ptr<LoadedCodec> codec_;
  std::optional<ProtocolList> protocols_;
  std::optional<TestCapture> capture_;
};

TEST_F(FramingsTest, APrefixIsFollowedHoweverTheStreamIsCut) {
  TestCapture& capture = Start("framing tcp prefix u16\nlink client to server port 9999");
  capture.Connect();
  Random random(1);
  capture.SendTcpInDisorder(kClientHost, "0004" + Hello() + "0003820705", 2, random);
  const Recorded& recorded = capture.Finish();
  EXPECT_THAT(recorded.Messages(), ElementsAre(Hello(), "820705"));
  EXPECT_EQ(recorded.last_link().version, 1);
  EXPECT_EQ(recorded.last_link().ends[0].Label(), "client:a");
}

TEST_F(FramingsTest, WithoutAPrefixTheAnnouncedVersionSaysWhereMessagesEnd) {
  TestCapture& capture = Start("framing tcp\nlink client to server magic 0x81");
  capture.Connect();
  capture.SendTcp(kClientHost, Hello() + "820705820806");
  EXPECT_THAT(capture.Finish().Messages(), ElementsAre(Hello(), "820705", "820806"));
}

TEST_F(FramingsTest, AHoleIsAGapAndTheNextWholeMessageIsFoundAgain) {
  TestCapture& capture = Start("framing tcp prefix u8\nlink client to server port 9999");
  capture.Connect();
  capture.SendTcp(kClientHost, "04" + Hello());
  capture.LoseTcp(kClientHost, 2);
  capture.SendTcp(kClientHost, "0705");
  capture.SendTcp(kClientHost, "03820806");
  const Recorded& recorded = capture.Finish();
  EXPECT_THAT(recorded.Messages(), ElementsAre(Hello(), "820806"));
  EXPECT_THAT(recorded.Events(), ElementsAre("open", "gap", "raw"));
}

TEST_F(FramingsTest, AnIdThatNobodyCanPassOverBreaksTheStream) {
  TestCapture& capture = Start("framing tcp\nlink client to server port 9999");
  capture.Connect();
  capture.SendTcp(kClientHost, Hello() + "ff0102");
  EXPECT_THAT(capture.Finish().Events(), ElementsAre("open", "invalid", "raw"));
}

TEST_F(FramingsTest, AnotherPortOrOtherMagicIsNotTheGames) {
  TestCapture& capture = Start(
      "framing udp\nlink client to server port 9999 magic 0x81\nlink client to server port 1");
  capture.Add(UdpPacket(kClientHost, {kServerHost.ip, 2}, Hello()));
  EXPECT_THAT(capture.Finish().records, IsEmpty());
}

TEST_F(FramingsTest, ASchemaThatCannotRecogniseItsLinksSaysSo) {
  TestCapture& capture = Start("framing udp");
  capture.SendUdp(kClientHost, Hello());
  EXPECT_THAT(capture.Finish().notes, Contains(HasSubstr("no port and no magic bytes")));
}

TEST_F(FramingsTest, EachDatagramIsASequencedMessage) {
  TestCapture& capture = Start("framing udp\nlink client to server port 9999");
  capture.SendUdp(kClientHost, Hello());
  capture.SendUdp(kServerHost, "820705");
  const Recorded& recorded = capture.Finish();
  EXPECT_THAT(recorded.Lines(), ElementsAre("client open", "client " + Hello(), "server 820705"));
  EXPECT_EQ(recorded.records.back().view().delivery, Delivery::kSequenced);
}

TEST_F(FramingsTest, AnotherPeerOnTheSamePortGetsALinkOfItsOwn) {
  TestCapture& capture = Start("framing udp\nlink client to server port 9999");
  for (const std::string& hello : {Hello(), Hello(), std::string("81020162")})
    capture.SendUdp(kClientHost, hello);
  const Recorded& recorded = capture.Finish();
  EXPECT_THAT(recorded.Events(), ElementsAre("open", "close", "open"));
  EXPECT_EQ(recorded.last_link().version, 2);
  EXPECT_EQ(recorded.last_link().ends[0].Label(), "client:b");
}

TEST_F(FramingsTest, LiteNetLibsFragmentsAreJoined) {
  TestCapture& capture = Start("framing litenetlib\nlink client to server port 9999");
  const std::vector<std::string> messages = {Hello(), "820705", "8101c8" + ZeroHex(200)};
  Random random(1);
  for (const std::string& datagram : litenetlib::ReliableDatagrams(messages, 0, random))
    capture.SendUdp(kClientHost, datagram);
  EXPECT_EQ(capture.Finish().Messages(), messages);
}

TEST_F(FramingsTest, RakNetsOwnMessagesAreLeftOut) {
  TestCapture& capture = Start("framing raknet\nlink client to server port 9999");
  raknet::RakNetSender sender;
  for (const std::string& message : {Hello(), "00" + ZeroHex(8), std::string("820705")})
    capture.SendUdp(kClientHost, sender.Whole(message));
  EXPECT_THAT(capture.Finish().Messages(), ElementsAre(Hello(), "820705"));
}

}  // namespace
}  // namespace wiretape::loaded

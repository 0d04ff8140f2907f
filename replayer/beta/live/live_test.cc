// Beta's ends, and with them what a session does in any protocol.

#include <gmock/gmock.h>

#include "core/beta/codec.h"
#include "core/testing/script.h"
#include "replayer/beta/live/live_part.h"
#include "replayer/live/test_stage.h"

namespace wiretape::beta {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .live = &kLivePart}};
  return kProtocols;
}

class BetaLiveTest : public testing::Test {
 protected:
  static Script NewScript() { return {Protocols(), {.protocol = "beta", .version = kOnlyVersion}}; }

  // Joins a server that sends these bytes, whatever it is sent.
  static Performance JoinServerThatSends(std::string_view hex, bool hangs_up) {
    const Descriptor listener = ListenOn(SocketAddress::Resolve("0").value()).value();
    const SocketAddress address = SocketAddress::LocalOf(listener);
    Link link;
    link.protocol = "beta";
    link.version = kOnlyVersion;
    const auto session = Session::Join(*Protocols().begin(), link, address, {}, nullptr,
                                       {.patience_ns = kSecond, .stay_ns = 30 * kSecond})
                             .value();
    const Descriptor server = AcceptOn(listener, std::chrono::seconds(30), -1).value();
    const Buffer bytes = FromHex(hex).value();
    EXPECT_EQ(write(server.get(), bytes.data(), bytes.size()), std::ssize(bytes));
    if (hangs_up) shutdown(server.get(), SHUT_WR);
    std::vector<OwnedRecord> records = ReadAll(*session).value();
    return {std::move(records), session->ending(), session->has_joined()};
  }

  Script server_ = NewScript();
};

TEST_F(BetaLiveTest, AProbeLogsInAndEchoesItsPlaceWithTheHeightsSwapped) {
  server_.Send("server:s", "client:c", "handshake", "{'server_id':'4f2a'}");
  server_.Send("server:s", "client:c", "login", "{'entity_id':46}");
  server_.Send("server:s", "client:c", "player_position_look", "{'feet_y':64,'eye_y':65.62}");
  server_.Send("server:s", "client:c", "disconnect", "{'reason':'Bye'}");
  Stage stage(Protocols(), server_.records());
  const Performance probe = stage.Probe(kOnlyVersion);
  EXPECT_EQ(probe.ending.words, R"(the server kicked the player: "Bye")");
  const std::vector<Value> sent = probe.MessagesOf(Protocols(), "client");
  ASSERT_GE(sent.size(), 3U);
  EXPECT_EQ(sent[1]["fields"]["protocol_version"], Value(14));
  EXPECT_EQ(sent[2]["fields"]["feet_y"], Value(64));
  EXPECT_EQ(probe.records.back().view().kind, RecordKind::kClose);
  EXPECT_EQ(probe.records.back().view().from().role, "server");
}

TEST_F(BetaLiveTest, APlaybackKeepsTheRecordedPaceDividedByTheSpeed) {
  Script client = NewScript();
  client.Send("client:c", "server:s", "chat", "{'text':'one'}");
  client.Wait(30 * kSecond);
  client.Send("client:c", "server:s", "chat", "{'text':'two'}");
  server_.Send("server:s", "client:c", "login");
  Stage stage(Protocols(), server_.records(), {.stay_ns = 20 * kSecond});

  const Performance played = stage.Play(client.records(), /*speed=*/100);
  EXPECT_EQ(played.ending.cause, Ending::kFinished);
  std::vector<int64_t> times;
  for (const OwnedRecord& each : played.records) {
    const Record record = each.view();
    if (record.is_message() && record.payload[0] == 0x03) times.push_back(record.time_ns);
  }
  ASSERT_EQ(times.size(), 2U);
  // The login, which comes before the first, is over within these 300 ms too.
  EXPECT_GE(times[1] - played.records[0].view().time_ns, 300 * kMillisecond);
}

TEST_F(BetaLiveTest, EachWayOfFailingToJoinIsNamed) {
  EXPECT_THAT(JoinServerThatSends("", false).ending.words, HasSubstr("timed out after 1 s"));
  EXPECT_EQ(JoinServerThatSends("", true).ending.words, "the server closed the connection");
  EXPECT_THAT(JoinServerThatSends("0200010034", false).ending.words, HasSubstr("online mode"));
  EXPECT_THAT(JoinServerThatSends("48545450", false).ending.words, HasSubstr("no beta packets"));
}

TEST_F(BetaLiveTest, APacketThatTheCloseCutsShortIsKeptRaw) {
  const Performance probe = JoinServerThatSends("020001002d 0100", true);
  std::vector<RecordKind> kinds;
  for (const OwnedRecord& record : probe.records) {
    if (!record.view().is_message()) kinds.push_back(record.view().kind);
  }
  EXPECT_THAT(kinds, ElementsAre(RecordKind::kOpen, RecordKind::kRaw, RecordKind::kClose));
}

}  // namespace
}  // namespace wiretape::beta

// Our client meets our server. cli/tests/node has each of them meet a real program.

#include <gmock/gmock.h>

#include "core/java/codec.h"
#include "core/testing/script.h"
#include "replayer/java/live/live_part.h"
#include "replayer/live/test_stage.h"

namespace wiretape::java {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

const ProtocolList& Protocols() {
  static const ProtocolList kProtocols = {{.codec = GetCodec(), .live = &kLivePart}};
  return kProtocols;
}

class Recording : public Script {
 public:
  explicit Recording(int version = 775)
      : Script(Protocols(), {.protocol = "java", .version = version}) {}

  void Server(std::string_view message, std::string_view fields = "{}",
              std::string_view phase = "play") {
    Send("server:s", "client:c", message, fields, fmt::format("{{'phase':'{}'}}", phase));
  }
  void Client(std::string_view message, std::string_view fields = "{}",
              std::string_view phase = "play") {
    Send("client:c", "server:s", message, fields, fmt::format("{{'phase':'{}'}}", phase));
  }
  void Kick(std::string_view phase = "play") {
    const bool is_nbt = records()[0].view().link->version >= 765;
    Server(phase == "play" ? "kick_disconnect" : "disconnect",
           is_nbt ? "{'reason':{'type':'string','value':'Bye'}}" : "{'reason':'Bye'}", phase);
  }
};

Value FieldsOfFirst(const Performance& performance, std::string_view role, std::string_view name) {
  for (const Value& message : performance.MessagesOf(Protocols(), role)) {
    if (message["name"].text() == name) return message["fields"];
  }
  return {};
}

TEST(JavaLiveTest, AProbeJoinsAServerOfEveryVersionWithLayouts) {
  for (const int version : GetCodec().traits().versions) {
    SCOPED_TRACE(version);
    Recording recording(version);
    recording.Server("compress", "{'threshold':16}", "login");
    recording.Server("login", "{'entity_id':5}");
    recording.Server("position", "{'y':64}");
    recording.Kick();
    Stage stage(Protocols(), recording.records());
    EXPECT_EQ(Session::AskVersion(stage.protocol(), stage.address(), {}).value(), version);

    const Performance probe = stage.Probe(version);
    EXPECT_TRUE(probe.has_joined);
    EXPECT_EQ(probe.ending.words, R"(the server kicked the player: "Bye")");
    EXPECT_EQ(FieldsOfFirst(probe, "client", "position_look")["y"], Value(64));
    EXPECT_THAT(probe.SentBy(Protocols(), "client"), IsSupersetOf({"settings", "custom_payload"}));
    EXPECT_EQ(FieldsOfFirst(stage.Server(), "client", "login_start")["username"],
              Value("wiretape"));
  }
}

TEST(JavaLiveTest, AProbeAnswersWhatAServerWaitsFor) {
  Recording recording;
  recording.Server("select_known_packs", "{'packs':[{'id':'core'}]}", "configuration");
  recording.Server("code_of_conduct", "{}", "configuration");
  recording.Server("cookie_request", "{'cookie':'a:b'}", "configuration");
  recording.Server("login");
  recording.Server("ping", "{'id':77}");
  recording.Server("position", "{'teleport_id':9,'x':10}");
  recording.Server("position", "{'x':5,'flags':1}");
  recording.Server("chunk_batch_finished");
  recording.Server("start_configuration");
  recording.Server("login");
  recording.Kick();
  Stage stage(Protocols(), recording.records());
  const Performance probe = stage.Probe(775);
  std::vector<std::string> sent = probe.SentBy(Protocols(), "client");
  std::erase(sent, "flying");
  EXPECT_THAT(sent, ElementsAre("set_protocol", "login_start", "login_acknowledged",
                                "custom_payload", "settings", "select_known_packs",
                                "accept_code_of_conduct", "cookie_response", "finish_configuration",
                                "pong", "teleport_confirm", "position_look", "player_loaded",
                                "teleport_confirm", "position_look", "chunk_batch_received",
                                "configuration_acknowledged", "finish_configuration"));
  EXPECT_EQ(FieldsOfFirst(probe, "client", "pong")["id"], Value(77));
  std::vector<double> xs;
  for (const Value& message : probe.MessagesOf(Protocols(), "client")) {
    if (message["name"].text() == "position_look") xs.push_back(message["fields"]["x"].real());
  }
  EXPECT_THAT(xs, ElementsAre(10, 15));
}

TEST(JavaLiveTest, AProbeReturnsTheCookieThatItWasGiven) {
  Recording recording;
  recording.Server("login");
  recording.Server("store_cookie", "{'key':'a:b','value':'c0ffee'}");
  recording.Server("cookie_request", "{'cookie':'a:b'}");
  Stage stage(Protocols(), recording.records());
  EXPECT_EQ(FieldsOfFirst(stage.Probe(775), "client", "cookie_response")["value"], Value("c0ffee"));
}

TEST(JavaLiveTest, AProbeDoesNotOutstayAServerThatHasHung) {
  for (const std::string phase : {"play", "configuration"}) {
    Recording recording;
    recording.Server("login");
    if (phase != "play") recording.Server("start_configuration");
    Stage stage(Protocols(), recording.records(), {.stay_ns = 60 * kSecond});
    SessionOptions options{.stay_ns = 60 * kSecond};
    (phase == "play" ? options.longest_silence_ns : options.patience_ns) = 900 * kMillisecond;
    const Performance probe = stage.Probe(775, options);
    EXPECT_EQ(
        probe.ending.words,
        fmt::format("it timed out after 0.9 s in the phase {}, waiting for the server", phase));
  }
}

TEST(JavaLiveTest, ARecordedServerSendsNoClientElsewhereAndAsksForNoAccount) {
  Recording recording;
  recording.Server("encryption_begin", "{}", "login");
  recording.Server("login");
  recording.Server("add_resource_pack");
  recording.Server("transfer", "{'host':'elsewhere.invalid'}");
  recording.Kick();
  Stage stage(Protocols(), recording.records());
  EXPECT_THAT(stage.Probe(775).SentBy(Protocols(), "server"),
              ElementsAre("success", "finish_configuration", "login", "kick_disconnect"));
}

TEST(JavaLiveTest, AClientOfAnotherVersionIsToldWhy) {
  Recording recording;
  recording.Server("login");
  Stage stage(Protocols(), recording.records());
  const Performance probe = stage.Probe(769);
  EXPECT_FALSE(probe.has_joined);
  EXPECT_THAT(probe.ending.words,
              HasSubstr("the client speaks version 769, and the recording 775"));
  EXPECT_EQ(stage.Server().ending.cause, Ending::kUnable);
}

TEST(JavaLiveTest, ARecordedClientDoesNotWaitForUpdatesOfLatencies) {
  Recording recorded;
  recorded.Client("login_start", "{'username':'Alex'}", "login");
  recorded.Server("login");
  recorded.Server("player_info", "{'action':16,'data':[{'latency':7}]}");
  recorded.Server("player_info", "{'action':4,'data':[{'gamemode':1}]}");
  Stage stage(Protocols(), recorded.records(), {.stay_ns = 30 * kSecond});
  EXPECT_EQ(stage.Play(recorded.records()).awaited, 2);
}

TEST(JavaLiveTest, ARecordedClientUsesTheLiveServersIdsAndItsOwnNameAndPacks) {
  const auto world = [](Recording& recording, int first_id) {
    recording.Server("select_known_packs", "{}", "configuration");
    recording.Server("login", fmt::format("{{'entity_id':{}}}", first_id));
    for (const int i : {1, 2})
      recording.Server("spawn_entity", fmt::format("{{'entity_id':{},'type':150}}", first_id + i));
  };
  Recording recorded;
  recorded.Client("login_start", "{'username':'Alex'}", "login");
  recorded.Client("custom_payload", "{'channel':'minecraft:brand','data':'0000'}", "configuration");
  recorded.Client("select_known_packs", "{'packs':[{'id':'core'}]}", "configuration");
  world(recorded, 10);
  recorded.Client("keep_alive", "{'keep_alive_id':123}");
  recorded.Client("attack", "{'entity_id':12}");
  recorded.Client("entity_action", "{'entity_id':10}");
  Recording live;
  world(live, 700);
  Stage stage(Protocols(), live.records(), {.stay_ns = 30 * kSecond});

  EXPECT_EQ(stage.Play(recorded.records()).ending.cause, Ending::kFinished);
  const Performance server = stage.Server();
  EXPECT_EQ(FieldsOfFirst(server, "client", "login_start")["username"], Value("Alex"));
  EXPECT_EQ(FieldsOfFirst(server, "client", "select_known_packs")["packs"].size(), 1U);
  EXPECT_EQ(FieldsOfFirst(server, "client", "custom_payload")["data"], Value("087769726574617065"));
  EXPECT_EQ(FieldsOfFirst(server, "client", "attack")["entity_id"], Value(702));
  EXPECT_EQ(FieldsOfFirst(server, "client", "entity_action")["entity_id"], Value(700));
  EXPECT_THAT(server.MessagesOf(Protocols(), "client"),
              Not(Contains(QuotedJson("{'name':'keep_alive','fields':{'keep_alive_id':'123'}}"))));
}

}  // namespace
}  // namespace wiretape::java

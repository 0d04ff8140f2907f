// A Java server in offline mode, that has nothing to send but a recording.

#include <algorithm>
#include <array>
#include <string>

#include "core/value/json.h"
#include "replayer/java/live/live_part.h"
#include "replayer/java/live/offline_login.h"
#include "replayer/live/channel.h"

namespace wiretape::java {
namespace {

constexpr int kWithBinaryUuid = 735;
constexpr int kSecondsBetweenKeepAlives = 5;

// Of a recorded login, the rest asks for an account or for what only a proxy has.
constexpr auto kPlayedInLogin =
    std::to_array<std::string_view>({"compress", "success", "disconnect"});
constexpr auto kNeverPlayed = std::to_array<std::string_view>(
    {"keep_alive", "ping_response", "transfer", "add_resource_pack"});

std::string WithDashes(std::string uuid) {
  for (const size_t at : {20, 16, 12, 8}) uuid.insert(at, "-");
  return uuid;
}

class JavaServer : public Manners {
 public:
  explicit JavaServer(Channel& channel) : Manners(channel) {}

  void Answer(const Record& record, const Message& message) override {
    const std::string_view name = message.name();
    if (name == "set_protocol") {
      AnswerHandshake(channel_.FieldsOf(record));
    } else if (name == "ping_start") {
      SendStatus();
    } else if (name == "ping" && record.phase == Phase::kStatus) {
      channel_.Send("ping", channel_.FieldsOf(record));
      channel_.End({Ending::kAnswered});
    } else if (name == "login_start") {
      player_name_ = channel_.FieldsOf(record)["username"].text();
    } else if (name == "select_known_packs") {
      awaits_known_packs_ = false;
    } else if (name == "ping_request") {
      if (channel_.CanSend("ping_response"))
        channel_.Send("ping_response", channel_.FieldsOf(record));
    }
  }

  void Tick() override {
    ++seconds_;
    if (seconds_ % kSecondsBetweenKeepAlives == 0 && IsInStep() && channel_.CanSend("keep_alive"))
      channel_.Send("keep_alive", Value::Object({{"keep_alive_id", seconds_}}));
  }

  bool is_wanted() const override { return wants_to_log_in_; }
  bool has_joined() const override { return IsInStep() && channel_.own_phase() == Phase::kPlay; }

  Turn TurnOf(const Record& recorded, const Message& message) override {
    const std::string_view name = message.name();
    const bool is_login = recorded.phase == Phase::kLogin;
    if (recorded.phase == Phase::kStatus || recorded.phase == Phase::kHandshaking ||
        std::ranges::count(kNeverPlayed, name) > 0 ||
        (is_login && std::ranges::count(kPlayedInLogin, name) == 0)) {
      return Turn::kSkip;
    }
    if (!player_name_ || !IsInStep() || awaits_known_packs_) return Turn::kWait;
    if (recorded.phase == channel_.own_phase()) return Turn::kSend;
    if (is_login) return Turn::kSkip;
    LeavePhase();
    return recorded.phase == channel_.own_phase() && IsInStep() ? Turn::kSend : Turn::kWait;
  }

  void Play(const Record& recorded, ByteView bytes) override {
    ByteReader in(bytes);
    const MessageType* type = channel_.codec().TakeType(recorded.context(), in);
    const std::string_view name = type != nullptr ? type->name : "";
    channel_.SendBytes(bytes);
    if (name == "select_known_packs") awaits_known_packs_ = true;
    if (name == "disconnect" || name == "kick_disconnect") channel_.End({Ending::kFinished});
  }

  bool IsKick(const Message& /*message*/) const override { return false; }

 private:
  bool IsInStep() const { return channel_.own_phase() == channel_.peer_phase(); }

  void AnswerHandshake(const Value& handshake) {
    wants_to_log_in_ = channel_.peer_phase() == Phase::kLogin;
    const int64_t version = handshake["protocol_version"].integer();
    if (!wants_to_log_in_ || version == channel_.version()) return;
    const std::string words = fmt::format("the client speaks version {}, and the recording {}",
                                          version, channel_.version());
    channel_.Send("disconnect",
                  Value::Object({{"reason", ToJson(Value::Object({{"text", words}}))}}));
    channel_.End({Ending::kUnable, words});
  }

  void SendStatus() {
    const Value version = Value::Object({{"name", "wiretape"}, {"protocol", channel_.version()}});
    const Value status = Value::Object(
        {{"version", version},
         {"players", Value::Object({{"max", 1}, {"online", 0}})},
         {"description", Value::Object({{"text", "A recording, played by wiretape"}})}});
    channel_.Send("server_info", Value::Object({{"response", ToJson(status)}}));
  }

  // For a recording that lacks the packet which ends this phase.
  void LeavePhase() {
    if (channel_.own_phase() == Phase::kConfiguration) {
      channel_.Send("finish_configuration");
    } else if (channel_.own_phase() == Phase::kPlay) {
      channel_.Send("start_configuration");
    } else {
      const std::string uuid = UuidFor(*player_name_);
      const bool is_binary = channel_.version() >= kWithBinaryUuid;
      channel_.Send("success", Value::Object({{"uuid", is_binary ? uuid : WithDashes(uuid)},
                                              {"username", *player_name_}}));
    }
  }

  bool wants_to_log_in_ = false;
  std::optional<std::string> player_name_;
  bool awaits_known_packs_ = false;
  int seconds_ = 0;
};

}  // namespace

std::unique_ptr<Manners> MakeLiveServer(Channel& channel) {
  return std::make_unique<JavaServer>(channel);
}

}  // namespace wiretape::java

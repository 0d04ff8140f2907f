// Beta's client and server. A login is a handshake each way, and then a login packet each way.

#include <string>
#include <utility>

#include "core/base/text.h"
#include "core/beta/codec.h"
#include "replayer/beta/live/live_part.h"
#include "replayer/live/channel.h"

namespace wiretape::beta {
namespace {

// In the server's handshake. Anything else is a token for checking the account.
constexpr std::string_view kOfflineMode = "-";
constexpr std::string_view kOfflineModeWithPassword = "+";

class BetaManners : public Manners {
 public:
  bool has_joined() const override { return has_joined_; }
  bool IsKick(const Message& message) const override { return message.name() == "disconnect"; }

  // A keep-alive has no id to echo, and a peer that echoed ours would never stop.
  void Tick() override {
    if (has_joined_) channel_.Send("keep_alive");
  }

  void Play(const Record& recorded, ByteView bytes) override {
    channel_.SendBytes(bytes);
    ByteReader in(bytes);
    const MessageType* type = channel_.codec().TakeType(recorded.context(), in);
    if (type != nullptr && type->name == "disconnect") channel_.End({Ending::kFinished});
  }

 protected:
  using Manners::Manners;

  void EndByPeer(const Record& disconnect, std::string_view what_it_did) {
    const std::string reason = Printable(channel_.FieldsOf(disconnect)["reason"].text());
    channel_.End({Ending::kDisconnected, fmt::format("{}: \"{}\"", what_it_did, reason)});
  }

  bool has_joined_ = false;
};

class BetaClient : public BetaManners {
 public:
  BetaClient(Channel& channel, const Player& player)
      : BetaManners(channel), name_(player.name), is_recorded_(player.is_recorded) {
    for (const OwnedRecord& each : player.opening) {
      if (name_.empty()) name_ = channel.FieldsOf(each.view())["username"].text();
    }
    if (name_.empty()) name_ = "wiretape";
  }

  void Begin() override { channel_.Send("handshake", Value::Object({{"username", name_}})); }

  void Answer(const Record& record, const Message& message) override {
    if (IsKick(message)) {
      EndByPeer(record, "the server kicked the player");
    } else if (message.name() == "handshake") {
      LogIn(channel_.FieldsOf(record)["server_id"].text());
    } else if (message.name() == "login") {
      has_joined_ = true;
    } else if (message.name() == "keep_alive" && may_answer_keep_alive_) {
      may_answer_keep_alive_ = false;
      channel_.Send("keep_alive");
    } else if (IsCue(message) && !is_recorded_) {
      channel_.Send("player_position_look", channel_.FieldsOf(record));
      is_placed_ = true;
    }
  }

  // The original server moves a player's world on only when it hears from the player.
  void Tick() override {
    BetaManners::Tick();
    may_answer_keep_alive_ = true;
    if (is_placed_) channel_.Send("player_ground", Value::Object({{"on_ground", true}}));
  }

  Turn TurnOf(const Record& /*recorded*/, const Message& message) override {
    const std::string_view name = message.name();
    if (name == "handshake" || name == "login" || name == "keep_alive") return Turn::kSkip;
    return has_joined_ ? Turn::kSend : Turn::kWait;
  }

  bool IsCue(const Message& message) const override {
    return message.name() == "player_position_look";
  }

 private:
  void LogIn(std::string_view server_id) {
    if (server_id != kOfflineMode && server_id != kOfflineModeWithPassword) {
      channel_.End(
          {Ending::kUnable,
           "the server is in online mode; wiretape has no account, so set online-mode=false"});
      return;
    }
    channel_.Send("login",
                  Value::Object({{"protocol_version", kOnlyVersion}, {"username", name_}}));
  }

  std::string name_;
  bool is_recorded_;
  bool is_placed_ = false;
  bool may_answer_keep_alive_ = true;
};

class BetaServer : public BetaManners {
 public:
  explicit BetaServer(Channel& channel) : BetaManners(channel) {}

  void Answer(const Record& record, const Message& message) override {
    if (IsKick(message)) {
      EndByPeer(record, "the client left");
    } else if (message.name() == "handshake") {
      is_wanted_ = true;
      channel_.Send("handshake", Value::Object({{"server_id", kOfflineMode}}));
    } else if (message.name() == "login") {
      LetIn(channel_.FieldsOf(record)["protocol_version"].integer());
    }
  }

  bool is_wanted() const override { return is_wanted_; }

  Turn TurnOf(const Record& /*recorded*/, const Message& message) override {
    if (message.name() == "handshake" || message.name() == "keep_alive") return Turn::kSkip;
    return has_joined_ ? Turn::kSend : Turn::kWait;
  }

 private:
  void LetIn(int64_t version) {
    has_joined_ = version == kOnlyVersion;
    if (has_joined_) return;
    const std::string words =
        fmt::format("the client speaks version {}, and the recording {}", version, kOnlyVersion);
    channel_.Send("disconnect", Value::Object({{"reason", words}}));
    channel_.End({Ending::kUnable, words});
  }

  bool is_wanted_ = false;
};

}  // namespace

std::unique_ptr<Manners> MakeLiveClient(Channel& channel, const Player& player) {
  return std::make_unique<BetaClient>(channel, player);
}

std::unique_ptr<Manners> MakeLiveServer(Channel& channel) {
  return std::make_unique<BetaServer>(channel);
}

}  // namespace wiretape::beta

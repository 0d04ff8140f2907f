// A Java client in offline mode.

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/base/recent_map.h"
#include "core/base/text.h"
#include "core/java/codec.h"
#include "core/java/plain_text.h"
#include "replayer/java/live/live_part.h"
#include "replayer/java/live/offline_login.h"
#include "replayer/live/channel.h"

namespace wiretape::java {
namespace {

constexpr std::string_view kOwnName = "wiretape";
constexpr int kWithNamespacedChannels = 393;

// Each answers something that the recorded server asked, or belongs to the recorded account.
constexpr auto kReflexes = std::to_array<std::string_view>(
    {"keep_alive", "pong", "teleport_confirm", "chunk_batch_received", "transaction",
     "configuration_acknowledged", "resource_pack_receive", "cookie_response",
     "chat_session_update", "select_known_packs", "finish_configuration",
     "accept_code_of_conduct"});

// Of a resource pack.
constexpr int kPackLoaded = 0;
constexpr int kPackAccepted = 3;

// Vanilla's clients ask for up to 64.
constexpr double kChunksPerTick = 16;

// The coordinates of a teleport, in the order of the bits that make each relative.
constexpr auto kPoseFields = std::to_array<std::string_view>({"x", "y", "z", "yaw", "pitch"});

bool IsBrand(std::string_view channel) {
  return channel == "minecraft:brand" || channel == "MC|Brand";
}

class JavaClient : public Manners {
 public:
  JavaClient(Channel& channel, Player player) : Manners(channel), player_(std::move(player)) {}

  void Begin() override {
    channel_.Send("set_protocol", Value::Object({{"protocol_version", channel_.version()},
                                                 {"server_host", player_.host},
                                                 {"server_port", player_.port},
                                                 {"next_state", kAsksToLogIn}}));
    Value login = RecordedFields("login_start");
    if (login.is_null() || !player_.name.empty()) {
      const std::string_view name = player_.name.empty() ? kOwnName : player_.name;
      login = Value::Object({{"username", name}, {"player_uuid", UuidFor(name)}});
    }
    login.Erase("signature");
    channel_.Send("login_start", login);
  }

  void Answer(const Record& record, const Message& message) override {
    const std::string_view name = message.name();
    if (IsKick(message)) {
      const std::string reason = Printable(PlainText(channel_.FieldsOf(record)["reason"]));
      channel_.End(
          {Ending::kDisconnected, fmt::format("the server kicked the player: \"{}\"", reason)});
    } else if (name == "encryption_begin") {
      channel_.End(
          {Ending::kUnable,
           "the server is in online mode, or asks for encryption; wiretape has no account, "
           "so set online-mode=false"});
    } else if (name == "login") {
      EnterWorld();
    } else if (const Answerer answer = AnswerTo(name); answer != nullptr && message.decoded()) {
      (this->*answer)(channel_.FieldsOf(record));
    }
  }

  // A real client reports at least this often, and some servers wait for that.
  void Tick() override {
    if (!player_.is_recorded && is_placed_ && IsInWorld()) channel_.Send("flying", OnGround());
  }

  bool has_joined() const override { return has_joined_; }

  Turn TurnOf(const Record& recorded, const Message& message) override {
    if (recorded.phase != Phase::kPlay || IsReflex(message.name())) return Turn::kSkip;
    return IsInWorld() ? Turn::kSend : Turn::kWait;
  }

  // A recording has the brand blanked, and a server takes zeros for a malformed one.
  void Play(const Record& recorded, ByteView bytes) override {
    if (NameOf(recorded) == "custom_payload") {
      const Value fields = channel_.FieldsOf(recorded);
      if (IsBrand(fields["channel"].text()) && fields["data"].text().starts_with("00")) {
        SendBrand();
        return;
      }
    }
    channel_.SendBytes(bytes);
  }

  bool IsCue(const Message& message) const override { return message.name() == "position"; }

  bool IsKick(const Message& message) const override {
    return message.name() == "disconnect" || message.name() == "kick_disconnect";
  }

 private:
  using Answerer = void (JavaClient::*)(const Value& fields);

  static Answerer AnswerTo(std::string_view message) {
    static constexpr auto kAnswers = std::to_array<std::pair<std::string_view, Answerer>>({
        {"login_plugin_request", &JavaClient::DeclinePlugin},
        {"store_cookie", &JavaClient::StoreCookie},
        {"cookie_request", &JavaClient::ReturnCookie},
        {"success", &JavaClient::AcknowledgeLogin},
        {"select_known_packs", &JavaClient::SelectKnownPacks},
        {"code_of_conduct", &JavaClient::AcceptCodeOfConduct},
        {"add_resource_pack", &JavaClient::AcceptResourcePack},
        {"finish_configuration", &JavaClient::FinishConfiguration},
        {"keep_alive", &JavaClient::KeepAlive},
        {"ping", &JavaClient::Pong},
        {"transaction", &JavaClient::ConfirmTransaction},
        {"position", &JavaClient::ConfirmTeleport},
        {"chunk_batch_finished", &JavaClient::ConfirmChunks},
        {"start_configuration", &JavaClient::LeaveWorld},
        {"transfer", &JavaClient::RefuseTransfer},
    });
    const auto row =
        std::ranges::find(kAnswers, message, [](const auto& each) { return each.first; });
    return row != kAnswers.end() ? row->second : nullptr;
  }

  static bool IsReflex(std::string_view message) {
    return std::ranges::count(kReflexes, message) > 0;
  }

  static Value OnGround() { return Value::Object({{"on_ground", true}, {"flags", 1}}); }

  bool IsInWorld() const { return is_in_world_ && channel_.own_phase() == Phase::kPlay; }

  std::string_view NameOf(const Record& record) const {
    ByteReader in(record.payload);
    const MessageType* type = channel_.codec().TakeType(record.context(), in);
    return type != nullptr ? type->name : "";
  }

  // Those of the recorded client's first such message. Null if it sent none.
  Value RecordedFields(std::string_view message) const {
    for (const OwnedRecord& each : player_.opening) {
      if (NameOf(each.view()) == message) return channel_.FieldsOf(each.view());
    }
    return {};
  }

  void SendBrand() {
    Buffer data = {static_cast<uint8_t>(kOwnName.size())};
    Append(data, AsBytes(kOwnName));
    const bool is_namespaced = channel_.version() >= kWithNamespacedChannels;
    channel_.Send("custom_payload",
                  Value::Object({{"channel", is_namespaced ? "minecraft:brand" : "MC|Brand"},
                                 {"data", Value::Hex(data)}}));
  }

  void Introduce() {
    constexpr int kViewDistance = 8;
    SendBrand();
    channel_.Send("settings", Value::Object({{"locale", "en_us"},
                                             {"view_distance", kViewDistance},
                                             {"chat_colors", true},
                                             {"main_hand", 1}}));
  }

  void DeclinePlugin(const Value& request) {
    channel_.Send("login_plugin_response", Value::Object({{"message_id", request["message_id"]}}));
  }

  void StoreCookie(const Value& cookie) { cookies_[cookie["key"].text()] = cookie["value"]; }

  void ReturnCookie(const Value& request) {
    const Value* kept = cookies_.Find(request["cookie"].text());
    channel_.Send("cookie_response", Value::Object({{"key", request["cookie"]},
                                                    {"value", kept != nullptr ? *kept : Value()}}));
  }

  void AcknowledgeLogin(const Value& /*success*/) {
    if (!channel_.CanSend("login_acknowledged")) return;
    channel_.Send("login_acknowledged");
    if (!player_.is_recorded) Introduce();
    PlayNextConfiguration();
  }

  // What a client says of itself in a configuration answers nothing, so it is said at once.
  void PlayNextConfiguration() {
    while (next_of_opening_ < player_.opening.size()) {
      const Record record = player_.opening[next_of_opening_].view();
      ++next_of_opening_;
      if (record.phase != Phase::kConfiguration) continue;
      if (NameOf(record) == "finish_configuration") return;
      if (!IsReflex(NameOf(record))) Play(record, record.payload);
    }
  }

  // To know no pack makes the server send its registries whole.
  void SelectKnownPacks(const Value& /*offer*/) {
    channel_.Send("select_known_packs", RecordedFields("select_known_packs"));
  }

  void AcceptCodeOfConduct(const Value& /*code*/) { channel_.Send("accept_code_of_conduct"); }

  void AcceptResourcePack(const Value& pack) {
    for (const int result : {kPackAccepted, kPackLoaded}) {
      channel_.Send(
          "resource_pack_receive",
          Value::Object({{"uuid", pack["uuid"]}, {"hash", pack["hash"]}, {"result", result}}));
    }
  }

  void FinishConfiguration(const Value& /*fields*/) { channel_.Send("finish_configuration"); }

  void EnterWorld() {
    const bool has_had_configuration = channel_.version() >= kWithConfiguration;
    if (!player_.is_recorded && !has_joined_ && !has_had_configuration) Introduce();
    has_joined_ = true;
    is_in_world_ = true;
    is_placed_ = false;
  }

  void KeepAlive(const Value& fields) { channel_.Send("keep_alive", fields); }
  void Pong(const Value& ping) { channel_.Send("pong", ping); }

  // Before there were pings, servers used a refused transaction as one.
  void ConfirmTransaction(const Value& transaction) {
    if (transaction["accepted"].flag()) return;
    Value confirmation = transaction;
    confirmation.Set("accepted", true);
    channel_.Send("transaction", confirmation);
  }

  // A recorded client says by itself where it then is.
  void ConfirmTeleport(const Value& teleport) {
    if (channel_.CanSend("teleport_confirm")) channel_.Send("teleport_confirm", teleport);
    if (player_.is_recorded) return;
    Value pose = OnGround();
    for (size_t i = 0; i < kPoseFields.size(); ++i) {
      const bool is_relative = (teleport["flags"].integer() >> i & 1) != 0;
      pose_[i] = teleport[kPoseFields[i]].real() + (is_relative ? pose_[i] : 0);
      pose.Add(kPoseFields[i], pose_[i]);
    }
    channel_.Send("position_look", pose);
    if (!is_placed_ && channel_.CanSend("player_loaded")) channel_.Send("player_loaded");
    is_placed_ = true;
  }

  void ConfirmChunks(const Value& /*batch*/) {
    channel_.Send("chunk_batch_received", Value::Object({{"chunks_per_tick", kChunksPerTick}}));
  }

  void LeaveWorld(const Value& /*fields*/) {
    is_in_world_ = false;
    channel_.Send("configuration_acknowledged");
    PlayNextConfiguration();
  }

  void RefuseTransfer(const Value& transfer) {
    channel_.End(
        {Ending::kDisconnected,
         fmt::format("the server sent the player on to {}:{}, where wiretape does not follow",
                     Printable(transfer["host"].text()), transfer["port"].integer())});
  }

  static constexpr size_t kMostCookies = 64;

  Player player_;
  RecentMap<std::string, Value> cookies_{kMostCookies};
  size_t next_of_opening_ = 0;
  bool has_joined_ = false;
  bool is_in_world_ = false;
  bool is_placed_ = false;
  std::array<double, kPoseFields.size()> pose_{};
};

}  // namespace

std::unique_ptr<Manners> MakeLiveClient(Channel& channel, const Player& player) {
  return std::make_unique<JavaClient>(channel, player);
}

}  // namespace wiretape::java

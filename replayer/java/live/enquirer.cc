// The status ping, from which a probe learns the server's version.

#include "core/value/json.h"
#include "core/value/spelling.h"
#include "replayer/java/live/live_part.h"
#include "replayer/java/live/offline_login.h"
#include "replayer/live/channel.h"

namespace wiretape::java {
namespace {

class Enquirer : public Manners {
 public:
  Enquirer(Channel& channel, const Player& player)
      : Manners(channel), host_(player.host), port_(player.port) {}

  void Begin() override {
    channel_.Send("set_protocol", Value::Object({{"protocol_version", channel_.version()},
                                                 {"server_host", host_},
                                                 {"server_port", port_},
                                                 {"next_state", kAsksForStatus}}));
    channel_.Send("ping_start");
  }

  void Answer(const Record& record, const Message& /*message*/) override {
    const Value response = channel_.FieldsOf(record)["response"];
    const Value status = ParseJson(response.text()).value_or(Value());
    const Result<int> version = IntegerFromValue<int>(status["version"]["protocol"]);
    if (version) {
      channel_.End({.cause = Ending::kAnswered, .version = *version});
    } else {
      channel_.End({Ending::kUnable, "its answer names no version: " + Brief(response)});
    }
  }

  bool has_joined() const override { return false; }
  bool IsKick(const Message& /*message*/) const override { return false; }

 private:
  std::string host_;
  uint16_t port_;
};

}  // namespace

std::unique_ptr<Manners> MakeEnquirer(Channel& channel, const Player& player) {
  return std::make_unique<Enquirer>(channel, player);
}

}  // namespace wiretape::java

// What the tests of the three editions' clients share.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "replayer/minecraft/world.h"
#include "replayer/scripted_replay.h"

namespace wiretape::minecraft {

// One connection from "server:s" to "client:c". Call Connect first.
class ClientFixture : public testing::Test {
 protected:
  // Starts afresh, with the protocol's own client.
  void Connect(const Protocol& protocol, int version) { replay_.emplace(protocol, version); }

  // Starts afresh, with a client that has room for one entity.
  template <auto kMakeClient>
  void ConnectWithRoomForOne(const Codec& codec, int version) {
    replay_.emplace(Protocol{.codec = codec}, version,
                    [](const Protocol& /*protocol*/, const Endpoint& /*node*/) {
                      return kMakeClient({.limits = {.entities = 1}});
                    });
  }

  // Sends a packet from the server, and returns the decisions as ScriptedReplay does.
  std::string Send(std::string_view message, std::string_view fields = "{}") {
    return replay_->Send("server:s", "client:c", message, fields);
  }

  Value Held(int64_t id) const { return replay_->Entity("client:c", id); }
  std::string Ids() const { return replay_->Ids("client:c"); }

  std::optional<ScriptedReplay> replay_;
};

}  // namespace wiretape::minecraft

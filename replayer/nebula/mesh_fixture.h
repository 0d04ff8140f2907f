// What the tests of Nebula's three roles share.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/nebula/codec.h"
#include "replayer/nebula/states.h"
#include "replayer/scripted_replay.h"

namespace wiretape::nebula {

constexpr std::string_view kW1 = "worker:1";
constexpr std::string_view kW2 = "worker:2";
constexpr std::string_view kW3 = "worker:3";
constexpr std::string_view kGateway = "gateway:g";
constexpr std::string_view kClient = "client:c";

// The entity that the messages are about.
constexpr int64_t kShip = 7;

// Each verb sends one message and returns its decisions, as ScriptedReplay does. `more` holds
// further fields, without braces.
class MeshFixture : public testing::Test {
 protected:
  using Text = std::string_view;

  MeshFixture() { StartAfresh(kReferenceVersion); }

  void StartAfresh() { StartAfresh(version_); }
  void StartAfresh(int version) {
    version_ = version;
    replay_.emplace(Protocol{.codec = GetCodec(), .states = &kStateModel}, version);
  }

  std::string Send(Text from, Text to, Text message, Text fields = "") {
    return replay_->Send(from, to, message, fmt::format("{{{}}}", fields));
  }
  std::string Close(Text from, Text to) { return replay_->Event(from, to, "close"); }

  std::string SendHello(Text from, Text to, int incarnation = 1) {
    const bool is_gateway = from.starts_with("gateway");
    return Send(from, to, "Hello",
                fmt::format("'version':25,'role':{},'id':'{}','index':{},'incarnation':{}",
                            is_gateway ? 2 : 3, from.substr(from.find(':') + 1), IndexOf(from),
                            incarnation));
  }

  // Any message that has a net id and an epoch.
  std::string About(Text from, Text to, Text message, int epoch, Text more = "") {
    return Send(from, to, message, Fields(epoch, more));
  }

  // The ghost form between workers, and the entity form elsewhere.
  std::string SendSpawn(Text from, Text to, int epoch, Text more = "") {
    return About(from, to, IsWorker(to) ? "GhostSpawn" : "EntitySpawn", epoch,
                 Joined(fmt::format("'owner_worker_index':{}", IndexOf(from)), more));
  }

  std::string SendState(Text from, Text to, int epoch, int tick = 1, Text more = "") {
    return Send(from, to, IsWorker(to) ? "GhostState" : "WorldState",
                fmt::format("'tick':{},'worker_index':{},'entries':[{{{}}}]", tick, IndexOf(from),
                            Fields(epoch, more)));
  }

  std::string SendTransfer(Text from, Text to, int epoch, Text of_entity = "", Text more = "") {
    const std::string entity =
        Fields(epoch, Joined(fmt::format("'owner_worker_index':{}", IndexOf(to)), of_entity));
    return Send(from, to, "AuthorityTransfer",
                Joined(fmt::format("'entity':{{{}}},'new_epoch':{}", entity, epoch), more));
  }

  // Runs `story(epoch)` afresh for the epochs 4, 5 and 6. Gives "+" for each run whose result is
  // that the ship's message was applied, and "-" for each in which it was dropped.
  std::string AtEpochsAround5(FunctionRef<std::string(int epoch)> story) {
    std::string marks;
    for (const int epoch : {4, 5, 6}) {
      StartAfresh();
      const std::string decisions = story(epoch);
      if (decisions.starts_with("7 applied")) marks += '+';
      if (decisions.starts_with("7 dropped")) marks += '-';
    }
    return marks;
  }

  Value ShipAt(Text node) const { return replay_->Entity(node, kShip); }
  EntitySnapshot SnapshotAt(Text node) const {
    return replay_->replayer().SnapshotAt(std::string(node), kShip);
  }

  std::optional<ScriptedReplay> replay_;

 private:
  static bool IsWorker(Text node) { return node.starts_with("worker"); }
  static int IndexOf(Text node) { return IsWorker(node) ? node.back() - '0' : 0; }
  static std::string Joined(Text first, Text more) {
    return fmt::format("{}{}{}", first, more.empty() ? "" : ",", more);
  }
  static std::string Fields(int epoch, Text more) {
    return Joined(fmt::format("'net_id':{},'epoch':{}", kShip, epoch), more);
  }

  int version_ = 0;
};

}  // namespace wiretape::nebula

// The cases that test what a gateway and a client do with far markers. As in state_cases.cc, they
// say only what happens to the node.

#include <string>
#include <string_view>
#include <vector>

#include "conformance/nebula/suite/suite_part.h"
#include "core/nebula/protocol.h"
#include "replayer/nebula/states.h"

namespace wiretape::nebula {
namespace {

constexpr Grade kOptionalTier =
    Recommended(OwnResult::kPasses, "a node may do without the far tier");

LinkEvent Receipt(const std::string& peer, std::string_view message, std::string_view fields) {
  return {
      .peer = peer,
      .content = JsonLiteral(fmt::format("{{'message':'{}','fields':{{{}}}}}", message, fields))};
}

// Each is about entity 7. A state's x is its epoch, so the node's state shows which it applied.
LinkEvent MarkerState(const std::string& peer, int epoch, std::string_view more = "") {
  return Receipt(peer, "FarEntities",
                 fmt::format("'entries':[{{'net_id':7,'epoch':{0},'x':{0}{1}}}]", epoch, more));
}

LinkEvent MarkerGone(const std::string& peer, int epoch) {
  return Receipt(peer, "FarEntities",
                 fmt::format("'entries':[{{'net_id':7,'epoch':{},'kind':1}}]", epoch));
}

LinkEvent OfReplica(const std::string& peer, std::string_view message, int epoch) {
  return Receipt(peer, message, fmt::format("'net_id':7,'epoch':{}", epoch));
}

}  // namespace

void AddMarkerCases(CaseBuilder& builder) {
  if (builder.version() < kWithMarkers) return;
  const auto add = [&](const std::string& node, std::string_view name,
                       const std::vector<LinkEvent>& events) {
    builder.AddStateCase(fmt::format("marker/{}", name), node, events, kOptionalTier, &kMarkers);
  };
  const std::string gateway = "gateway:g";
  const std::string client = "client:c";
  for (const auto& [relation, epoch] : {std::pair{"lower", 4}, {"equal", 5}, {"higher", 6}}) {
    for (const auto& [sender, worker] : {std::pair{"own", "worker:1"}, {"other", "worker:2"}}) {
      const LinkEvent held = MarkerState("worker:1", 5);
      const std::string how = fmt::format("{}-worker/{}-epoch", sender, relation);
      add(gateway, "state/" + how, {held, MarkerState(worker, epoch)});
      add(gateway, "gone/" + how, {held, MarkerGone(worker, epoch)});
      add(gateway, "despawn/" + how, {held, OfReplica(worker, "EntityDespawn", epoch)});
    }
    const LinkEvent held = MarkerState(gateway, 5);
    add(client, fmt::format("state/{}-epoch", relation), {held, MarkerState(gateway, epoch)});
    add(client, fmt::format("gone/{}-epoch", relation), {held, MarkerGone(gateway, epoch)});
  }
  const LinkEvent spawn = OfReplica(gateway, "EntitySpawn", 5);
  add(client, "gives-way-to-a-replica", {MarkerState(gateway, 5), spawn, MarkerState(gateway, 6)});

  if (builder.version() < kWithFarClasses) return;
  const LinkEvent stand_in = MarkerState(gateway, 5, ",'slot':3,'from_replica':true");
  const LinkEvent despawn = OfReplica(gateway, "EntityDespawn", 5);
  const LinkEvent pose = Receipt(gateway, "FarPoses", "'poses':[{'slot':3,'dx':1.5}]");
  add(client, "stands-in-for-a-replica", {spawn, stand_in, despawn});
  add(client, "stand-in-is-cancelled", {spawn, stand_in, spawn, despawn});
  add(client, "offsets-do-not-add-up", {MarkerState(gateway, 5, ",'slot':3"), pose, pose});
}

}  // namespace wiretape::nebula

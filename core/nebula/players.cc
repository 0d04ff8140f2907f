#include "core/nebula/players.h"

#include <optional>
#include <string>
#include <string_view>

#include "core/nebula/entity_epoch.h"

namespace wiretape::nebula {
namespace {

PlayerMention Client(uint64_t client_id, std::string_view identity = {}) {
  // A client leaves its own id for its gateway to fill in.
  if (client_id == 0) return {.id_on_link = std::string(PlayerMention::kClient)};
  return {.ids = {std::to_string(client_id), std::string(identity)}};
}

std::optional<PlayerMention> PlayerInSession(const Message& unit) {
  switch (IdOf(unit)) {
    case Id::kHello: {
      const auto& hello = unit.As<Hello>();
      if (static_cast<Role>(hello.role) != Role::kClient) return std::nullopt;
      PlayerMention player = Client(0);
      player.name = hello.id.value_or("");
      return player;
    }
    case Id::kWelcome: {
      PlayerMention player = Client(unit.As<Welcome>().client_id, unit.As<Welcome>().identity);
      player.id_on_link = PlayerMention::kClient;
      return player;
    }
    case Id::kSpawnPlayer: {
      const auto& join = unit.As<SpawnPlayer>();
      PlayerMention player = Client(join.client_id, join.identity);
      player.name = join.name.value_or("");
      return player;
    }
    case Id::kJoinStatus:
    case Id::kJoinRejected:
    case Id::kGatewayDraining:
    case Id::kSessionReplaced:
    case Id::kKicked:
    case Id::kGoodbye:
      return Client(0);
    case Id::kDespawnPlayer:
      return Client(unit.As<DespawnPlayer>().client_id);
    case Id::kEndSession:
      return Client(unit.As<EndSession>().client_id);
    case Id::kKickPlayer:
      return Client(unit.As<KickPlayer>().client_id);
    default:
      return std::nullopt;
  }
}

std::optional<PlayerMention> PlayerInRequest(const Message& unit) {
  switch (IdOf(unit)) {
    case Id::kClientInput:
    case Id::kForwardInput:
      return Client(unit.As<Input>().client_id);
    case Id::kDriveInput:
      return Client(unit.As<DriveInput>().client_id);
    case Id::kPortalWarm:
      return Client(unit.As<PortalWarm>().client_id);
    case Id::kClientRequest:
      return Client(0);
    case Id::kClientRequestRouted:
      return Client(unit.As<RoutedRequest>().client_id, unit.As<RoutedRequest>().identity);
    case Id::kClientRequestReply:
      return Client(unit.As<RequestReply>().client_id);
    default:
      return std::nullopt;
  }
}

void ForEachPlayerAtAPortal(const Message& unit, PlayerVisitor visit) {
  const auto visit_each = [&](List<uint64_t> client_ids) {
    for (const uint64_t id : client_ids) {
      if (id != 0) visit(Client(id));
    }
  };
  if (IdOf(unit) == Id::kPortalLinks) {
    for (const PortalLink& link : unit.As<PortalLinks>().upserts) {
      visit_each(link.members);
      visit_each(link.observers);
      if (link.wait_client != 0) visit(Client(link.wait_client));
      if ((link.flags & PortalLink::kIsMember) != 0 && link.members.empty()) visit(Client(0));
    }
  } else if (IdOf(unit) == Id::kPortalHandoff) {
    for (const HandoffLink& link : unit.As<PortalHandoff>().links) {
      visit_each(link.members);
      visit_each(link.observers);
    }
  }
}

}  // namespace

void ForEachPlayerIn(const Message& unit, PlayerVisitor visit) {
  const auto visit_owner = [&](EntityId entity, uint64_t client_id, std::string_view identity) {
    if (client_id == 0) return;
    PlayerMention owner = Client(client_id, identity);
    owner.entity = entity;
    visit(owner);
  };
  if (const Spawn* spawn = SpawnIn(unit)) {
    visit_owner(spawn->net_id, spawn->owner_client_id, spawn->owner_identity);
  } else if (IdOf(unit) == Id::kOwnerState) {
    // It goes to the owner or the driver, and is all that a late recording may show of either.
    visit_owner(unit.As<OwnerState>().net_id, unit.As<OwnerState>().owner_client_id, {});
  } else if (IdOf(unit) == Id::kFarEntities) {
    for (const FarEntry& entry : unit.As<FarEntities>().entries)
      visit_owner(entry.net_id, entry.owner_client_id, {});
  } else if (const std::optional<PlayerMention> in_session = PlayerInSession(unit)) {
    visit(*in_session);
  } else if (const std::optional<PlayerMention> in_request = PlayerInRequest(unit)) {
    visit(*in_request);
  } else {
    ForEachPlayerAtAPortal(unit, visit);
  }
}

}  // namespace wiretape::nebula

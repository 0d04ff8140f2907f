#include "replayer/nebula/portals.h"

#include <algorithm>
#include <string_view>

namespace wiretape::nebula {
namespace {

constexpr std::string_view kUnknownLink = "the link is unknown";
constexpr std::string_view kNoMember = "the client is no member of the link";

Value ClientIds(const auto& ids) {
  Value list = Value::Array();
  for (const uint64_t id : ids) list.Push(Value::Wide(id));
  return list;
}

// Whether the sender may remove it. If not, that is decided.
bool MayRemoveOrDrop(const Arrival& arrival, const auto* held) {
  if (held == nullptr) {
    arrival.Drop("it is unknown");
  } else if (held->owner != arrival.peer.name) {
    arrival.Drop("the sender is not its owner");
  } else {
    return true;
  }
  return false;
}

}  // namespace

void GatewayPortals::Receive(const Arrival& arrival, const Portals& message) {
  unlinked_workers_.erase(arrival.peer.name);
  for (const Portal& portal : message.upserts) {
    portals_[portal.portal_id].owner = arrival.peer.name;
    arrival.Apply("the sender owns the portal");
  }
  for (const uint64_t id : message.removes) {
    if (!MayRemoveOrDrop(arrival, FindIn(portals_, id))) continue;
    ErasePortal(id);
    arrival.Apply("portal removed, with its links");
  }
}

// The generation is not compared.
void GatewayPortals::Receive(const Arrival& arrival, const PortalLinks& message) {
  unlinked_workers_.erase(arrival.peer.name);
  for (const PortalLink& link : message.upserts) {
    CachedPortal* portal = FindIn(portals_, link.portal_id);
    if (portal == nullptr) {
      arrival.Drop("the link's portal is unknown");
      continue;
    }
    EraseLink(link.link_id);
    portal->links.insert(link.link_id);
    links_[link.link_id] = {.owner = arrival.peer.name,
                            .portal_id = link.portal_id,
                            .generation = link.generation,
                            .state = link.state,
                            .members = {link.members.begin(), link.members.end()}};
    arrival.Apply("the sender owns the link");
  }
  for (const uint64_t id : message.removes) {
    if (!MayRemoveOrDrop(arrival, FindIn(links_, id))) continue;
    EraseLink(id);
    arrival.Apply("link removed");
  }
}

void GatewayPortals::Receive(const Arrival& arrival, const PortalWarm& message,
                             std::optional<uint64_t> client_id) {
  const CachedLink* link = FindIn(links_, message.link_id);
  if (link == nullptr) {
    arrival.Drop(kUnknownLink);
  } else if (client_id && std::ranges::count(link->members, *client_id) == 0) {
    arrival.Drop(kNoMember);
  } else if (unlinked_workers_.contains(link->owner)) {
    arrival.Drop("the link's worker is not linked");
  } else {
    arrival.Forward("to the link's worker");
  }
}

void GatewayPortals::OnDisconnect(const Endpoint& worker) {
  std::vector<uint64_t> gone;
  for (const auto& [id, portal] : portals_) {
    if (portal.owner == worker.name) gone.push_back(id);
  }
  for (const uint64_t id : gone) ErasePortal(id);
  const auto is_its_own = [&](const auto& entry) { return entry.second.owner == worker.name; };
  if (std::ranges::any_of(links_, is_its_own)) unlinked_workers_.insert(worker.name);
}

void GatewayPortals::ErasePortal(uint64_t id) {
  for (const uint64_t link : portals_.at(id).links) links_.erase(link);
  portals_.erase(id);
}

void GatewayPortals::EraseLink(uint64_t id) {
  if (const auto link = links_.extract(id)) portals_.at(link.mapped().portal_id).links.erase(id);
}

void GatewayPortals::AddTo(Value& report) const {
  if (portals_.empty()) return;
  Value& list = report.Add("portals", Value::Array());
  for (const auto& [id, portal] : portals_) {
    Value links = Value::Array();
    for (const uint64_t link_id : portal.links) {
      const CachedLink& link = links_.at(link_id);
      links.Push(Value::Object({{"id", Value::Wide(link_id)},
                                {"worker", link.owner},
                                {"generation", link.generation},
                                {"state", link.state},
                                {"members", ClientIds(link.members)}}));
    }
    list.Push(Value::Object({{"id", Value::Wide(id)}, {"worker", portal.owner}, {"links", links}}));
  }
}

void WorkerPortals::OnSend(const PortalLinks& message) {
  for (const PortalLink& sent : message.upserts) {
    OwnLink& link = links_[sent.link_id];
    if (link.generation != sent.generation) link.ready.clear();
    link.generation = sent.generation;
    link.members = {sent.members.begin(), sent.members.end()};
  }
  for (const uint64_t id : message.removes) links_.erase(id);
}

void WorkerPortals::Receive(const Arrival& arrival, const PortalWarm& message) {
  OwnLink* link = FindIn(links_, message.link_id);
  if (link == nullptr) {
    arrival.Drop(kUnknownLink);
  } else if (link->generation != message.generation) {
    arrival.Drop("it is for another generation of the link");
  } else if (!link->members.contains(message.client_id)) {
    arrival.Drop(kNoMember);
  } else {
    link->ready.insert(message.client_id);
    arrival.Apply("the member is ready");
  }
}

void WorkerPortals::Receive(const Arrival& arrival, const PortalAdjacency& message) {
  if (!message.removed) {
    adjacencies_[message.link_id] = arrival.peer.name;
    arrival.Apply();
    return;
  }
  const std::string* setter = FindIn(adjacencies_, message.link_id);
  if (setter == nullptr || *setter != arrival.peer.name) {
    arrival.Drop("the sender is not the worker that set it last");
    return;
  }
  adjacencies_.erase(message.link_id);
  arrival.Apply("adjacency removed");
}

void WorkerPortals::AddTo(Value& report) const {
  if (!links_.empty()) {
    Value& list = report.Add("portal_links", Value::Array());
    for (const auto& [id, link] : links_) {
      list.Push(Value::Object({{"id", Value::Wide(id)},
                               {"generation", link.generation},
                               {"members", ClientIds(link.members)},
                               {"ready", ClientIds(link.ready)}}));
    }
  }
  if (adjacencies_.empty()) return;
  Value& list = report.Add("adjacencies", Value::Array());
  for (const auto& [id, worker] : adjacencies_)
    list.Push(Value::Object({{"id", Value::Wide(id)}, {"worker", worker}}));
}

}  // namespace wiretape::nebula

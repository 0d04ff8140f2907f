// The portals and links that a gateway and a worker hold. docs/nebula.md has their table.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/nebula/messages.h"
#include "replayer/nebula/node_state.h"

namespace wiretape::nebula {

// A gateway's cache. Each portal and link belongs to the worker that sent it last.
class GatewayPortals {
 public:
  // Each decides once for every upsert and every removal.
  void Receive(const Arrival& arrival, const Portals& message);
  void Receive(const Arrival& arrival, const PortalLinks& message);

  // `client_id` is the sender's, if its Welcome was recorded.
  void Receive(const Arrival& arrival, const PortalWarm& message,
               std::optional<uint64_t> client_id);

  void OnDisconnect(const Endpoint& worker);

  // Adds "portals" to a node's report, each with its "links", unless there are none.
  void AddTo(Value& report) const;

 private:
  struct CachedLink {
    std::string owner;  // A worker's name.
    uint64_t portal_id = 0;
    uint32_t generation = 0;
    uint8_t state = 0;
    std::vector<uint64_t> members;
  };

  struct CachedPortal {
    std::string owner;
    std::set<uint64_t> links;
  };

  void ErasePortal(uint64_t id);
  void EraseLink(uint64_t id);

  std::map<uint64_t, CachedPortal> portals_;
  std::map<uint64_t, CachedLink> links_;
  std::set<std::string> unlinked_workers_;  // Those whose link has ended, and not come back.
};

// A worker's own links, as far as what it publishes shows them, and its neighbours' adjacencies.
class WorkerPortals {
 public:
  void OnSend(const PortalLinks& message);
  void Receive(const Arrival& arrival, const PortalWarm& message);
  void Receive(const Arrival& arrival, const PortalAdjacency& message);

  // Adds "portal_links" and "adjacencies" to a node's report, each unless it is empty.
  void AddTo(Value& report) const;

 private:
  struct OwnLink {
    uint32_t generation = 0;
    std::set<uint64_t> members;
    std::set<uint64_t> ready;  // For this generation.
  };

  std::map<uint64_t, OwnLink> links_;
  std::map<uint64_t, std::string>
      adjacencies_;  // By link: the name of the worker that set it last.
};

}  // namespace wiretape::nebula

// A worker's table of player sessions. A generation fences off a gateway that has lost the player.
#pragma once

#include <map>

#include "core/nebula/messages.h"
#include "core/record/record.h"

namespace wiretape::nebula {

class Sessions {
 public:
  // A gateway's link opens or ends. Only an orphaning that the end caused is undone by a new link.
  void Link(const Endpoint& gateway, const Hello& hello);
  void Unlink(const Endpoint& gateway);

  // Each returns false if the generation is lower than the one held.
  bool TakeOver(const Endpoint& gateway, const SpawnPlayer& spawn);
  bool Release(const DespawnPlayer& despawn);
  bool Adopt(const Transfer& transfer);

  // Whether the gateway speaks for the session. With `may_learn`, an unknown one becomes its own.
  bool Admits(const Endpoint& gateway, uint64_t client_id, bool may_learn);

  void Erase(uint64_t client_id) { sessions_.erase(client_id); }
  Value Report() const;

 private:
  struct Session {
    uint64_t generation = 0;
    std::string gateway;
    uint8_t orphan = kConnected;
  };

  // Nothing if the gateway's Hello was not recorded.
  const std::string* KeyOf(const Endpoint& gateway) const;
  std::string KeyOrName(const Endpoint& gateway) const;

  std::map<uint64_t, Session> sessions_;
  std::map<std::string, std::string> gateway_keys_;  // Of those linked now, by name.
};

}  // namespace wiretape::nebula

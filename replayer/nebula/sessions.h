// A worker's table of player sessions. A generation fences off a gateway that has lost the player.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/nebula/messages.h"
#include "core/record/record.h"

namespace wiretape::nebula {

// A player's generation rises each time that the player connects, so of two gateways that speak for
// one player, the one with the lower generation is out of date. A session whose player has gone is
// an orphan: its pawn stays for a while, in case the player comes back.
class Sessions {
 public:
  // A gateway's link opens or ends. Only an orphaning that the end caused is undone by a new link.
  void Link(const Endpoint& gateway, const Hello& hello);
  void Unlink(const Endpoint& gateway);

  // Each of these three returns false, and changes nothing, if the generation is lower than the one
  // held.
  bool TakeOver(const Endpoint& gateway, const SpawnPlayer& spawn);  // The player is there now.
  bool Release(const DespawnPlayer& despawn);                        // The player has left.
  bool Adopt(const Transfer& transfer);  // The session comes with its pawn from another worker.

  // Whether the gateway speaks for the session. With `may_learn`, an unknown one becomes its own.
  bool Admits(const Endpoint& gateway, uint64_t client_id, bool may_learn);

  // The player's pawn has gone.
  void Erase(uint64_t client_id) { sessions_.erase(client_id); }

  // A list of {id, generation, gateway, orphan}, in order of id.
  Value Report() const;

 private:
  struct Session {
    uint64_t generation = 0;
    std::string gateway;          // Its key, or its name if that is not known.
    uint8_t orphan = kConnected;  // An Orphan, or whatever else a transfer held.
  };

  // A key is "id#incarnation", which is how a transfer names a gateway. Null if the gateway's Hello
  // was not recorded.
  const std::string* KeyOf(const Endpoint& gateway) const;
  std::string KeyOrName(const Endpoint& gateway) const;

  std::map<uint64_t, Session> sessions_;
  std::map<std::string, std::string> gateway_keys_;  // Of those linked now, by name.
};

}  // namespace wiretape::nebula

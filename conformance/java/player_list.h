// The players that a client has been told of.
#pragma once

#include <set>
#include <string>

#include "core/codec/message.h"

namespace wiretape::java {

// It outlasts a login, since a proxy that moves a player to another server may leave the list
// alone.
class PlayerList {
 public:
  static constexpr size_t kMaxPlayers = 100'000;

  // Takes any packet from the server, whatever its outcome.
  void OnPacket(const Message& message);

  // A player may have been added unseen.
  void OnLoss() { is_whole_ = false; }

  // True only if that is certain.
  bool Lacks(std::string_view uuid) const { return is_whole_ && !uuids_.contains(uuid); }

 private:
  void Add(std::string_view uuid);

  std::set<std::string, std::less<>> uuids_;
  bool is_whole_ = true;
};

}  // namespace wiretape::java

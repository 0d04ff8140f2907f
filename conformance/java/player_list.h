// The players that a client has been told of.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "core/codec/message.h"

namespace wiretape::java {

// The UUIDs in one client's list of players. It outlasts a login, since a proxy that moves a player
// to another server may leave the list alone.
class PlayerList {
 public:
  // It holds at most `limit` players. One more counts as a loss.
  explicit PlayerList(size_t limit) : limit_(limit) {}

  // Takes any packet from the server, whatever its outcome.
  void OnPacket(const Message& message);

  // Whether it has had to leave out a player because of the limit.
  bool has_overflowed() const { return has_overflowed_; }

  // A player may have been added unseen.
  void OnLoss() { is_whole_ = false; }

  // Whether the client certainly has no player with these 16 bytes. After a loss, nothing is
  // certain.
  bool Lacks(std::string_view uuid) const { return is_whole_ && !uuids_.contains(uuid); }

 private:
  void Add(std::string_view uuid);

  size_t limit_;
  std::set<std::string, std::less<>> uuids_;
  bool has_overflowed_ = false;
  bool is_whole_ = true;
};

}  // namespace wiretape::java

// Who the entities and the players of an input are, in bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/recent_map.h"
#include "core/codec/codec.h"
#include "core/names/identity.h"
#include "core/record/record.h"

namespace wiretape {

// Which of an entity's ids a field holds, in a protocol that gives it two.
enum class IdSort : uint8_t { kOwn, kAlias, kEither };

// An id has a meaning within a scope, such as one link. Each call is about the scope that was
// entered last. What has not been used for long is forgotten, which costs only its name.
class Roster {
 public:
  struct Key {
    uint64_t scope;
    uint64_t id;

    bool operator==(const Key&) const = default;
  };

  // It keeps at least so many live entities, and as many players.
  explicit Roster(size_t capacity);

  void Enter(uint64_t scope);

  // Forgets the scope's entities, as a client does that joins another server's world.
  void StartAfresh();

  // After a loss, any id that had ended may have been given out again unseen.
  void ForgetEnded();

  // Replaces any entity with that id.
  void Spawn(EntityId id, Identity identity);
  void Tie(EntityAlias ids);

  // The latest entities that have ended can still be found, for the messages that trail an end.
  void End(EntityId id);

  // Nothing for an alias that is not known.
  std::optional<EntityId> OwnId(EntityId id, IdSort sort);

  // Null if it is not known. The pointer lasts until the next call that is not Find or OwnId.
  const Identity* Find(EntityId id);

  // An entity whose spawn was not recorded is added, with no kind.
  void Rename(EntityId id, std::string_view name);

  // `key` is whatever the protocol knows a player by, such as a UUID, and holds in every scope. An
  // unknown player has the empty name.
  void NamePlayer(std::string_view key, std::string_view name);
  std::string PlayerName(std::string_view key);

 private:
  static constexpr size_t kEndedKept = 2500;

  Key KeyOf(uint64_t id) const { return {scope_, id}; }

  std::optional<uint64_t> entered_;
  uint64_t scope_ = 0;  // That which was entered, or what has taken its place.
  uint64_t fresh_starts_ = 0;
  RecentMap<uint64_t, uint64_t> fresh_scopes_;  // By the scope that each has replaced.
  RecentMap<Key, Identity> live_;
  RecentMap<Key, Identity> ended_{kEndedKept};
  RecentMap<Key, EntityId> own_ids_;          // By alias.
  RecentMap<uint64_t, std::string> players_;  // By the hash of their key.
};

// A key for a player that has a meaning only on the link. By default it is that of the player at
// the client's end.
std::string PlayerOn(const Link& link, std::string_view id = "client");

}  // namespace wiretape

template <>
struct std::hash<wiretape::Roster::Key> {
  size_t operator()(const wiretape::Roster::Key& key) const {
    constexpr uint64_t kOddMultiplier = 0xff51afd7ed558ccd;
    return key.id + key.scope * kOddMultiplier;
  }
};

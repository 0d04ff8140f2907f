// Gives a recorded client's messages the entity ids that the live server uses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/base/recent_map.h"
#include "core/codec/codec.h"

namespace wiretape {

// The nth entity of a kind that the recorded server spawned is taken for the nth of that kind that
// the live server spawns. The player is the entity of the latest join.
class IdTranslator {
 public:
  enum Source : uint8_t { kRecorded, kLive };

  // The codec must outlive it.
  explicit IdTranslator(const Codec& codec) : codec_(codec) {}

  // Gets each message of either server.
  void Note(Source source, Context context, const Message& message);

  // Whether the message names a recorded entity that the live server has yet to spawn.
  bool LacksEntity(const Message& message);

  // Stops expecting those entities, so that no later message waits for them again.
  void GiveUpOn(const Message& message);

  // The message's bytes, with each id that has a counterpart replaced.
  Buffer Translate(Context context, const Message& message);

 private:
  static constexpr size_t kRememberedEntities = 100'000;

  std::optional<EntityId> LiveIdOf(EntityId recorded);

  const Codec& codec_;
  // How many of each kind have been spawned, by a hash of the kind.
  std::array<RecentMap<uint64_t, uint64_t>, 2> counts_{
      RecentMap<uint64_t, uint64_t>(kRememberedEntities),
      RecentMap<uint64_t, uint64_t>(kRememberedEntities)};
  // A role is a hash of a kind and of a place among those of the kind.
  RecentMap<EntityId, uint64_t> roles_of_recorded_{kRememberedEntities};
  RecentMap<uint64_t, EntityId> live_in_roles_{kRememberedEntities};
};

}  // namespace wiretape

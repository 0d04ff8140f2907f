// Finds a player in traffic: every id that they have had, and every entity that was theirs.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/base/result.h"
#include "core/codec/player_mention.h"
#include "core/protocol/protocol_list.h"
#include "core/record/reopen.h"

namespace wiretape {

// Of all the players in an input together.
constexpr size_t kMaxPlayerIds = 1'000'000;

// Some players of one input. Ids that a message ties together are one player's, so a player who
// reconnects is followed by their identity. A name ties nothing together, since two may share it.
class Players {
 public:
  // Reads the input twice. Each of `wanted` is an id or a name, in any case, and a UUID may have
  // its dashes. It fails if no message mentions one of them.
  static Result<Players> Find(const ProtocolList& protocols, Reopen reopen,
                              std::span<const std::string> wanted);

  // Whether a mention in that record of the same input is of one of them.
  bool Has(const Record& record, const PlayerMention& mention) const;

  // In the order in which they first appear.
  const std::vector<EntityId>& entities() const { return entities_; }

  // It may be more than were asked for, if they share a name.
  size_t count() const { return count_; }

 private:
  class Finder;
  class KeySets;

  // The mention's ids, in one spelling.
  std::vector<std::string> KeysOf(const Record& record, const PlayerMention& mention) const;

  std::set<std::string> keys_;
  std::vector<EntityId> entities_;
  size_t count_ = 0;

  // By link: the records at which it opened again, perhaps for another player.
  std::map<uint32_t, std::vector<uint64_t>> reopenings_;
};

}  // namespace wiretape

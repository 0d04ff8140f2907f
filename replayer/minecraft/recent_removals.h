// Which entities a client has lost in the last few seconds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>

#include "core/codec/message.h"
#include "core/record/record.h"

namespace wiretape::minecraft {

// Even Mojang's server sends packets about an entity that it has just removed, such as the velocity
// of a mob that died in the same tick. This tells those from packets about an id that never lived.
class RecentRemovals {
 public:
  // A removal counts as recent for this long.
  static constexpr int64_t kGracePeriod = 5 * kSecond;

  enum class Answer : uint8_t { kRecent, kNotRecent, kForgotten };

  // It remembers the last `limit` removals.
  explicit RecentRemovals(size_t limit) : limit_(limit) {}

  void Add(EntityId id, int64_t time_ns);

  // The whole world was emptied, so for a while any id may be one that was removed.
  void AddAll(int64_t time_ns) { all_removed_ns_ = time_ns; }

  // Undoes AddAll.
  void ForgetAddAll() { all_removed_ns_.reset(); }

  // Gives kForgotten if the id may be among recent removals that were beyond the limit.
  Answer Find(EntityId id, int64_t now_ns) const;

 private:
  struct Removal {
    EntityId id;
    int64_t time_ns;
  };

  size_t limit_;
  std::deque<Removal> in_order_;
  std::unordered_map<EntityId, int64_t> latest_ns_;
  std::optional<int64_t> all_removed_ns_;
  std::optional<int64_t> last_forgotten_ns_;
};

}  // namespace wiretape::minecraft

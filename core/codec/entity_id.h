// Entity ids as people type them, and those that are no numbers on the wire.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/recent_map.h"
#include "core/base/result.h"
#include "core/wire/describe.h"

namespace wiretape {

// Takes decimal, signed or not, or hex after "0x".
Result<EntityId> ParseEntity(std::string_view text);

// The id of the entity with any name. A number in its usual spelling stands for itself, and other
// text for its hash. A UUID may have dashes and capitals.
EntityId EntityIdNamed(std::string_view name);

// The name that a text or a blob gives an entity or a node. A blob's is its hex. It is empty for
// one that is all zeros, which names none.
std::string NameInContent(ContentKind kind, ByteView content);

// Leads back from the hashes of EntityIdNamed to the names that were seen lately. It is safe to
// share between threads.
class EntityNames {
 public:
  static constexpr size_t kRemembered = 50'000;
  static constexpr size_t kLongestBytes = 128;

  // Returns the name's id. A name that is too long, or not safe to print, is not remembered.
  EntityId Add(const std::string& name);
  std::optional<std::string> Find(EntityId id) const;

 private:
  mutable std::mutex mutex_;
  RecentMap<EntityId, std::string> names_{kRemembered};
};

}  // namespace wiretape

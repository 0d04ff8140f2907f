#include "core/codec/entity_id.h"

#include <cstdint>
#include <optional>

#include "core/base/text.h"

namespace wiretape {

Result<EntityId> ParseEntity(std::string_view text) {
  const std::optional<uint64_t> unsigned_id = text.starts_with("0x")
                                                  ? ParseNumber<uint64_t>(text.substr(2), 16)
                                                  : ParseNumber<uint64_t>(text);
  if (unsigned_id) return *unsigned_id;
  const std::optional<int64_t> signed_id = ParseNumber<int64_t>(text);
  if (signed_id) return static_cast<EntityId>(*signed_id);
  return Fail("{} is not an entity's id", Quoted(text));
}

}  // namespace wiretape

#include "core/codec/entity_id.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/base/hash.h"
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

EntityId EntityIdNamed(std::string_view name) {
  constexpr size_t kDigitsOfUuid = 32;
  constexpr size_t kDashesOfUuid = 4;
  if (name.size() == kDigitsOfUuid || name.size() == kDigitsOfUuid + kDashesOfUuid) {
    std::string digits(name);
    std::erase(digits, '-');
    const Result<Buffer> uuid = FromHex(digits);
    if (uuid && 2 * uuid->size() == kDigitsOfUuid) return Hash(AsBytes(ToHex(*uuid)));
  }
  const bool is_padded = name.size() > 1 && name[0] == '0' && name[1] != 'x';
  const Result<EntityId> number = ParseEntity(name);
  return number && !is_padded ? *number : Hash(AsBytes(name));
}

std::string NameInContent(ContentKind kind, ByteView content) {
  if (std::ranges::all_of(content, [](uint8_t byte) { return byte == 0; })) return "";
  return kind == ContentKind::kUtf8 ? std::string(AsText(content)) : ToHex(content);
}

EntityId EntityNames::Add(const std::string& name) {
  const EntityId id = EntityIdNamed(name);
  const std::scoped_lock lock(mutex_);
  if (names_.Find(id) == nullptr && name.size() <= kLongestBytes && Printable(name) == name)
    names_[id] = name;
  return id;
}

std::optional<std::string> EntityNames::Find(EntityId id) const {
  const std::scoped_lock lock(mutex_);
  const std::string* name = names_.Peek(id);
  return name != nullptr ? std::optional(*name) : std::nullopt;
}

}  // namespace wiretape

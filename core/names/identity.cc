#include "core/names/identity.h"

#include <fmt/core.h>

#include <vector>

#include "core/base/text.h"

namespace wiretape {

std::string NamesOf(const Identity& identity) {
  std::vector<std::string> names;
  if (!identity.name.empty()) names.push_back(identity.name);
  if (!identity.owner.empty()) names.push_back(identity.owner + "'s");
  return Printable(Join(names));
}

std::string TitleOf(const Identity* identity, std::string_view id) {
  if (identity == nullptr) return fmt::format("entity {}", id);
  std::vector<std::string> remarks;
  if (!identity->has_named_kind()) remarks.push_back(Printable(identity->kind));
  remarks.push_back(NamesOf(*identity));
  if (identity->owner.empty() && identity->owner_client != 0)
    remarks.push_back(fmt::format("client {}'s", identity->owner_client));
  std::erase(remarks, "");

  const std::string noun = identity->has_named_kind() ? Printable(identity->kind) : "entity";
  if (remarks.empty()) return fmt::format("{} {}", noun, id);
  return fmt::format("{} {} ({})", noun, id, Join(remarks));
}

void AddNames(const Identity* identity, Value& object) {
  if (identity == nullptr) return;
  if (!identity->kind.empty()) object.Add("kind", identity->kind);
  if (!identity->name.empty()) object.Add("name", identity->name);
  if (!identity->owner.empty()) object.Add("owner", identity->owner);
}

}  // namespace wiretape

#include "core/codec/catalog.h"

#include <algorithm>

namespace wiretape {

void Catalog::Add(MessageType type) {
  if (type.id >= kFirstLargeId) {
    by_large_id_[type.id] = type;
    return;
  }
  if (type.id >= by_id_.size()) by_id_.resize(type.id + 1);
  by_id_[type.id] = type;
}

const MessageType* Catalog::Find(std::string_view name) const {
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find(by_id_, name, &MessageType::name);
  if (found != by_id_.end()) return &*found;
  for (const auto& [id, type] : by_large_id_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

const MessageType* Catalog::FindLarge(uint32_t id) const {
  const auto found = by_large_id_.find(id);
  return found != by_large_id_.end() ? &found->second : nullptr;
}

std::vector<const MessageType*> Catalog::types() const {
  std::vector<const MessageType*> types;
  for (const MessageType& type : by_id_) {
    if (!type.name.empty()) types.push_back(&type);
  }
  for (const auto& [id, type] : by_large_id_) types.push_back(&type);
  return types;
}

}  // namespace wiretape

#include "core/codec/catalog.h"

#include <algorithm>

namespace wiretape {

void Catalog::Add(MessageType type) {
  if (type.id >= by_id_.size()) by_id_.resize(type.id + 1);
  by_id_[type.id] = type;
}

const MessageType* Catalog::Find(std::string_view name) const {
  const auto found = std::ranges::find(by_id_, name, &MessageType::name);
  return name.empty() || found == by_id_.end() ? nullptr : &*found;
}

std::vector<const MessageType*> Catalog::types() const {
  std::vector<const MessageType*> types;
  for (const MessageType& type : by_id_) {
    if (!type.name.empty()) types.push_back(&type);
  }
  return types;
}

}  // namespace wiretape

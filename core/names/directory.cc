#include "core/names/directory.h"

#include "core/base/hash.h"

namespace wiretape {

bool Directory::Enter(const Link& link) {
  if (link.protocol != protocol_name_ || link.schema != schema_) [[unlikely]] {
    protocol_name_ = link.protocol;
    schema_ = link.schema;
    protocol_ = protocols_.Of(link);
    naming_ = protocol_ != nullptr ? &Naming::Of(*protocol_) : nullptr;
    shared_scope_.reset();
    if (naming_ != nullptr && !naming_->HasIdsPerLink())
      shared_scope_ = Hash(AsBytes(protocol_name_));
  }
  roster_.Enter(shared_scope_.value_or(link.id));
  return naming_ != nullptr;
}

uint64_t Directory::ScopeOf(const Link& link) {
  Enter(link);
  return shared_scope_.value_or(link.id);
}

void Directory::Note(const Record& record, const Message* message) {
  if (record.starts_another_trace()) roster_ = Roster(capacity_);
  if (message == nullptr || !Enter(*record.link)) return;
  for (const Message& unit : message->units()) {
    if (unit.decoded()) naming_->Note(*protocol_, record, unit, roster_);
  }
}

const Identity* Directory::Find(const Link& link, EntityId id) {
  return Enter(link) ? roster_.Find(id) : nullptr;
}

std::string Directory::TitleOf(const Link& link, EntityId id) {
  if (!Enter(link)) return wiretape::TitleOf(nullptr, std::to_string(id));
  return wiretape::TitleOf(roster_.Find(id), protocol_->codec.EntityName(id));
}

EntityRef Directory::RefIn(const Link& link, const Message& unit, size_t index) {
  const EntityId sent = unit.entities[index];
  if (!Enter(link)) return {.id = sent, .is_alias = false, .identity = nullptr};
  const IdSort sort = naming_->SortOfId(unit, index);
  const std::optional<EntityId> own = roster_.OwnId(sent, sort);
  return {.id = own.value_or(sent),
          .is_alias = sort == IdSort::kAlias || own != sent,
          .identity = own ? roster_.Find(*own) : nullptr};
}

Glosses Directory::Explain(const Link& link, const Explained& explained) {
  Glosses glosses;
  if (Enter(link)) naming_->Explain(explained, roster_, glosses);
  return glosses;
}

}  // namespace wiretape

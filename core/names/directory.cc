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
  if (IsLoss(record.kind)) roster_.ForgetEnded();
  if (message == nullptr || !Enter(*record.link)) return;
  for (const Message& unit : message->units()) {
    if (unit.decoded()) {
      naming_->Note(*protocol_, record, unit, roster_);
    } else if (unit.type != nullptr && unit.type->mark == MessageMark::kSpawn) {
      NoteUnreadSpawn(unit);
    }
  }
}

// Its id no longer stands for the entity that had it before.
void Directory::NoteUnreadSpawn(const Message& spawn) {
  for (size_t i = spawn.subject_index; i < spawn.entities.size(); ++i) {
    if (naming_->SortOfId(spawn, i) != IdSort::kOwn) continue;
    roster_.Spawn(spawn.entities[i], {});
    if (i != spawn.subject_index)
      roster_.Tie({.id = spawn.entities[i], .alias = spawn.entities[spawn.subject_index]});
    return;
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

bool Directory::IsMistakable(const Link& link, const EntityRef& ref) {
  return ref.is_alias && ref.identity == nullptr && Find(link, ref.id) != nullptr;
}

bool Directory::MeansAnotherBy(const Link& link, const Message& message, EntityId id) {
  bool has_the_number = false;
  for (const Message& unit : message.units()) {
    for (size_t i = 0; i < unit.entities.size(); ++i) {
      const EntityRef ref = RefIn(link, unit, i);
      if (ref.id == id && (!ref.is_alias || ref.identity != nullptr)) return false;
      if (unit.entities[i] == id) has_the_number = true;
    }
  }
  return has_the_number && Find(link, id) != nullptr;
}

Glosses Directory::Explain(const Link& link, const Explained& explained) {
  Glosses glosses;
  if (Enter(link)) naming_->Explain(explained, roster_, glosses);
  return glosses;
}

}  // namespace wiretape

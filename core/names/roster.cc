#include "core/names/roster.h"

#include <utility>

#include "core/base/cut_short.h"
#include "core/base/hash.h"

namespace wiretape {
namespace {

std::string WithinLimit(std::string_view name) { return CutShort(name, Identity::kLongestName); }

}  // namespace

Roster::Roster(size_t capacity)
    : fresh_scopes_(capacity), live_(capacity), own_ids_(capacity), players_(capacity) {}

void Roster::Enter(uint64_t scope) {
  if (scope == entered_) return;
  entered_ = scope;
  const uint64_t* fresh = fresh_scopes_.Find(scope);
  scope_ = fresh != nullptr ? *fresh : scope;
}

// The old entries are never asked for again, and so age out.
void Roster::StartAfresh() {
  ++fresh_starts_;
  scope_ = Hash({}, fresh_starts_);
  fresh_scopes_[entered_.value_or(0)] = scope_;
}

void Roster::ForgetEnded() {
  if (ended_.size() > 0) ended_ = RecentMap<Key, Identity>(kEndedKept);
}

void Roster::Spawn(EntityId id, Identity identity) {
  for (std::string* text : {&identity.kind, &identity.name}) {
    if (text->size() > Identity::kLongestName) *text = WithinLimit(*text);
  }
  live_[KeyOf(id)] = std::move(identity);
}

void Roster::Tie(EntityAlias ids) { own_ids_[KeyOf(ids.alias)] = ids.id; }

void Roster::End(EntityId id) {
  Identity* live = live_.Find(KeyOf(id));
  if (live == nullptr) return;
  ended_[KeyOf(id)] = std::move(*live);
  live_.Erase(KeyOf(id));
}

std::optional<EntityId> Roster::OwnId(EntityId id, IdSort sort) {
  if (sort == IdSort::kOwn || (sort == IdSort::kEither && Find(id) != nullptr)) return id;
  if (const EntityId* own = own_ids_.Find(KeyOf(id))) return *own;
  return sort == IdSort::kEither ? std::optional(id) : std::nullopt;
}

const Identity* Roster::Find(EntityId id) {
  const Identity* live = live_.Find(KeyOf(id));
  return live != nullptr ? live : ended_.Find(KeyOf(id));
}

void Roster::Rename(EntityId id, std::string_view name) {
  Identity* known = live_.Find(KeyOf(id));
  if (known == nullptr) known = ended_.Find(KeyOf(id));
  if (known == nullptr && name.empty()) return;
  if (known == nullptr) known = &live_[KeyOf(id)];
  known->name = WithinLimit(name);
}

void Roster::NamePlayer(std::string_view key, std::string_view name) {
  players_[Hash(AsBytes(key))] = WithinLimit(name);
}

std::string Roster::PlayerName(std::string_view key) {
  const std::string* name = players_.Find(Hash(AsBytes(key)));
  return name != nullptr ? *name : "";
}

std::string PlayerOn(const Link& link, std::string_view id) {
  return fmt::format("{} on link {}", id, link.id);
}

}  // namespace wiretape

#include "conformance/report/entity_list.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "conformance/report/page.h"
#include "core/value/json.h"

namespace wiretape {
namespace {

// Of one id. On some servers, every player is entity 1 to their own client.
constexpr size_t kMostTitles = 200;
constexpr size_t kMostTurns = 32;

bool HasSameTitle(const Identity& one, const Identity& other) {
  return std::tie(one.owner_client, one.kind, one.name, one.owner) ==
         std::tie(other.owner_client, other.kind, other.name, other.owner);
}

void AddTitle(std::string title, uint64_t record, EntityList::Entry& entry) {
  const size_t index = std::ranges::find(entry.titles, title) - entry.titles.begin();
  if (index == entry.titles.size() && index < kMostTitles) entry.titles.push_back(std::move(title));
  if (entry.turns.size() < kMostTurns) {
    entry.turns.emplace_back(record, index);
  } else if (entry.turns.size() == kMostTurns) {
    entry.turns.emplace_back(record, std::nullopt);
  }
}

}  // namespace

void EntityList::Add(Directory& directory, const Record& record, const Message& message) {
  const Codec* codec = directory.protocols().CodecOf(*record.link);
  if (codec == nullptr) return;
  for (const Message& unit : message.units()) {
    mentions_ += unit.entities.size();
    for (size_t i = 0; i < unit.entities.size(); ++i) {
      if (unit.entities[i] != codec->traits().no_entity)
        AddRef(*codec, directory.RefIn(*record.link, unit, i), record.number);
    }
  }
}

void EntityList::AddRef(const Codec& codec, const EntityRef& ref, uint64_t record) {
  const Identity* identity = ref.identity;
  const bool has_name =
      identity != nullptr && (!identity->name.empty() || identity->owner_client != 0);
  auto index = indexes_.find(ref.id);
  if (index == indexes_.end()) {
    const size_t room = has_name ? kMostEntities + kMostEntities / 2 : kMostEntities;
    if (entries_.size() >= room && std::ranges::count(asked_for_, ref.id) == 0) {
      has_left_out_ = true;
      return;
    }
    index = indexes_.emplace(ref.id, entries_.size()).first;
    entries_.push_back({.id = ref.id, .id_text = codec.EntityName(ref.id)});
  }
  Entry& entry = entries_[index->second];
  ++entry.mentions;
  if (identity == nullptr || HasSameTitle(*identity, entry.latest)) return;
  entry.latest = *identity;
  if (has_name) entry.has_name = true;
  AddTitle(TitleOf(identity, entry.id_text), record, entry);
}

std::vector<const EntityList::Entry*> EntityList::ByInterest() const {
  std::vector<const Entry*> sorted;
  sorted.reserve(entries_.size());
  for (const Entry& entry : entries_) sorted.push_back(&entry);
  std::ranges::sort(sorted, {}, [](const Entry* entry) {
    return std::tuple(!entry->has_name, entry->titles.empty(), entry);
  });
  return sorted;
}

Value EntityList::Json(std::span<const EntityId> first, size_t most_bytes) const {
  const std::set<EntityId> is_first(first.begin(), first.end());
  const std::vector<const Entry*> sorted = ByInterest();
  Value list = Value::Array();
  size_t bytes = 0;
  for (const bool takes_first : {true, false}) {
    for (const Entry* entry : sorted) {
      if (is_first.contains(entry->id) != takes_first || bytes > most_bytes) continue;
      Value& added = list.Push(Value::Array({entry->id_text, Value::ArrayOf(entry->titles)}));
      if (entry->titles.size() > 1) {
        Value& turns = added.Push(Value::Array());
        for (const auto& [record, index] : entry->turns) turns.Push(Value::Array({record, index}));
      }
      bytes += SizeOnPage(ToJson(added));
    }
  }
  const bool is_whole = !has_left_out_ && list.size() == entries_.size();
  Value json = Value::Object({{"is_whole", is_whole}});
  json.Add("list", std::move(list));
  return json;
}

}  // namespace wiretape

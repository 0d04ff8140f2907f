#include "core/names/explanation.h"

#include <algorithm>
#include <set>

#include "core/codec/entity_id.h"

namespace wiretape {
namespace {

// A message has one span with an entity's mark for each id that it names, in the same order. Only a
// text or a blob that is empty has a span and names no entity.
void FindPaths(const Inspection& inspection, std::vector<EntityField>& entities) {
  auto entity = entities.begin();
  for (const FieldSpan& span : inspection.spans) {
    if (entity == entities.end()) return;
    if (!span.value || !IsEntityMark(span.mark)) continue;
    const bool is_number = span.content_kind == ContentKind::kNumbers;
    if (!is_number && NameInContent(span.content_kind, span.content).empty()) continue;
    entity->path = span.path.ToString();
    ++entity;
  }
}

// A kind that is only a number is no name.
bool HasNames(const Identity* identity) {
  return identity != nullptr &&
         (identity->has_named_kind() || !identity->name.empty() || !identity->owner.empty());
}

// The values of the glosses that have the role, by the name of a property and else by path.
void AddGlosses(const Glosses& glosses, Gloss::Role role, std::string_view key, Value& object) {
  // Each member is searched for, so a message that repeats its list for ever would take too long.
  constexpr size_t kMostMembers = 1024;
  Value members = Value::Object();
  for (const Gloss& gloss : glosses) {
    if (gloss.role != role || members.size() == kMostMembers) continue;
    members.Set(role == Gloss::Role::kProperty ? gloss.name : gloss.path, gloss.value);
  }
  if (members.size() > 0) object.Set(key, std::move(members));
}

}  // namespace

std::vector<std::string> Explanation::Properties() const {
  std::vector<std::string> properties;
  for (const Gloss& gloss : glosses) {
    if (gloss.role == Gloss::Role::kProperty && !gloss.repeats_title)
      properties.push_back(gloss.InWords());
  }
  return properties;
}

Explanation ExplainMessage(Directory& directory, const Record& record, const Message& unit,
                           const Inspection& inspection) {
  const Link& link = *record.link;
  Explanation explanation;
  const Codec* codec = directory.protocols().CodecOf(link);
  if (codec == nullptr || inspection.fields.is_null()) return explanation;
  for (size_t i = 0; i < unit.entities.size(); ++i) {
    const EntityRef ref = directory.RefIn(link, unit, i);
    explanation.entities.push_back({.ref = ref, .id = codec->EntityName(ref.id)});
  }
  FindPaths(inspection, explanation.entities);
  const Identity* subject = nullptr;
  if (unit.subject()) {
    explanation.subject = unit.subject_index;
    subject = explanation.entities[unit.subject_index].ref.identity;
  }
  explanation.glosses =
      directory.Explain(link, {record.context(), unit.name(), inspection.fields, subject});
  return explanation;
}

Explanation ExplainState(Directory& directory, const Link& link, const Value& entity) {
  Explanation explanation{.subject = 0};
  for (const char* member : {"id", "vehicle"}) {
    const std::string& name = entity[member].text();
    if (name.empty() && !explanation.entities.empty()) continue;
    const EntityId id = EntityIdNamed(name);
    explanation.entities.push_back({member, {id, false, directory.Find(link, id)}, name});
  }
  const Identity* subject = explanation.entities.front().ref.identity;
  explanation.glosses = directory.Explain(link, {{link.layout_version()}, "", entity, subject});
  return explanation;
}

Value NamesInMessage(Directory& directory, const Record& record, const Message& message) {
  const Protocol* protocol = directory.ProtocolOf(*record.link);
  if (protocol == nullptr) return {};
  Value names = Value::Object();
  Value entities = Value::Array();
  std::set<EntityId> listed;
  for (const Message& unit : message.units()) {
    for (size_t i = 0; i < unit.entities.size(); ++i) {
      const EntityRef ref = directory.RefIn(*record.link, unit, i);
      if (!HasNames(ref.identity) || listed.contains(ref.id)) continue;
      listed.insert(ref.id);
      Value& entity = entities.Push(Value::Object({{"id", protocol->codec.EntityName(ref.id)}}));
      AddNames(ref.identity, entity);
    }
    const Context context = record.context();
    if (unit.decoded() && !Naming::Of(*protocol).HasPropertiesOrTexts(context, unit)) continue;
    const Inspection inspection = protocol->codec.Inspect(context, unit.bytes);
    const Glosses glosses = ExplainMessage(directory, record, unit, inspection).glosses;
    AddGlosses(glosses, Gloss::Role::kProperty, "metadata", names);
    AddGlosses(glosses, Gloss::Role::kText, "texts", names);
  }
  if (entities.size() > 0) names.Add("entities", std::move(entities));
  if (names.size() == 0) return {};
  return names;
}

void AddNamesToState(Directory& directory, const Link& link, Value& entity) {
  const Explanation explanation = ExplainState(directory, link, entity);
  Value names = Value::Object();
  AddNames(explanation.entities.front().ref.identity, names);
  AddGlosses(explanation.glosses, Gloss::Role::kProperty, "named_metadata", names);
  for (size_t i = 0; i < names.size(); ++i) {
    // A state's own members keep their meaning.
    const std::string& key = names.keys()[i];
    if (entity.Find(key) == nullptr) entity.Add(key, std::move(names.items()[i]));
  }
}

}  // namespace wiretape

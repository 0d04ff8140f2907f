#include "conformance/diff/subjects.h"

#include <algorithm>

#include "conformance/diff/mix.h"

namespace wiretape::diff {
namespace {

constexpr uint64_t kKindOfTopics = 1;

bool BeginsLife(MessageMark mark) {
  return mark == MessageMark::kSpawn || mark == MessageMark::kTransfer ||
         mark == MessageMark::kJoin;
}

const Field* FirstWhere(std::span<const Field> fields, auto holds) {
  const auto found = std::ranges::find_if(fields, holds);
  return found != fields.end() ? &*found : nullptr;
}

Entity& NewEntity(Connection& connection) {
  Entity& entity = *connection.entities.emplace_back(std::make_unique<Entity>());
  for (const uint64_t direction : {0, 1})
    entity.lanes[direction] = {.connection = &connection, .entity = &entity, .key = direction};
  entity.joins = connection.joins;
  return entity;
}

Entity& EntityWith(Connection& connection, IdSpace space, uint64_t id) {
  Entity*& entity = connection.by_id[space][id];
  if (entity != nullptr) return *entity;
  entity = &NewEntity(connection);
  entity->ids[space] = id;
  return *entity;
}

// Other messages may have named it before its spawn, by either of its ids.
Entity& EntityBegunBy(Connection& connection, const StatementFields& fields) {
  std::array<std::optional<uint64_t>, 2> ids;
  Entity* entity = nullptr;
  for (const IdSpace space : {kFirstIds, kSecondIds}) {
    const Field* field = FirstWhere(fields.own, [&](const Field& each) {
      return each.is_subject && SpaceOf(each.sort) == space;
    });
    if (field == nullptr) continue;
    ids[space] = field->bits;
    Entity* known = connection.Find(space, field->bits);
    if (known != nullptr && known->joins != connection.joins) known->has_ended = true;
    if (entity == nullptr && known != nullptr && !known->has_ended) entity = known;
  }
  if (entity == nullptr) entity = &NewEntity(connection);
  for (const IdSpace space : {kFirstIds, kSecondIds}) {
    if (!ids[space]) continue;
    entity->ids[space] = ids[space];
    connection.by_id[space][*ids[space]] = entity;
  }
  if (entity->kind == 0) {
    connection.StopWaiting(*entity);
    entity->kind = Mix(fields.message.name_hash, SumOf(fields, Meaning::kKind).value_or(0));
    connection.StartWaiting(*entity);
  }
  return *entity;
}

// Nothing says when a topic is over. Its label pairs it again if it is forgotten too soon.
Entity* TopicOf(Connection& connection, const StatementFields& fields) {
  const Field* label = FirstWhere(fields.own, [](const Field& field) {
    return field.sort == Field::Sort::kLabel &&
           (field.meaning == Meaning::kTopic || field.meaning == Meaning::kSeparateItems);
  });
  if (label == nullptr) return nullptr;
  Entity& topic = EntityWith(connection, kTopics, label->bits);
  topic.kind = kKindOfTopics;
  topic.has_ended = true;
  return &topic;
}

}  // namespace

const Field* FirstSubject(std::span<const Field> fields) {
  return FirstWhere(fields, &Field::is_subject);
}

Entity* SubjectOf(Connection& connection, const StatementFields& fields) {
  const Field* subject = FirstSubject(fields.own);
  if (subject == nullptr) return TopicOf(connection, fields);
  if (BeginsLife(fields.mark)) return &EntityBegunBy(connection, fields);
  Entity& entity = EntityWith(connection, SpaceOf(subject->sort), subject->bits);
  if (fields.mark == MessageMark::kRemove) entity.has_ended = true;
  return &entity;
}

Entity* EntityNamedBy(Connection& connection, const Field& field) {
  if (field.sort == Field::Sort::kEntityOrNumber) return connection.Find(kFirstIds, field.bits);
  if (field.sort != Field::Sort::kEntity && field.sort != Field::Sort::kSecondId) return nullptr;
  return &EntityWith(connection, SpaceOf(field.sort), field.bits);
}

std::optional<uint64_t> SumOf(const StatementFields& fields, Meaning meaning) {
  std::optional<uint64_t> sum;
  for (const std::span<const Field> some : {fields.shared, fields.own}) {
    for (const Field& field : some) {
      if (field.meaning == meaning) sum = sum.value_or(0) + Mix(field.place, field.bits);
    }
  }
  return sum;
}

}  // namespace wiretape::diff

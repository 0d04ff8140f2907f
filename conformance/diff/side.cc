#include "conformance/diff/side.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "conformance/diff/mix.h"
#include "core/base/hash.h"

namespace wiretape::diff {
namespace {

// How many of a link's first statements are kept to pair it by.
constexpr size_t kMaxOpenings = 4096;

size_t BytesOf(const OwnedRecord& record) { return sizeof record + record.view().payload.size(); }

// Both runs must call the same end the first, whichever dialled or was captured first.
bool IsReversed(const Link& link) {
  const auto& [first, second] = link.ends;
  if (first.role != second.role) return first.role > second.role;
  return !first.role.empty() && first.name > second.name;
}

uint64_t KindOf(const Link& link) {
  const auto [first, second] = std::minmax(link.ends[0].role, link.ends[1].role);
  return Hash(AsBytes(second), Hash(AsBytes(first), Hash(AsBytes(link.protocol))));
}

bool BeginsLife(MessageMark mark) {
  return mark == MessageMark::kSpawn || mark == MessageMark::kTransfer ||
         mark == MessageMark::kJoin;
}

// The sum of the fields of one meaning, which does not depend on their order.
uint64_t SumOf(const StatementFields& fields, Meaning meaning) {
  uint64_t sum = 0;
  for (const std::span<const Field> some : {fields.shared, fields.own}) {
    for (const Field& field : some) {
      if (field.meaning == meaning) sum += Mix(field.place, field.bits);
    }
  }
  return sum;
}

const Field* FirstSubject(std::span<const Field> fields, std::optional<Field::Sort> sort = {}) {
  const auto found = std::ranges::find_if(fields, [&](const Field& field) {
    return field.is_subject && sort.value_or(field.sort) == field.sort;
  });
  return found != fields.end() ? &*found : nullptr;
}

void Append(Lane& lane, Statement& statement) {
  statement.lane = &lane;
  if (lane.last != nullptr) {
    lane.last->next = &statement;
  } else {
    lane.first = &statement;
  }
  lane.last = &statement;
}

}  // namespace

Side::Side(RecordSource& source, Splitter& splitter, LookAhead look_ahead, std::string only_sender)
    : source_(source),
      splitter_(splitter),
      look_ahead_(look_ahead),
      only_sender_(std::move(only_sender)) {}

Status Side::Fill() {
  while (!statements_.empty() && statements_.front().lane == nullptr) {
    const uint32_t variables = statements_.front().variable_count;
    for (uint32_t i = 0; i < variables; ++i) variables_.pop_front();
    first_variable_ += variables;
    held_bytes_ -= variables * sizeof(Variable);
    statements_.pop_front();
    if (!statements_.empty() && statements_.front().record == &records_.front()) continue;
    held_bytes_ -= BytesOf(records_.front());
    records_.pop_front();
  }

  while (!has_read_all_ && HasRoom()) {
    const Result<const Record*> next = source_.Next();
    if (!next) return Forward(next);
    has_read_all_ = *next == nullptr;
    if (!has_read_all_) Add(**next);
  }
  return {};
}

bool Side::HasRoom() const {
  if (statements_.empty()) return true;
  return held_bytes_ < look_ahead_.bytes &&
         next_ordinal_ - statements_.front().ordinal < look_ahead_.statements;
}

void Side::Settle(Statement& statement) {
  Lane& lane = *statement.lane;
  lane.first = statement.next;
  if (lane.first == nullptr) lane.last = nullptr;
  statement.lane = nullptr;
}

bool Side::HasLoss(const Connection* connection, uint64_t first_record,
                   uint64_t last_record) const {
  return losses_of_every_link_.HasBetween(first_record, last_record) ||
         (connection != nullptr && connection->losses.HasBetween(first_record, last_record));
}

void Side::Add(const Record& record) {
  if (!record.is_message()) {
    AddEvent(record);
    return;
  }
  if (!only_sender_.empty() && record.from().role != only_sender_) return;
  has_kept_record_ = false;
  splitter_.Split(record, [&](const StatementFields& fields) { AddStatement(record, fields); });
}

void Side::AddEvent(const Record& record) {
  events_.AddEvent(record);
  const bool hides_messages = IsLoss(record.kind) || record.kind == RecordKind::kMidConnection;
  if (record.link->id == NoLink().id) {
    if (hides_messages) losses_of_every_link_.Add(record.number);
    return;
  }
  if (hides_messages) ConnectionOf(*record.link).losses.Add(record.number);
  if (record.kind == RecordKind::kClose) ConnectionOf(*record.link).is_closed = true;
}

Connection& Side::ConnectionOf(const Link& link) {
  Connection& connection = connections[link.id];
  // Its version may be learned late.
  if (connection.link.get() == &link) return connection;
  if (connection.link == nullptr) {
    connection.is_reversed = IsReversed(link);
    connection.kind = KindOf(link);
    connection.last_use = next_ordinal_;
  }
  connection.link = link.shared_from_this();
  return connection;
}

void Side::AddStatement(const Record& record, const StatementFields& fields) {
  if (!has_kept_record_) {
    held_bytes_ += BytesOf(records_.emplace_back(record));
    has_kept_record_ = true;
    ++messages_;
  }
  Connection& connection = ConnectionOf(*record.link);
  connection.last_use = next_ordinal_;
  if (fields.mark == MessageMark::kJoin) ++connection.joins;
  Statement& statement = statements_.emplace_back(Statement{.fingerprint = fields.message.name_hash,
                                                            .message = &fields.message,
                                                            .record = &records_.back(),
                                                            .ordinal = next_ordinal_,
                                                            .outcome = fields.outcome,
                                                            .place = fields.place});
  subject_ = FirstSubject(fields.own);
  Entity* entity = subject_ != nullptr ? &SubjectOf(connection, fields) : nullptr;

  variable_fields_.clear();
  for (const std::span<const Field> some : {fields.shared, fields.own}) {
    for (const Field& field : some) {
      const bool is_exact = field.sort == Field::Sort::kExact;
      statement.fingerprint +=
          Mix(field.place, is_exact ? field.bits : ~static_cast<uint64_t>(field.sort));
      if (!is_exact && &field != subject_) variable_fields_.push_back(field);
    }
  }
  AddVariables(connection, statement);

  const uint64_t direction = (record.sender == 1) != connection.is_reversed ? 1 : 0;
  if (entity != nullptr) {
    Append(entity->lanes[direction], statement);
    if (!entity->opening) {
      entity->opening = statement.fingerprint;
      entity->ordinal = next_ordinal_;
      connection.StartWaiting(*entity);
    }
  } else {
    const uint64_t key =
        Mix(Mix(fields.message.name_hash, direction), SumOf(fields, Meaning::kPlace));
    Append(connection.lanes.try_emplace(key, Lane{.connection = &connection, .key = key})
               .first->second,
           statement);
  }

  if (connection.is_open() && connection.openings.size() < kMaxOpenings) {
    if (connection.openings.empty()) {
      connection.ordinal = next_ordinal_;
      waiting[{connection.kind, connection.ordinal}] = &connection;
    }
    connection.openings.push_back(Mix(statement.fingerprint, direction));
  }
  ++next_ordinal_;
}

// In order of place, so that those of two statements with one fingerprint correspond.
void Side::AddVariables(Connection& connection, Statement& statement) {
  statement.first_variable = first_variable_ + variables_.size();
  statement.variable_count = variable_fields_.size();
  held_bytes_ += variable_fields_.size() * sizeof(Variable);
  std::ranges::sort(variable_fields_, {}, &Field::place);
  for (const Field& field : variable_fields_) {
    Entity* entity = nullptr;
    if (field.sort == Field::Sort::kEntity || field.sort == Field::Sort::kSecondId) {
      entity = &EntityWith(connection, field);
    } else if (field.sort == Field::Sort::kEntityOrNumber) {
      const auto found = connection.by_id.find(field.bits);
      if (found != connection.by_id.end()) entity = found->second;
    }
    if (entity != nullptr) entity->last_use = next_ordinal_;
    variables_.push_back({field.place, field.bits, entity, field.sort});
  }
}

Entity& Side::SubjectOf(Connection& connection, const StatementFields& fields) {
  if (!BeginsLife(fields.mark)) {
    Entity& entity = EntityWith(connection, *subject_);
    entity.last_use = next_ordinal_;
    if (fields.mark == MessageMark::kRemove) entity.has_ended = true;
    return entity;
  }

  // Other messages may have named it before its spawn, by either of its ids.
  const Field* id = FirstSubject(fields.own, Field::Sort::kEntity);
  const Field* second_id = FirstSubject(fields.own, Field::Sort::kSecondId);
  const auto live = [&](const Field* field, auto& entities) -> Entity* {
    const auto found = field != nullptr ? entities.find(field->bits) : entities.end();
    if (found == entities.end()) return nullptr;
    Entity* known = found->second;
    if (known->joins != connection.joins) known->has_ended = true;
    return known->has_ended ? nullptr : known;
  };
  Entity* entity = live(id, connection.by_id);
  if (entity == nullptr) entity = live(second_id, connection.by_second_id);
  if (entity == nullptr) entity = &NewEntity(connection);
  if (id != nullptr) {
    entity->id = id->bits;
    connection.by_id[id->bits] = entity;
  }
  if (second_id != nullptr) {
    entity->second_id = second_id->bits;
    connection.by_second_id[second_id->bits] = entity;
  }
  entity->last_use = next_ordinal_;
  if (entity->kind == 0) {
    connection.StopWaiting(*entity);
    entity->kind = Mix(fields.message.name_hash, SumOf(fields, Meaning::kKind));
    connection.StartWaiting(*entity);
  }
  return *entity;
}

Entity& Side::EntityWith(Connection& connection, const Field& id) {
  const bool is_second = id.sort == Field::Sort::kSecondId;
  Entity*& entity = (is_second ? connection.by_second_id : connection.by_id)[id.bits];
  if (entity != nullptr) return *entity;
  entity = &NewEntity(connection);
  (is_second ? entity->second_id : entity->id) = id.bits;
  return *entity;
}

Entity& Side::NewEntity(Connection& connection) const {
  Entity& entity = *connection.entities.emplace_back(std::make_unique<Entity>());
  for (const uint64_t direction : {0, 1})
    entity.lanes[direction] = {.connection = &connection, .entity = &entity, .key = direction};
  entity.joins = connection.joins;
  entity.last_use = next_ordinal_;
  return entity;
}

}  // namespace wiretape::diff

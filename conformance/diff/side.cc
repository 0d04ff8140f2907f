#include "conformance/diff/side.h"

#include <algorithm>
#include <utility>

#include "conformance/diff/mix.h"
#include "conformance/diff/subjects.h"
#include "core/base/hash.h"

namespace wiretape::diff {
namespace {

// How many of a link's first statements are kept to pair it by.
constexpr size_t kMaxOpenings = 4096;

constexpr size_t kBatchRecords = 2048;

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

// Entities are too many for the processor's caches. Asking for all of a message's at once lets it
// wait for them side by side. Unless it is inlined, g++ drops a function that only prefetches.
[[gnu::always_inline]] inline void PrefetchSubjects(const Connection& connection,
                                                    std::span<const StatementFields> statements) {
  for (const StatementFields& fields : statements) {
    const Field* subject = FirstSubject(fields.own);
    if (subject == nullptr) continue;
    const Entity* entity = connection.Find(SpaceOf(subject->sort), subject->bits);
    if (entity == nullptr) continue;
    for (const Lane& lane : entity->lanes) __builtin_prefetch(static_cast<const void*>(&lane.last));
    __builtin_prefetch(&entity->last_use);
  }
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

Side::Side(RecordSource& source, Splitter& splitter, LookAhead look_ahead, std::string only_sender,
           Workers& workers)
    : source_(source),
      splitter_(splitter),
      look_ahead_(look_ahead),
      only_sender_(std::move(only_sender)),
      batch_(splitter, workers) {}

// What was read 200,000 statements ago has left the processor's caches. Each step here needs what
// the one before it has fetched.
[[gnu::always_inline]] inline void Side::PrefetchAhead() const {
  constexpr size_t kStep = 8;
  if (statements_.size() <= 3 * kStep) return;
  const Statement& furthest = statements_[3 * kStep];
  __builtin_prefetch(&furthest);
  __builtin_prefetch(&furthest.place);
  const Lane* lane = statements_[2 * kStep].lane;
  if (lane != nullptr) {
    __builtin_prefetch(static_cast<const void*>(&lane->first));
    __builtin_prefetch(&lane->disagreements);
  }
  const Statement& nearest = statements_[kStep];
  __builtin_prefetch(nearest.record);
  if (nearest.lane != nullptr) __builtin_prefetch(nearest.lane->entity);
}

void Side::DropSettled() {
  while (!statements_.empty() && statements_.front().lane == nullptr) {
    const uint32_t variables = statements_.front().variable_count;
    variables_.Pop(variables);
    first_variable_ += variables;
    PrefetchAhead();
    held_bytes_ -= variables * sizeof(Variable);
    statements_.Pop();
    if (!statements_.empty() && statements_.front().record == &records_.front()) continue;
    held_bytes_ -= BytesOf(records_.front());
    records_.pop_front();
  }
}

bool Side::HasRoom(size_t percent) const {
  if (has_read_all_ || statements_.empty()) return !has_read_all_;
  return held_bytes_ * 100 < look_ahead_.bytes * percent &&
         (next_ordinal_ - statements_.front().ordinal) * 100 < look_ahead_.statements * percent;
}

Status Side::ReadBatch() {
  return batch_.Read(source_, std::clamp<size_t>(look_ahead_.statements / 100, 1, kBatchRecords));
}

void Side::AddBatch() {
  batch_.ForEachRecord([&](OwnedRecord& owned, std::span<const StatementFields> statements) {
    const Record record = owned.view();
    last_time_ns_ = std::max(last_time_ns_, record.time_ns);
    if (record.is_message()) {
      AddMessage(owned, statements);
    } else {
      AddEvent(record);
    }
  });
  has_read_all_ = batch_.is_last();
}

void Side::AddMessage(OwnedRecord& owned, std::span<const StatementFields> statements) {
  const Record record = owned.view();
  if (statements.size() > 1) PrefetchSubjects(ConnectionOf(*record.link), statements);
  const bool is_wanted = only_sender_.empty() || record.from().role == only_sender_;
  // The other end's spawns still say which entity is which.
  const auto counts = [is_wanted](const StatementFields& fields) {
    return is_wanted || (fields.mark != MessageMark::kNone && FirstSubject(fields.own) != nullptr);
  };
  if (std::ranges::none_of(statements, counts)) return;
  held_bytes_ += BytesOf(records_.emplace_back(std::move(owned)));
  for (const StatementFields& fields : statements) {
    if (counts(fields)) AddStatement(record, fields).is_context = !is_wanted;
  }
  if (is_wanted) ++messages_;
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

bool Side::MayHaveLostALink() {
  while (!links_with_losses_.empty()) {
    const auto found = connections.find(*links_with_losses_.begin());
    if (found != connections.end() && found->second.is_open()) return true;
    links_with_losses_.erase(links_with_losses_.begin());
  }
  return HasLoss(nullptr, 0, UINT64_MAX);
}

void Side::AddEvent(const Record& record) {
  events_.AddEvent(record);
  const bool hides_messages = IsLoss(record.kind) || record.kind == RecordKind::kMidConnection;
  if (record.link->id == NoLink().id) {
    if (hides_messages) losses_of_every_link_.Add(record.number);
    return;
  }
  if (hides_messages) {
    Connection& connection = ConnectionOf(*record.link);
    connection.losses.Add(record.number);
    if (connection.is_open()) links_with_losses_.insert(record.link->id);
  }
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

Statement& Side::AddStatement(const Record& record, const StatementFields& fields) {
  Connection& connection = ConnectionOf(*record.link);
  connection.last_use = next_ordinal_;
  last_statement_ns_ = last_time_ns_;
  if (fields.mark == MessageMark::kJoin && record.from().role != kClientRole) ++connection.joins;
  Statement& statement = statements_.Push({});
  statement.message = &fields.message;
  statement.record = &records_.back();
  statement.ordinal = next_ordinal_;
  statement.outcome = fields.outcome;
  statement.place = fields.place;
  Entity* entity = SubjectOf(connection, fields);
  AddFields(connection, fields, statement);

  const uint64_t direction = (record.sender == 1) != connection.is_reversed ? 1 : 0;
  if (entity != nullptr) {
    entity->last_use = next_ordinal_;
    Append(entity->lanes[direction], statement);
    if (!entity->opening) {
      entity->opening = statement.fingerprint;
      entity->ordinal = next_ordinal_;
      connection.StartWaiting(*entity);
    }
  } else {
    const uint64_t key =
        Mix(SumOf(fields, Meaning::kPlace).value_or(fields.message.name_hash), direction);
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
  return statement;
}

void Side::AddFields(Connection& connection, const StatementFields& fields, Statement& statement) {
  const Field* subject = FirstSubject(fields.own);
  statement.fingerprint = fields.message.name_hash;
  variable_fields_.clear();
  for (const std::span<const Field> some : {fields.shared, fields.own}) {
    for (const Field& field : some) {
      const bool is_exact = field.sort == Field::Sort::kExact;
      statement.fingerprint +=
          Mix(field.place, is_exact ? field.bits : ~static_cast<uint64_t>(field.sort));
      if (!is_exact && &field != subject) variable_fields_.push_back(field);
    }
  }

  // In order of place, so that those of two statements with one fingerprint correspond.
  std::ranges::sort(variable_fields_, {}, &Field::place);
  statement.first_variable = first_variable_ + variables_.size();
  statement.variable_count = variable_fields_.size();
  held_bytes_ += variable_fields_.size() * sizeof(Variable);
  for (const Field& field : variable_fields_) {
    Entity* entity = EntityNamedBy(connection, field);
    if (entity != nullptr) entity->last_use = next_ordinal_;
    variables_.Push({field.place, field.bits, entity, field.sort});
  }
}

}  // namespace wiretape::diff

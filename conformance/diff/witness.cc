#include "conformance/diff/witness.h"

#include <algorithm>
#include <string>

#include "core/base/text.h"
#include "core/value/json.h"

namespace wiretape::diff {
namespace {

const std::string& NameOf(const Statement& statement) { return statement.message->path[0].name; }

std::string IdOf(const Entity* entity, const Statement& statement) {
  if (entity == nullptr || entity->ids[kTopics]) return "";
  const EntityId id = entity->ids[kFirstIds].value_or(entity->ids[kSecondIds].value_or(0));
  return statement.message->codec->EntityName(id);
}

// The link's ends, with first the one that sends in that direction.
std::string EndsOf(const Connection& connection, bool is_from_second_end) {
  const std::string from = connection.link->ends[is_from_second_end ? 1 : 0].Label();
  const std::string to = connection.link->ends[is_from_second_end ? 0 : 1].Label();
  return from == to ? from : from + " > " + to;
}

Sighting SightingOf(const Statement& statement, std::optional<Value> value) {
  return {.record = statement.record_number(),
          .link = EndsOf(*statement.lane->connection, statement.record->view().sender == 1),
          .entity = IdOf(statement.lane->entity, statement),
          .value = std::move(value)};
}

// The path with the indexes of its lists left out, but not their keys, which mean something.
std::string WithoutIndexes(const std::string& path, const FieldNode& message) {
  std::string general;
  const FieldNode* node = &message;
  size_t at = 0;
  while (at < path.size()) {
    const size_t open = std::min(path.find_first_of(".[", at), path.size());
    const std::string_view name = std::string_view(path).substr(at, open - at);
    general += name;
    if (node != nullptr && !name.empty()) {
      const auto child = std::ranges::find(node->children, name, &FieldNode::Child::name);
      node = child != node->children.end() ? child->node : nullptr;
    }
    if (open == path.size()) break;
    const size_t end = path[open] == '.' ? open : std::min(path.find(']', open), path.size() - 1);
    const bool is_key = node != nullptr && node->meaning == Meaning::kKeyedList && !name.empty();
    general += path[open] == '.' || is_key ? path.substr(open, end - open + 1) : "[]";
    at = end + 1;
  }
  return general;
}

std::string KindInWords(const FieldList& list) {
  std::vector<std::string> words;
  for (size_t i = 0; i < list.size(); ++i) {
    if (list.fields[i].meaning == Meaning::kKind)
      words.push_back(fmt::format("{} {}", list.shown[i].path, Brief(list.shown[i].value)));
  }
  return Join(words);
}

// Notes that the statement's entity differs from its partner, and returns whether that is news.
bool MarkDiverged(const Statement& statement) {
  Entity* entity = statement.lane->entity;
  if (entity == nullptr || entity->ids[kTopics] || entity->has_diverged) return false;
  entity->has_diverged = true;
  if (entity->partner != nullptr) entity->partner->has_diverged = true;
  return true;
}

}  // namespace

void Witness::NoteCounterparts(Both<Statement*> statements) {
  last_paired_ = {statements[0]->record_number(), statements[1]->record_number()};
}

uint64_t Witness::PositionOf(int side, const Statement& statement) const {
  return side == 0 ? statement.record_number() : last_paired_[0].value_or(0);
}

// A loss can explain only what comes after it, and only until the lane agrees again.
bool Witness::FollowsLoss(int side, const Lane& lane) const {
  const uint64_t until = lane.first != nullptr ? lane.first->record_number() : UINT64_MAX;
  return sides_[side]->HasLoss(lane.connection, lane.after_agreement, until);
}

Example Witness::ExampleOfLone(int side, const Statement& statement,
                               std::optional<uint64_t> last_agreed) {
  Example example;
  example.sides[side] = SightingOf(statement, FirstFields(sides_[side]->Show(statement)));
  Sighting& lacking = example.sides[1 - side];
  lacking = {.is_present = false, .record = last_agreed};
  const Connection& own = *statement.lane->connection;
  if (own.partner == nullptr) return example;

  const bool is_from_second_end = statement.record->view().sender == 1;
  const bool is_turned = own.is_reversed != own.partner->is_reversed;
  lacking.link = EndsOf(*own.partner, is_from_second_end != is_turned);
  if (const Entity* entity = statement.lane->entity)
    lacking.entity = IdOf(entity->partner, statement);
  return example;
}

void Witness::NoteLoneLink(int side, const Statement& statement) {
  const Link& link = *statement.lane->connection->link;
  const auto [first, second] = std::minmax(link.ends[0].role, link.ends[1].role);
  differences_.Add({.change = side == 0 ? Change::kMissingLink : Change::kExtraLink,
                    .message = link.protocol,
                    .detail = first == second ? first : first + " and " + second,
                    .is_doubtful = sides_[1 - side]->MayHaveLostALink()},
                   PositionOf(side, statement),
                   [&] { return ExampleOfLone(side, statement, last_paired_[1 - side]); });
}

void Witness::NoteLoneEntity(int side, const Statement& statement) {
  if (statement.lane->entity->ids[kTopics]) {
    NoteLoneMessage(side, statement, {.connection = statement.lane->connection->partner});
    return;
  }
  // An entity whose spawn or removal was lost may find no partner, and nor does its counterpart.
  const Connection& connection = *statement.lane->connection;
  const bool has_lost_spawn = sides_[side]->HasLoss(&connection, 0, statement.record_number());
  const bool may_be_lost = sides_[1 - side]->HasLoss(connection.partner, 0, UINT64_MAX);
  differences_.Add(
      {.change = side == 0 ? Change::kMissingEntity : Change::kExtraEntity,
       .message = NameOf(statement),
       .detail = KindInWords(sides_[side]->Show(statement)),
       .is_doubtful = has_lost_spawn || may_be_lost},
      PositionOf(side, statement),
      [&] { return ExampleOfLone(side, statement, last_paired_[1 - side]); },
      MarkDiverged(statement));
}

void Witness::NoteLoneMessage(int side, const Statement& statement, const Lane& other) {
  if (statement.is_context) return;
  const std::optional<uint64_t> last_agreed =
      other.after_agreement > 0 ? other.after_agreement - 1 : last_paired_[1 - side];
  const bool is_unknown = statement.is_opaque() && NameOf(statement) == kNameOfUnknown;
  differences_.Add(
      {.change = side == 0 ? Change::kMissingMessage : Change::kExtraMessage,
       .message = NameOf(statement),
       .is_doubtful = is_unknown || FollowsLoss(1 - side, other)},
      PositionOf(side, statement), [&] { return ExampleOfLone(side, statement, last_agreed); },
      MarkDiverged(statement));
}

void Witness::NoteChange(Both<Statement*> statements, const FieldChange& change) {
  const auto [first, second] = statements;
  if (first->is_context) return;
  const bool is_doubtful = (first->is_opaque() && second->is_opaque()) ||
                           FollowsLoss(0, *first->lane) || FollowsLoss(1, *second->lane);
  sides_[0]->AwaitSplitter();  // It adds to the nodes that WithoutIndexes reads.
  differences_.Add(
      {.change = Change::kField,
       .message = NameOf(*first),
       .detail = WithoutIndexes(change.path, *first->message),
       .is_doubtful = is_doubtful},
      first->record_number(),
      [&] {
        return Example{change.path,
                       {SightingOf(*statements[0], change.values[0]),
                        SightingOf(*statements[1], change.values[1])},
                       change.is_reference};
      },
      MarkDiverged(*first));
}

Example Witness::ExampleOfFact(int side, const Statement& statement, std::string field, int64_t own,
                               int64_t other) {
  Example example = ExampleOfLone(side, statement, std::nullopt);
  example.field = std::move(field);
  example.sides[side].value = own;
  example.sides[1 - side].value = other;
  example.sides[1 - side].is_present = true;
  return example;
}

void Witness::NoteVersions(int side, const Statement& statement) {
  const Connection& connection = *statement.lane->connection;
  differences_.Add({.change = Change::kField, .message = "link", .detail = "version"},
                   PositionOf(side, statement), [&] {
                     return ExampleOfFact(side, statement, "version", connection.link->version,
                                          connection.partner->link->version);
                   });
}

void Witness::NoteJoins(int side, const Statement& statement) {
  const Entity& entity = *statement.lane->entity;
  const Connection& connection = *statement.lane->connection;
  const bool may_have_lost_one = sides_[side]->HasLoss(&connection, 0, statement.record_number()) ||
                                 sides_[1 - side]->HasLoss(connection.partner, 0, UINT64_MAX);
  differences_.Add(
      {.change = Change::kField,
       .message = NameOf(statement),
       .detail = "joins_before",
       .is_doubtful = may_have_lost_one},
      PositionOf(side, statement),
      [&] {
        Example example =
            ExampleOfFact(side, statement, "joins_before", entity.joins, entity.partner->joins);
        if (const Statement* theirs = entity.partner->lanes[statement.lane->key].first)
          example.sides[1 - side].record = theirs->record_number();
        return example;
      },
      MarkDiverged(statement));
}

}  // namespace wiretape::diff

#include "core/loaded/facts.h"

#include <algorithm>
#include <map>

#include "core/schema/summary.h"
#include "core/schema/user_marks.h"

namespace wiretape::loaded {
namespace {

using schema::Node;

void AddNode(const Node& node, Facts& facts) {
  facts.says |= node.says;
  facts.has_subject |= node.mark == Mark::kEntity;
  facts.holds_secrets |= node.mark == Mark::kSecret;
  const Node& leaf = node.Unmarked();
  const bool is_integer = leaf.kind == Node::Kind::kInteger;
  if (IsEntityMark(node.mark)) {
    facts.has_named_entities |= !is_integer;
    facts.has_signed_entities |= is_integer && leaf.format.is_signed;
  }
  if ((node.says & (schema::kSaysNode | schema::kSaysOwner)) != 0)
    facts.has_named_nodes |= !is_integer;
}

bool ReadsToTheEnd(const Node& root) {
  bool reads_to_the_end = false;
  schema::ForEachNode(root, [&](const Node& node) {
    const bool has_length = node.kind == Node::Kind::kText || node.kind == Node::Kind::kBytes ||
                            node.kind == Node::Kind::kList;
    reads_to_the_end |= has_length && node.length.bound == schema::Bound::kRest;
    reads_to_the_end |= node.kind == Node::Kind::kOrEnd || node.section_count > 0;
    return node.kind != Node::Kind::kSized;
  });
  return reads_to_the_end;
}

// Finds an epoch that ForEachMention could not tie to its entities.
class EpochChecker {
 public:
  std::string_view ProblemIn(const Node& root) {
    const Group message = GroupOf(root);
    // A header's epoch need not be of use in every message.
    if (!message.has_subject && GroupOf(*root.Unmarked().members.back().node).epochs > 0)
      problem_ = kUnbound;
    return problem_;
  }

 private:
  static constexpr std::string_view kUnbound =
      "an @epoch with no @entity in the same item of a list, or in the same message";

  struct Group {
    int epochs = 0;  // Outside its lists.
    bool has_subject = false;
  };

  Group GroupOf(const Node& node) {
    // A type's use of itself finds an empty group here.
    const auto [entry, is_new] = groups_.try_emplace(&node);
    if (!is_new) return entry->second;
    Group group{(node.says & schema::kSaysEpoch) != 0 ? 1 : 0, node.mark == Mark::kEntity};
    const auto add = [&](const Node& part, bool is_alternative) {
      const Group inner = GroupOf(part);
      group.epochs = is_alternative ? std::max(group.epochs, inner.epochs)
                                    : std::min(group.epochs + inner.epochs, 2);
      group.has_subject = group.has_subject || inner.has_subject;
    };
    if (node.inner != nullptr && node.kind != Node::Kind::kRecursion) add(*node.inner, false);
    for (const schema::Member& member : node.members) add(*member.node, false);
    if (node.kind == Node::Kind::kMatch) {
      for (const schema::Case& one : node.match.cases) add(*one.node, true);
      add(*node.match.otherwise, true);
    }
    if (group.epochs > 1)
      problem_ = "two fields with @epoch; give each entity a list of its own, as in [Unit; 1]";
    if (node.kind == Node::Kind::kList) {
      if (group.epochs > 0 && !group.has_subject) problem_ = kUnbound;
      group.epochs = 0;
    }
    return entry->second = group;
  }

  std::map<const Node*, Group> groups_;
  std::string_view problem_;
};

bool HasKindHint(const Node& node) {
  return node.is_wrapper() && (node.hint == Hint::kKind || HasKindHint(*node.inner));
}

// Looks at a record's own fields, and at those that are spread into it.
void AddFields(const Node& record, MessageFacts& facts) {
  for (const schema::Member& member : record.Unmarked().members) {
    if (member.name == schema::kSpread) {
      AddFields(*member.node, facts);
      continue;
    }
    if (HasKindHint(*member.node)) facts.kind_fields.push_back(member.name);
    // A second such list already rules out what the first would be used for.
    if (member.node->Unmarked().kind != Node::Kind::kList || facts.entity_lists.size() > 1)
      continue;
    Facts inside;
    schema::ForEachNode(*member.node, [&](const Node& node) {
      AddNode(node, inside);
      ++facts.node_count;
      return !inside.has_subject;
    });
    if (inside.has_subject) facts.entity_lists.push_back(member.name);
  }
}

}  // namespace

void Facts::Add(const Facts& other) {
  says |= other.says;
  has_subject |= other.has_subject;
  has_named_entities |= other.has_named_entities;
  has_signed_entities |= other.has_signed_entities;
  has_named_nodes |= other.has_named_nodes;
  holds_secrets |= other.holds_secrets;
  has_spawn |= other.has_spawn;
  has_remove |= other.has_remove;
  has_transfer |= other.has_transfer;
}

MessageFacts FindFacts(const schema::Program::Message& message) {
  MessageFacts facts;
  facts.root = message.root;
  facts.senders = message.definition->senders;
  for (const schema::Word mark : message.definition->marks) {
    facts.mark = schema::MessageMarkNamed(mark).value_or(facts.mark);
    facts.is_keep_alive |= mark == schema::kKeepAliveMark;
  }
  facts.has_spawn = facts.mark == MessageMark::kSpawn;
  facts.has_remove = facts.mark == MessageMark::kRemove;
  facts.has_transfer = facts.mark == MessageMark::kTransfer;
  schema::ForEachNode(*message.root, [&](const Node& node) {
    AddNode(node, facts);
    facts.node_count += 1 + node.members.size() + node.match.cases.size();
    if (node.names != nullptr) facts.node_count += node.names->entries.size();
    return true;
  });
  facts.reads_to_the_end = ReadsToTheEnd(*message.root);
  if (facts.Says(schema::kSaysEpoch)) facts.epoch_problem = EpochChecker().ProblemIn(*message.root);
  if (facts.has_subject) AddFields(*message.root, facts);
  return facts;
}

}  // namespace wiretape::loaded

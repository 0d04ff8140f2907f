#include "core/schema/references.h"

#include <algorithm>
#include <span>

#include "core/base/near_miss.h"
#include "core/base/text.h"
#include "core/schema/type_names.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

constexpr int64_t kFlagsInASlot = 64;

// Looks among a record's or bits' own fields, and those that are spread into it.
Member* FindMember(Node& record, Word name, std::vector<uint32_t>& steps) {
  if (record.kind != Kind::kRecord && record.kind != Kind::kBits) return nullptr;
  for (uint32_t index = 0; index < record.members.size(); ++index) {
    Member& member = record.members[index];
    steps.push_back(index);
    if (member.name == name) return &member;
    if (member.name == kSpread) {
      if (Member* inner = FindMember(member.node->Unmarked(), name, steps)) return inner;
    }
    steps.pop_back();
  }
  return nullptr;
}

bool IsComparable(const Node& node) {
  return node.kind == Kind::kInteger || node.kind == Kind::kBoolean || node.kind == Kind::kText ||
         node.kind == Kind::kVarint128 || (node.says & kSaysId) != 0;
}

// The names of its fields, and of those that are spread into it.
void AddFieldNames(const Node& record, std::vector<Word>& names) {
  for (const Member& member : record.members) {
    if (member.name == kSpread) {
      AddFieldNames(member.node->Unmarked(), names);
    } else {
      names.push_back(member.name);
    }
  }
}

}  // namespace

std::optional<Subject> References::FindField(Word name) const {
  for (size_t record = records_.size(); record-- > named_type_.first_record;) {
    Subject subject{.record = record};
    subject.member = FindMember(*records_[record], name, subject.reference.steps);
    if (subject.member != nullptr) return subject;
  }
  return name == named_type_.parameter ? named_type_.argument : std::nullopt;
}

std::optional<Subject> References::Find(const Path& path) {
  const std::optional<Subject> field = FindField(path.front());
  if (field) return Follow(*field, path);
  if (mistake_.found()) return std::nullopt;
  std::vector<Word> names;
  for (const Node* record : std::span(records_).subspan(named_type_.first_record))
    AddFieldNames(*record, names);
  std::string suggestion = DidYouMean(path.front(), names);
  if (suggestion.empty() && path.size() == 1 && path.front().size() > 2)
    suggestion = NearType(path.front(), {});
  if (suggestion.empty() && named_type_.first_record > 0)
    suggestion = "; a named type sees its user's field only as a parameter, as in: type T(count)";
  mistake_.Report(path.front(), "no earlier field is called {}{}", Quoted(path.front()),
                  suggestion);
  return std::nullopt;
}

std::optional<Subject> References::FindInItem(const Path& path, Node& item) {
  Subject subject{.reference = {.steps = {0}}};
  subject.member = FindMember(item.Unmarked(), path.front(), subject.reference.steps);
  if (subject.member != nullptr) return Follow(subject, path);
  mistake_.Report(path.front(), "the list's items have no field called {}", Quoted(path.front()));
  return std::nullopt;
}

std::optional<Subject> References::Follow(Subject subject, const Path& path) {
  Reference& reference = subject.reference;
  for (size_t i = 1; i < path.size(); ++i) {
    Node& outer = subject.member->node->Unmarked();
    const bool names_a_flag = outer.is_flags && reference.flag < 0;
    const std::optional<int64_t> flag =
        names_a_flag ? outer.names->NumberOf(path[i]) : std::nullopt;
    if (flag && *flag < kFlagsInASlot) {
      reference.flag = static_cast<int8_t>(*flag);
    } else if (flag) {
      mistake_.Report(path[i], "{} is not among the first 64 flags, so it cannot be tested",
                      path[i]);
    } else if (Member* inner = FindMember(outer, path[i], reference.steps)) {
      subject.member = inner;
    } else if (!mistake_.found()) {
      mistake_.Report(path[i], "{} has no field or flag called {}{}", path[i - 1], Quoted(path[i]),
                      NearName(path[i], outer));
    }
  }
  for (const Node* node = subject.member->node; node->inner != nullptr; node = node->inner) {
    if (node->mark == Mark::kSecret || node->mark == Mark::kPersonal) {
      mistake_.Report(path.back(), "{} gets blanked, so no other field can depend on it",
                      Quoted(path.back()));
    }
    if (!node->is_wrapper() && !node->is_optional()) break;
  }
  subject.value = &subject.member->node->Unmarked();
  reference.is_optional = subject.value->is_optional();
  if (reference.is_optional) subject.value = &subject.value->inner->Unmarked();
  if (!IsComparable(*subject.value))
    mistake_.Report(path.back(), "{} is neither an integer, a bool nor a text",
                    Quoted(path.back()));
  return mistake_.found() ? std::nullopt : std::optional(subject);
}

Reference References::From(const Subject& subject) const {
  Reference reference = subject.reference;
  reference.records_up = static_cast<uint8_t>(records_.size() - 1 - subject.record);
  return reference;
}

std::optional<int64_t> References::NumberOf(const Literal& literal, const Subject& subject) {
  if (literal.kind == Literal::Kind::kNumber) return literal.first;
  if (subject.is_enum()) return subject.value->names->NumberOf(literal.word);
  if (literal.word == "true") return 1;
  if (literal.word == "false") return 0;
  return std::nullopt;
}

void References::CheckComparable(const Literal& literal, const Subject& subject) {
  if (subject.is_text() && literal.kind != Literal::Kind::kText) {
    mistake_.Report(literal.word, "{} is a text, so it can only be compared with one in quotes",
                    subject.member->name);
  }
}

std::optional<Test> References::CompileTest(const Comparison& comparison) {
  const std::optional<Subject> subject = Find(comparison.subject);
  if (!subject) return std::nullopt;
  const Literal& operand = comparison.operand;
  CheckComparable(operand, *subject);
  Test test{From(*subject), comparison.relation};
  if (subject->is_text()) {
    if (test.relation > Relation::kUnequal)
      mistake_.Report(operand.word, "a text can only be compared with == or !=");
    test.text = operand.word;
    AddKnownValue(*subject, operand.word);
    return test;
  }
  const std::optional<int64_t> number = NumberOf(operand, *subject);
  if (!number || operand.first != operand.last) {
    mistake_.Report(operand.word, "{} is not one value of {}{}", Quoted(operand.word),
                    subject->member->name, NearName(operand.word, *subject->value));
    return std::nullopt;
  }
  test.number = *number;
  AddKnownValue(*subject, test.number);
  if (test.number < INT64_MAX) AddKnownValue(*subject, test.number + 1);
  return test;
}

std::string NearName(Word word, const Node& node) {
  std::vector<Word> names;
  AddFieldNames(node, names);
  if (node.names != nullptr) {
    for (const Names::Entry& entry : node.names->entries) names.push_back(entry.name);
  }
  return DidYouMean(word, names);
}

void AddKnownValue(const Subject& subject, Value value) {
  std::vector<Value>& known = subject.member->known_values;
  if (subject.value->names != nullptr || std::ranges::count(known, value) > 0) return;
  known.push_back(std::move(value));
}

}  // namespace wiretape::schema

// Resolves the names by which a condition, a match or a length refers to an earlier field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/schema/mistake.h"
#include "core/schema/node.h"
#include "core/value/value.h"

namespace wiretape::schema {

// An earlier field, found.
struct Subject {
  size_t record = 0;    // Its record's place among the open ones.
  Reference reference;  // Without `records_up`, which depends on where it is used.
  Member* member = nullptr;
  const Node* value = nullptr;  // Its type, without any marks or optional around it.

  bool is_text() const { return value->kind == Node::Kind::kText; }
  bool is_enum() const { return value->names != nullptr && !value->is_flags; }
};

// Follows the compiler in and out of records and named types. A name means the nearest earlier
// field of that name, and never one outside the named type that it stands in.
class References {
 public:
  explicit References(FirstMistake& mistake) : mistake_(mistake) {}

  // Runs `compile`, which adds members to the record. Each can be named from then on.
  void InRecord(Node& record, auto compile) {
    records_.push_back(&record);
    compile();
    records_.pop_back();
  }

  // Runs `compile`, which sees only the fields that it adds, and `argument` as `parameter`.
  void InNamedType(Word parameter, const std::optional<Subject>& argument, auto compile) {
    const NamedType outer = std::exchange(named_type_, {records_.size(), parameter, argument});
    compile();
    named_type_ = outer;
  }

  // Each of these reports a mistake if it returns nothing. The field is a number or a text.
  std::optional<Subject> Find(const Path& path);
  std::optional<Subject> FindInItem(const Path& path, Node& item);
  std::optional<Test> CompileTest(const Comparison& comparison);

  // The reference from the record that is being compiled.
  Reference From(const Subject& subject) const;

  // The number that a literal stands for beside this subject. Nothing for a name that it lacks.
  static std::optional<int64_t> NumberOf(const Literal& literal, const Subject& subject);

  // Reports a mistake unless both are text, or neither is.
  void CheckComparable(const Literal& literal, const Subject& subject);

 private:
  struct NamedType {
    size_t first_record = 0;
    Word parameter;
    std::optional<Subject> argument;
  };

  std::optional<Subject> FindField(Word name) const;
  std::optional<Subject> Follow(Subject subject, const Path& path);

  FirstMistake& mistake_;
  std::vector<Node*> records_;
  NamedType named_type_;
};

// As DidYouMean, among the node's fields, flags or values.
std::string NearName(Word word, const Node& node);

// Notes a value of the field that makes a difference to what follows it.
void AddKnownValue(const Subject& subject, Value value);

}  // namespace wiretape::schema

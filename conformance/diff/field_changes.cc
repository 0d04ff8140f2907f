#include "conformance/diff/field_changes.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace wiretape::diff {
namespace {

// Of one statement. More would only repeat that two long lists are out of step.
constexpr size_t kMaxChanges = 16;
constexpr size_t kMostFieldsShown = 12;

// A statement's fields by path, each with its variable if it has one.
class ShownStatement {
 public:
  struct Entry {
    const Field* field;
    const Value* value;
    const Variable* variable;
  };

  ShownStatement(Side& side, const Statement& statement) : list_(side.Show(statement)) {
    std::map<uint64_t, const Variable*> variables;
    for (size_t i = 0; i < statement.variable_count; ++i) {
      const Variable& variable = side.VariableOf(statement, i);
      variables[variable.place] = &variable;
    }
    for (size_t i = 0; i < list_.size(); ++i) {
      const Field& field = list_.fields[i];
      by_path_[list_.shown[i].path] = {&field, &list_.shown[i].value, variables[field.place]};
    }
  }

  const std::vector<ShownField>& in_order() const { return list_.shown; }

  const Entry* Find(std::string_view path) const {
    const auto found = by_path_.find(path);
    return found != by_path_.end() ? &found->second : nullptr;
  }

  // Whether it has the field, or any inside it.
  bool Has(std::string_view path) const {
    const auto has_inner = [&](char separator) {
      const std::string prefix = std::string(path) + separator;
      const auto next = by_path_.lower_bound(prefix);
      return next != by_path_.end() && next->first.starts_with(prefix);
    };
    return by_path_.contains(path) || has_inner('.') || has_inner('[');
  }

  // The shortest start of the path of which it has nothing.
  std::string_view ShortestLacking(std::string_view path) const {
    for (size_t end = path.find_first_of(".["); end != path.npos;
         end = path.find_first_of(".[", end + 1)) {
      // A key may hold dots, and a list whose items are all gone is still there.
      const std::string_view start = path.substr(0, end);
      const bool is_in_key = std::ranges::count(start, '[') > std::ranges::count(start, ']');
      if (path[end] == '.' && !is_in_key && !Has(start)) return start;
    }
    return path;
  }

 private:
  const FieldList& list_;
  std::map<std::string_view, Entry> by_path_;
};

bool Agree(Agreement& agreement, const Connection& connection, const ShownStatement::Entry& first,
           const ShownStatement::Entry& second) {
  const Field::Sort sort = first.field->sort;
  if (sort != second.field->sort) return false;
  if (sort == Field::Sort::kExact) return *first.value == *second.value;
  if (sort == Field::Sort::kNumber) return agreement.IsClose(first.field->bits, second.field->bits);
  // The subjects are paired already.
  if (first.variable == nullptr || second.variable == nullptr)
    return first.variable == second.variable;
  return agreement.Accept(connection, {first.variable, second.variable});
}

bool IsReference(const Field& field) {
  return field.sort == Field::Sort::kLabel || field.sort == Field::Sort::kEntity ||
         field.sort == Field::Sort::kSecondId;
}

void AddLacking(int side, const ShownField& field, std::string_view lacking,
                std::vector<FieldChange>& changes) {
  const bool continues = !changes.empty() && changes.back().path == lacking;
  if (!continues) {
    if (changes.size() == kMaxChanges) return;
    changes.push_back({std::string(lacking)});
    changes.back().values[side] = lacking == field.path ? field.value : Value::Object();
  }
  std::optional<Value>& group = changes.back().values[side];
  if (lacking != field.path && group && group->size() < kMostFieldsShown)
    group->Set(field.path.substr(lacking.size() + 1), field.value);
}

}  // namespace

std::vector<FieldChange> ChangesBetween(Both<Side*> sides, Agreement& agreement,
                                        Both<Statement*> statements) {
  if (statements[0]->outcome != statements[1]->outcome) {
    return {{"outcome", {Name(statements[0]->outcome), Name(statements[1]->outcome)}}};
  }
  const Both<ShownStatement> shown = {ShownStatement(*sides[0], *statements[0]),
                                      ShownStatement(*sides[1], *statements[1])};
  std::vector<FieldChange> changes;
  for (const int side : {0, 1}) {
    const ShownStatement& other = shown[1 - side];
    for (const ShownField& field : shown[side].in_order()) {
      const ShownStatement::Entry* theirs = other.Find(field.path);
      if (theirs == nullptr) {
        AddLacking(side, field, other.ShortestLacking(field.path), changes);
        continue;
      }
      if (side == 1) continue;
      const Connection& connection = *statements[0]->lane->connection;
      const bool agrees = Agree(agreement, connection, *shown[0].Find(field.path), *theirs);
      if (!agrees && changes.size() < kMaxChanges)
        changes.push_back(
            {field.path,
             {field.value, *theirs->value},
             IsReference(*theirs->field) && IsReference(*shown[0].Find(field.path)->field)});
    }
  }
  return changes;
}

Value FirstFields(const FieldList& list) {
  Value fields = Value::Object();
  for (const ShownField& field : list.shown) {
    if (fields.size() < kMostFieldsShown) fields.Set(field.path, field.value);
  }
  return fields;
}

}  // namespace wiretape::diff

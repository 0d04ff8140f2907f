#include "core/visitors/loader.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/value/field_path.h"

namespace wiretape {

Loader::Loader(Context context, Arena& arena, EncodeNested encode_nested)
    : Visitor(context, arena), encode_nested_(encode_nested) {}

Status Loader::Load(const Value& fields, Action describe) {
  Enter({fields, "fields"}, Value::Kind::kObject, describe);
  return status_;
}

const Value& Loader::Peek(std::string_view name) const {
  const Group& group = open_.back();
  const size_t index = group.visited.size();
  return group.value.is_array() && index < group.value.size() ? group.value.items()[index]
                                                              : group.value[name];
}

Loader::Group Loader::Take(std::string_view name) {
  Group& parent = open_.back();
  Group child{Peek(name), parent.value.is_array() ? ItemPath(parent.path, parent.visited.size())
                                                  : MemberPath(parent.path, name)};
  parent.visited.push_back(name);
  return child;
}

void Loader::Note(std::string_view path, const Status& status) {
  if (status_ && !status) status_ = Forward(status, path);
}

void Loader::Enter(Group group, Value::Kind kind, Action describe) {
  if (!status_) return;
  const Value& value = group.value;
  if (!value.is_null() && value.kind() != kind) {
    Note(group.path, Expected(kind == Value::Kind::kObject ? "an object" : "a list", value));
    return;
  }
  open_.push_back(std::move(group));
  describe();
  const Group& done = open_.back();
  if (value.is_array() && done.visited.size() < value.size()) {
    Note(done.path, Expected(fmt::format("a list of {}", done.visited.size()), value));
  }
  for (const std::string& key : value.keys()) {
    if (std::ranges::find(done.visited, key) == done.visited.end() && !value[key].IsBlank()) {
      Note(done.path,
           Fail("there is no field {} here; there are: {}", Quoted(key), Join(done.visited)));
    }
  }
  open_.pop_back();
}

void Loader::VisitLeaf(std::string_view name, const AnyLeaf& leaf) {
  const Group field = Take(name);
  if (field.value.is_null()) return;
  if (leaf.mark() != Mark::kMessage || !field.value.is_object()) {
    Note(field.path, leaf.Load(field.value, arena_));
    return;
  }
  const Result<Buffer> nested = encode_nested_(field.value);
  if (nested) {
    Note(field.path, leaf.Load(Value::Hex(*nested), arena_));
  } else {
    Note(field.path, Forward(nested));
  }
}

void Loader::VisitItems(std::string_view name, const AnyList& list, Extent extent) {
  Tuple(name, [&] {
    const Value& given = open_.back().value;
    const size_t count = given.is_null() && fills_missing_lists_ ? extent.count : given.size();
    OnAllocate(count);
    for (size_t i = 0; i < count && status_; ++i) {
      list.append(arena_);
      list.visit_item(i);
    }
  });
}

void Loader::OnAllocate(size_t count) {
  values_ += std::min(count, kMaxValues + 1);
  Require(values_ <= kMaxValues, "it is over the limit of 4000000 fields");
}

bool Loader::VisitMaybe(std::string_view name, bool /*present*/) {
  if (!Peek(name).is_null()) return true;
  Take(name);
  return false;
}

void Loader::Object(std::string_view name, Action describe) {
  Enter(Take(name), Value::Kind::kObject, describe);
}

void Loader::Tuple(std::string_view name, Action describe) {
  Enter(Take(name), Value::Kind::kArray, describe);
}

void Loader::Recurse(Action describe) {
  ++depth_;
  Require(depth_ <= kMaxNesting, "nested deeper than the limit of 512 levels");
  if (status_) describe();
  --depth_;
}

void Loader::Computed(std::string_view name, FunctionRef<Value()> /*show*/) { Take(name); }

void Loader::Require(bool holds, std::string_view cause) {
  if (!holds) Note(open_.back().path, Fail("{}", cause));
}

}  // namespace wiretape

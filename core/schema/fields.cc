#include "core/schema/fields.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/base/result.h"
#include "core/base/text.h"

namespace wiretape::schema {
namespace {

using Kind = Node::Kind;

const Node& ValueOf(const Member& member) {
  const Node& node = member.node->Unmarked();
  return node.is_optional() ? node.inner->Unmarked() : node;
}

bool IsWanted(const Node& node, Wanted wanted) {
  const bool is_integer = node.kind == Kind::kInteger || node.kind == Kind::kBoolean;
  switch (wanted) {
    case Wanted::kAnything:
      return true;
    case Wanted::kInteger:
      return is_integer;
    case Wanted::kNumber:
      return is_integer || node.kind == Kind::kFloat;
    case Wanted::kEnumOrFlags:
      return node.names != nullptr;
    case Wanted::kBytes:
      return node.kind == Kind::kText || node.kind == Kind::kBytes || node.kind == Kind::kUuid;
    case Wanted::kList:
      return node.kind == Kind::kList || node.kind == Kind::kTuple;
    case Wanted::kFields:
      return node.kind == Kind::kRecord || node.kind == Kind::kBits;
    case Wanted::kNative:
      return node.kind == Kind::kNative;
  }
  return false;
}

}  // namespace

double View::number() const {
  if (!is_float()) return static_cast<double>(slot_->number);
  if (node_->format.bits == 64) return std::bit_cast<double>(slot_->number);
  return std::bit_cast<float>(static_cast<uint32_t>(slot_->number));
}

bool View::Says(std::string_view name) const {
  const std::optional<int64_t> number = node_->names->NumberOf(name);
  if (!number || !node_->is_flags) return number == slot_->number;
  return *number < 64 && (slot_->number >> *number & 1) != 0;
}

bool View::SaysOnly(std::string_view name) const {
  const bool has_one_bit = std::has_single_bit(static_cast<uint64_t>(slot_->number));
  return Says(name) && (!node_->is_flags || has_one_bit);
}

View View::operator[](size_t index) const {
  const Node& item = node_->kind == Kind::kList ? *node_->inner : *node_->members[index].node;
  return {item, slot_->items()[index]};
}

View View::operator[](Field field) const {
  if (field.spread) return (*this)[Field{*field.spread}][Field{field.index}];
  const Node* node = &node_->members[field.index].node->Unmarked();
  if (node->kind == Kind::kMatch) {
    const Scope scope{slot_->items().begin(), nullptr};
    node = node->match.Choose(Resolve(node->match.subject, &scope));
  }
  return {*node, slot_->items()[field.index]};
}

std::optional<View> View::operator[](OptionalField field) const {
  if (!field.field) return std::nullopt;
  const View view = (*this)[*field.field];
  if (view.slot_->is_ruled_out) return std::nullopt;
  if (!view.node_->is_optional()) return view;
  if (view.slot_->presence == 0) return std::nullopt;
  return View(*view.node_->inner, *view.slot_);
}

std::optional<Field> Binder::Find(std::string_view name) const {
  for (size_t index = 0; index < record_.members.size(); ++index) {
    const Member& member = record_.members[index];
    if (member.name == name) return Field{index};
    if (member.name != kSpread || !member.condition.empty()) continue;
    const std::vector<Member>& inner = member.node->Unmarked().members;
    const auto found = std::ranges::find(inner, name, &Member::name);
    if (found != inner.end()) return Field{static_cast<size_t>(found - inner.begin()), index};
  }
  return std::nullopt;
}

const Member& Binder::MemberAt(Field field) const {
  const Node& owner = field.spread ? record_.members[*field.spread].node->Unmarked() : record_;
  return owner.members[field.index];
}

OptionalField Binder::Optional(std::string_view name, Wanted wanted) {
  const auto fail = [&](std::string_view cause) {
    if (status_) status_ = Fail("the field {} {}", Quoted(name), cause);
    return OptionalField();
  };
  if (!spelt_names_.contains(name)) return fail("is in no version");
  const std::optional<Field> field = Find(name);
  if (!field) return {};
  const Node& value = ValueOf(MemberAt(*field));
  if (!IsWanted(value, wanted)) return fail("is not of the type that the code reads it as");
  if (value.kind == Kind::kMatch && value.match.subject.records_up > 0)
    return fail("depends on a field of another record");
  return {field};
}

Field Binder::Required(std::string_view name, Wanted wanted) {
  const std::optional<Field> field = Optional(name, wanted).field;
  const Member* member = field ? &MemberAt(*field) : nullptr;
  const bool is_certain =
      member != nullptr && member->condition.empty() && !member->node->Unmarked().is_optional();
  if (!is_certain && status_) status_ = Fail("the field {} is not always there", Quoted(name));
  return field.value_or(Field());
}

Binder Binder::Inside(Field field) const {
  if (!status_) return *this;
  const Node& value = ValueOf(MemberAt(field));
  return {value.kind == Kind::kList ? *value.inner : value, spelt_names_, status_};
}

}  // namespace wiretape::schema

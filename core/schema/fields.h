// How code reads the fields of a message that a schema describes: through handles, which are
// resolved and type-checked once, when a version is loaded.
//
//   const Field id = binder.Required("entity_id", Wanted::kInteger);      // At load.
//   const OptionalField leash = binder.Optional("leash", Wanted::kInteger);
//
//   const View packet = ViewOf(message);                                  // For each message.
//   Use(packet[id].integer());
//   if (const std::optional<View> flag = packet[leash]) ...
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include "core/codec/message.h"
#include "core/schema/native.h"
#include "core/schema/walker.h"
#include "core/value/value.h"

namespace wiretape::schema {

// A field that every message of the layout has.
struct Field {
  size_t index = 0;
  std::optional<size_t> spread;  // The index of the spread field that it lies in, if it does.
};

// A field that a version may lack, or a message may leave out.
struct OptionalField {
  std::optional<Field> field;
};

// A value in a decoded message. It lasts as long as the message.
class View {
 public:
  View(const Node& node, const Slot& slot) : node_(&node.Unmarked()), slot_(&slot) {}

  int64_t integer() const { return slot_->number; }
  double number() const;  // Of a float or an integer.
  bool is_float() const { return node_->kind == Node::Kind::kFloat; }
  std::string_view bytes() const { return slot_->bytes(); }

  // Of an enum: empty if the value has no name.
  std::string_view name() const { return node_->names->NameOf(slot_->number); }

  // Of flags or an enum. False for a name that it lacks.
  bool Says(std::string_view name) const;
  // The same, but of flags no other may be set.
  bool SaysOnly(std::string_view name) const;

  // Null unless it is of that native type, whose value must be a T.
  template <typename T>
  const T* AsNative(const Native& native) const {
    return node_->native == &native ? &slot_->items<NativeValue<T>>()[0].value : nullptr;
  }

  // Of a list or a tuple.
  size_t size() const { return slot_->size; }
  View operator[](size_t index) const;

  // Of a record or bits, by a handle that was bound to its layout. A match gives its chosen case.
  View operator[](Field field) const;
  std::optional<View> operator[](OptionalField field) const;

  Value Show() const { return schema::Show(*node_, *slot_); }

 private:
  const Node* node_;
  const Slot* slot_;
};

// The message must be decoded, by a layout from a schema.
inline View ViewOf(const Message& message) {
  const Body& body = message.As<Body>();
  return {*body.root, body.slot};
}

// The sort of type that the code will read a field as. A Binder refuses a field of another sort.
enum class Wanted : uint8_t {
  kAnything,
  kInteger,
  kNumber,
  kEnumOrFlags,
  kBytes,
  kList,
  kFields,
  kNative
};

// Makes handles for the fields of one record. The first that does not fit is kept as an error.
class Binder {
 public:
  // An optional field must have one of `spelt_names`: those of the fields of all versions.
  Binder(const Node& record, const std::set<Word>& spelt_names, Status& status)
      : record_(record.Unmarked()), spelt_names_(spelt_names), status_(status) {}

  // It is an error unless every message of the layout has the field.
  Field Required(std::string_view name, Wanted wanted);
  // Gives an empty handle if this version lacks the field.
  OptionalField Optional(std::string_view name, Wanted wanted);
  bool Has(std::string_view name) { return Optional(name, Wanted::kAnything).field.has_value(); }

  // For the fields of a field, or of its items if it is a list.
  Binder Inside(Field field) const;

 private:
  std::optional<Field> Find(std::string_view name) const;
  const Member& MemberAt(Field field) const;

  const Node& record_;
  const std::set<Word>& spelt_names_;
  Status& status_;
};

}  // namespace wiretape::schema

// A compiled type: what one version makes of it, with every name resolved to a position.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/schema/slot.h"
#include "core/schema/syntax.h"
#include "core/value/value.h"

namespace wiretape::schema {

struct Native;
struct Node;

// The names of an enum's values, or of the bits of flags.
struct Names {
  using Entry = NamedNumber;

  std::vector<Entry> entries;  // Ascending.
  std::vector<Value> numbers;  // The same, for Visitor::WithKnownValues.

  // Empty if the number has no name.
  std::string_view NameOf(int64_t number) const;
  std::optional<int64_t> NumberOf(std::string_view name) const;
};

// The way to an earlier field.
struct Reference {
  uint8_t records_up = 0;
  bool is_optional = false;
  int8_t flag = -1;             // The one bit that is meant, or -1 for the whole number.
  std::vector<uint32_t> steps;  // The field's index, then that of each member on the way.
};

// One comparison of a condition, compiled.
struct Test {
  Reference subject;
  Relation relation = Relation::kEqual;
  int64_t number = 0;
  std::optional<std::string_view> text;  // Set if it is this that is compared.
};

// How a list, a text or a blob is bounded: a LengthSyntax, compiled.
struct Length {
  Bound bound = Bound::kRest;
  IntegerFormat prefix;
  Reference field;
  int64_t factor = 1;
  int64_t number = 0;

  bool has_arithmetic() const { return factor != 1 || number != 0; }
};

// What a leaf of a user's schema says, as bits of a set. A leaf may have a Mark too.
enum Says : uint8_t {
  kSaysId = 1,  // Which message it is.
  kSaysEpoch = 2,
  kSaysOwner = 4,  // The node that has authority over the entity.
  kSaysNode = 8,   // The node that sends it.
  kSaysVersion = 16,
};

// The integer n stands for `lowest + n * span / steps`.
struct Scale {
  double lowest = 0;
  double span = 1;
  double steps = 1;
};

// A member of a record, of a tuple or of bits.
struct Member {
  std::string_view name;
  Node* node = nullptr;
  std::vector<Test> condition;      // One of them must hold, if there are any.
  std::vector<Value> known_values;  // Those that later fields are chosen or counted by.
  uint8_t first_bit = 0;
  uint8_t bit_count = 0;
  Section section = Section::kNone;  // A section is a spread record.
  bool is_message_id = false;        // Of bits: it is `initial`, and JSON does not have it.
  std::optional<Slot> initial;       // Its default, unless that is zero.
};

// One case of a match: a text, or the numbers from `first` to `last`.
struct Case {
  int64_t first = 0;
  int64_t last = 0;
  std::string_view text;
  Node* node = nullptr;
};

// A choice of type by the value of an earlier field.
struct Match {
  Reference subject;
  bool is_on_text = false;
  std::vector<Case> cases;
  std::vector<Node*> by_number;  // The choice for each small number, to spare the search.
  Node* otherwise = nullptr;
  Node* if_absent = nullptr;

  // `subject_slot` is null if the subject is absent.
  Node* Choose(const Slot* subject_slot) const;
  Node* Search(const Slot& subject_slot) const;

  // Every node that it may choose, once each.
  std::vector<Node*> Choices() const;
};

// `kind` says which of the other members count. A Program owns its nodes, which share their
// children.
struct Node {
  enum class Kind : uint8_t {
    kNothing,
    kBoolean,
    kInteger,  // Also an enum, and flags.
    kVarint128,
    kFloat,  // `format` gives its width and byte order.
    kText,
    kBytes,
    kUuid,
    kNative,
    kRecord,
    kTuple,
    kBits,
    kList,
    kOptional,
    kOrBytes,
    kOrEnd,
    kBox,  // Around a value that may be null inside an optional, so that JSON tells the two apart.
    kMatch,
    kSized,
    kMarked,
    kTrusted,
    kRecursion,  // A type's use of itself. It counts as `breadth` levels of nesting.
    kOpaque,
    kInvalid,
    kUtf16,  // `format` gives its byte order.
    kScaled,
    kConstant,  // `sentinel`, or if that is empty the integer `length.number`.
    kWholeLength,
    kRestLength,
    kStream,
    kAlign,
  };

  Kind kind = Kind::kNothing;
  IntegerFormat format;
  Mark mark = Mark::kNone;
  Hint hint = Hint::kNone;
  uint8_t says = 0;
  BitOrder bit_order = BitOrder::kNoStream;
  bool is_spread = false;      // Its fields are shown among those of the record around it.
  bool is_flags = false;       // `names` are of bits, not of values.
  bool shows_names = false;    // JSON has the name of a value that has one.
  bool has_defaults = false;   // Some member has an `initial`.
  uint16_t section_count = 0;  // So many of its last members are sections.
  uint32_t breadth = 0;        // Of a section: how many values it has at most, if it is absent.
  const Names* names = nullptr;
  const Native* native = nullptr;
  Node* inner = nullptr;
  std::vector<Member> members;
  Length length;
  Match match;
  ByteView sentinel;
  std::string_view cause;
  Scale scale;

  bool is_optional() const {
    return kind == Kind::kOptional || kind == Kind::kOrBytes || kind == Kind::kOrEnd;
  }

  // Whether it is a mark or a stream, which does not change the value inside.
  bool is_wrapper() const {
    return kind == Kind::kMarked || kind == Kind::kTrusted || kind == Kind::kStream;
  }

  // The node under any wrappers.
  const Node& Unmarked() const { return is_wrapper() ? inner->Unmarked() : *this; }
  Node& Unmarked() { return const_cast<Node&>(std::as_const(*this).Unmarked()); }
};

// The fields of a record that is being read or written, and the records around it.
struct Scope {
  const Slot* fields;
  const Scope* outer;
};

// Null if the field is absent. A member of a record that was left out of JSON has its default.
inline const Slot* Resolve(const Reference& reference, const Scope* scope) {
  static constexpr Slot kDefault;
  for (int i = 0; i < reference.records_up; ++i) scope = scope->outer;
  const Slot* slot = &scope->fields[reference.steps.front()];
  for (size_t i = 1; i < reference.steps.size() && !slot->is_ruled_out; ++i) {
    slot = slot->size == 0 ? &kDefault : &slot->items()[reference.steps[i]];
  }
  const bool is_absent = slot->is_ruled_out || (reference.is_optional && slot->presence == 0);
  return is_absent ? nullptr : slot;
}

// The number or the flag that the reference means, in the slot that it resolved to.
inline int64_t NumberAt(const Reference& reference, const Slot& slot) {
  return reference.flag < 0 ? slot.number : slot.number >> reference.flag & 1;
}

inline Node* Match::Choose(const Slot* subject_slot) const {
  if (subject_slot == nullptr) return if_absent;
  const auto number = static_cast<uint64_t>(NumberAt(subject, *subject_slot));
  return number < by_number.size() ? by_number[number] : Search(*subject_slot);
}

// Whether the test holds of the field that it refers to, which is in that slot.
bool Passes(const Test& test, const Slot& slot);

// Whether one of the tests holds. None holds of an absent field.
bool Holds(std::span<const Test> condition, const Scope* scope);

// The length that a number or an earlier field gives. Negative if that is, or if it overflows.
int64_t StatedLength(const Length& length, const Scope* scope);

}  // namespace wiretape::schema

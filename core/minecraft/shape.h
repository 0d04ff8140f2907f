// Layouts as data, for Java Edition and Beta: their packets are many, flat and renumbered in every
// release, so each is a line of text, and one Describe function interprets them all.
//
//   {a:T, b:U}          named fields          T?            a bool, then T if true
//   (T, U)              unnamed ones          T | ff        T, unless these bytes stand in its
//   place [T]                 a varint count        a:T if b>0    also ==, != and >=; b is an
//   earlier field [T; n-1]            counted by field n    bytes(2*n)    raw bytes, counted
//   likewise [T until 7f]        up to that byte       -             nothing tag(TABLE)          a
//   varint that picks a row of a table, shown by its name packed_tag(TABLE)   the same in the top 3
//   bits of a byte, whose other 5 are the field "index" case(TABLE)         the value of that row;
//   the tag is the field before
//
// The leaves are in shape_parser.cc. Any other name is a definition.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "core/message.h"
#include "core/minecraft/nbt.h"
#include "core/wire/layout.h"

namespace wiretape::minecraft {

struct Shape;

// What follows each value of a tag.
struct Table {
  std::vector<std::string_view> names;  // Empty where the tag is shown as a number.
  std::vector<const Shape*> shapes;     // Null where there is none.
  std::string_view if_unknown;
  bool unknown_is_opaque = false;
};

// How a value depends on an earlier field of its record.
struct Dependence {
  enum Test : uint8_t { kAlways, kEquals, kDiffers, kAbove, kAtLeast, kSpells };

  size_t field = 0;
  Test test = kAlways;
  int64_t operand = 0;  // Of a test, or added to a count.
  int64_t factor = 1;
  std::string_view text;
};

struct Shape {
  enum Kind : uint8_t {
    kNothing,
    kBoolean,
    kInt8,
    kUint8,
    kInt16,
    kInt32,
    kUint32,
    kInt64,
    kFloat,
    kDouble,
    kVarint,
    kVarlong,
    kEntityVarint,
    kEntityInt32,
    kString,
    kString8,
    kString16,
    kUuid,
    kOldPosition,
    kPosition,
    kVelocity,
    kNamedNbt,
    kBareNbt,
    kBytes,
    kRecord,
    kTuple,
    kList,
    kCountedList,
    kEndedList,
    kOptional,
    kSentinel,
    kTag,
    kPackedTag,
    kCase,
    kReference,
  };

  struct Member {
    std::string_view name;
    const Shape* shape;
    Dependence condition;
  };

  Kind kind = kNothing;
  std::vector<Member> members;
  const Shape* inner = nullptr;
  Dependence count;
  Buffer sentinel;
  const Table* table = nullptr;
};

// A value of any shape.
struct Datum {
  int64_t integer = 0;
  double f64 = 0;
  float f32 = 0;
  bool present = false;
  std::string_view bytes;
  List<Datum> items;  // Of a list, or one for each member.
  List<Nbt> nbt;
};

// A datum with its shape, for reading by name.
class Fields {
 public:
  Fields(const Shape* shape, const Datum* datum);

  // False for a field that this version lacks, or that is absent. Such a field reads as zero.
  explicit operator bool() const { return shape_ != nullptr; }

  Fields operator[](std::string_view name) const;
  Fields operator[](size_t index) const;
  size_t size() const { return datum_->items.size(); }

  int64_t integer() const { return datum_->integer; }
  double number() const;
  std::string_view bytes() const { return datum_->bytes; }
  std::string_view tag_name() const;

  // Of a tuple, a position or a velocity.
  std::array<double, 3> vector() const;
  Value Show() const;

 private:
  const Shape* shape_;
  const Datum* datum_;
};

// Adds labels to a record for people. Returns null if it has none.
using Labeller = Value (*)(const Fields& record);

// The body of every message that has a shape.
struct Shaped {
  const Shape* shape = nullptr;
  Labeller labeller = nullptr;
  Datum datum;
};

inline Fields FieldsOf(const Message& message) {
  return {message.As<Shaped>().shape, &message.As<Shaped>().datum};
}

// The definitions and tables of one version. Their text must last for ever, and a mistake in it is
// a bug that ends the program.
class Grammar {
 public:
  explicit Grammar(Labeller labeller) : labeller_(labeller) {}
  Grammar(const Grammar&) = delete;

  // A name may be used before it is defined.
  void Define(std::string_view name, std::string_view text);
  void AddRow(std::string_view table, size_t tag, std::string_view name, std::string_view text);
  Table& TableNamed(std::string_view name) { return tables_[name]; }

  // `text` is the inside of a record.
  const Layout* LayoutOf(std::string_view text);

 private:
  class Parser;

  struct ShapedLayout : Layout {
    Shaped prototype;
  };

  Labeller labeller_;
  std::deque<Shape> shapes_;
  std::map<std::string_view, Shape*> definitions_;
  std::map<std::string_view, Table> tables_;
  std::deque<ShapedLayout> layouts_;
};

// kLayoutOf<Shaped>, compiled once.
const Layout& ShapedLayoutFunctions();

}  // namespace wiretape::minecraft

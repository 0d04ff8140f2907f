// NBT, in any of Minecraft's dialects. It keeps member order, repeated names, raw strings and the
// element type of an empty list.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/result.h"
#include "core/value/spelling.h"
#include "core/value/value.h"
#include "core/wire/codings.h"

namespace wiretape::minecraft {

// One tag with all that is inside it. `type` says which of the members holds its value.
struct Nbt {
  enum Type : uint8_t {
    kEnd,
    kByte,
    kShort,
    kInt,
    kLong,
    kFloat,
    kDouble,
    kByteArray,
    kText,
    kList,
    kCompound,
    kIntArray,
    kLongArray
  };

  std::string_view name;  // Empty for an item of a list.
  uint8_t type = kEnd;
  uint8_t element = kEnd;  // Of a list.
  float f32 = 0;
  double f64 = 0;
  int64_t integer = 0;    // A byte, a short, an int or a long.
  std::string_view text;  // A string as it was sent, or a byte array.
  List<Nbt> items;        // Of a list, a compound, or an array of ints or longs.
};

constexpr auto kNbtTypeNames = std::to_array<std::string_view>(
    {"end", "byte", "short", "int", "long", "float", "double", "byte_array", "string", "list",
     "compound", "int_array", "long_array"});
constexpr Named<Fixed<uint8_t>> kNbtType{{}, kNbtTypeNames};

// In place of a root, "no value".
constexpr std::array<uint8_t, 1> kNoNbt = {Nbt::kEnd};

// A byte array. JSON has a list of numbers, as for the other arrays, but it is held as its bytes,
// since a tag for each would be costly.
template <typename CountCoding>
struct SignedBytes : String<CountCoding> {
  static constexpr ContentKind kContentKind = ContentKind::kBytes;

  Value Show(std::string_view bytes) const {
    Value numbers = Value::Array();
    for (const char byte : bytes) numbers.Push(static_cast<int8_t>(byte));
    return numbers;
  }
  Status Load(const Value& value, std::string_view& bytes, Arena& arena) const {
    if (!value.is_array()) return Expected("a list of numbers", value);
    const List<int8_t> numbers = arena.NewList<int8_t>(value.size());
    for (size_t i = 0; i < value.size(); ++i) {
      if (Status loaded = FromValue(value.items()[i], numbers[i], arena); !loaded) return loaded;
    }
    bytes = {reinterpret_cast<const char*>(numbers.begin()), numbers.size()};
    return {};
  }
};

// A Dialect names the codings Short, Int, Long, Float, Double and Text. Counts are Ints. Its
// kMarkOfWideNumbers is given to longs, and to arrays of ints or longs.
template <typename Dialect>
struct NbtCoding {
  bool has_name = true;

  template <typename Io>
  void Visit(Io& io, std::string_view name, Nbt& tag) const {
    io.Object(name, [&] {
      VisitType(io, "type", tag.type);
      io.When(has_name, [&] { io.Field("name", typename Dialect::Text(), tag.name); });
      Payload{tag.type}.Visit(io, "value", tag);
    });
  }

  // A visitor is also told which types there are, so that it can generate each.
  template <typename Io>
  static void VisitType(Io& io, std::string_view name, uint8_t& type) {
    if constexpr (requires { &Io::WithKnownValues; }) {
      static const std::vector<Value> kTypes(kNbtTypeNames.begin() + 1, kNbtTypeNames.end());
      io.WithKnownValues(kTypes, [&] { io.Field(name, kNbtType, type); });
    } else {
      io.Field(name, kNbtType, type);
    }
  }

  // Gives the dialect's mark to the numbers that `describe` visits.
  static void AsWide(auto& io, auto describe) {
    if constexpr (Dialect::kMarkOfWideNumbers == Mark::kNone) {
      describe();
    } else {
      io.Marked(Dialect::kMarkOfWideNumbers, describe);
    }
  }

  // The value of a tag whose type is already known.
  struct Payload {
    uint8_t type;

    template <typename Io>
    void Visit(Io& io, std::string_view name, Nbt& tag) const {
      using Count = typename Dialect::Int;
      switch (type) {
        case Nbt::kByte:
          io.Field(name, kI8, tag.integer);
          return;
        case Nbt::kShort:
          io.Field(name, typename Dialect::Short(), tag.integer);
          return;
        case Nbt::kInt:
          io.Field(name, typename Dialect::Int(), tag.integer);
          return;
        case Nbt::kLong:
          AsWide(io, [&] { io.Field(name, typename Dialect::Long(), tag.integer); });
          return;
        case Nbt::kFloat:
          io.Field(name, typename Dialect::Float(), tag.f32);
          return;
        case Nbt::kDouble:
          io.Field(name, typename Dialect::Double(), tag.f64);
          return;
        case Nbt::kText:
          io.Field(name, typename Dialect::Text(), tag.text);
          return;
        case Nbt::kByteArray:
          io.Field(name, SignedBytes<Count>(), tag.text);
          return;
        case Nbt::kIntArray:
        case Nbt::kLongArray: {
          const ListOf numbers{Count(), Payload{type == Nbt::kIntArray ? Nbt::kInt : Nbt::kLong}};
          AsWide(io, [&] { io.Field(name, numbers, tag.items); });
          return;
        }
        case Nbt::kCompound:
          io.Recurse([&] { io.ItemsUntil(name, NbtCoding(), tag.items, Nbt::kEnd); });
          return;
        case Nbt::kList:
          io.Recurse([&] {
            io.Object(name, [&] {
              VisitType(io, "element", tag.element);
              io.Field("items", ListOf{Count(), Payload{tag.element}}, tag.items);
            });
          });
          return;
        default:
          io.Require(false, "no NBT value has that type");
      }
    }
  };
};

}  // namespace wiretape::minecraft

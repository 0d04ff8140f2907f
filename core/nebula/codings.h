// Nebula's primitives. Everything is little-endian and byte-aligned.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/nebula/conditions.h"
#include "core/value/value.h"
#include "core/wire/codings.h"
#include "core/wire/half.h"
#include "core/wire/leaf_numbers.h"

namespace wiretape::nebula {

using NullableString = std::optional<std::string_view>;
using Vec3d = std::array<double, 3>;

// The coordinate frame of a pose: a fixed part of the world, one that was registered while running,
// or the inside of a carrier entity such as a ship.
struct Container {
  static constexpr uint16_t kRuntime = 0xfffd;  // `id` is one that the game chose.
  static constexpr uint16_t kDynamic = 0xfffe;  // `id` is the carrier's net id.
  static constexpr uint16_t kNone = 0xffff;

  uint16_t index = kNone;  // Below kRuntime, a place in the game's baked list.
  uint64_t id = 0;

  bool has_id() const { return index == kRuntime || index == kDynamic; }
  bool operator==(const Container&) const = default;
};

// The index, and then the id if it has one. JSON has an object with a "kind".
struct ContainerCoding {
  using Type = Container;
  static constexpr std::string_view kSpelling = "container";
  [[gnu::always_inline]] Container Read(ByteReader& in) const {
    Container container{in.Read<uint16_t>()};
    if (container.has_id()) container.id = in.Read<uint64_t>();
    return container;
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, Container container) const {
    out.Write(container.index);
    if (container.has_id()) out.Write(container.id);
  }
  LeafNumbers Numbers(Container container) const {
    if (container.index != Container::kDynamic) return {};
    return {.kind = LeafNumbers::Kind::kEntity, .integer = static_cast<int64_t>(container.id)};
  }
  Value Show(Container container) const;
  Status Load(const Value& value, Container& container, Arena& arena) const;
};

// A float of 16 bits.
struct HalfCoding {
  using Type = float;
  static constexpr std::string_view kSpelling = "f16";
  [[gnu::always_inline]] float Read(ByteReader& in) const {
    return HalfToFloat(in.Read<uint16_t>());
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, float value) const {
    out.Write(FloatToHalf(value));
  }
};

// The length plus one, so that 0 can mean null.
struct NullableStringCoding {
  using Type = NullableString;
  static constexpr std::string_view kSpelling = "string or null";
  Type Read(ByteReader& in) const {
    const auto size = in.Read<uint16_t>();
    return size == 0 ? Type() : AsText(in.Take(size - 1));
  }
  void Write(ByteWriter& out, Type text) const {
    Size<Fixed<uint16_t>>().Write(out, text ? text->size() + 1 : 0);
    if (text) out.Append(AsBytes(*text));
  }
};

// The same bytes, where writers turn null into empty.
struct StringCoding {
  using Type = std::string_view;
  static constexpr std::string_view kSpelling = "string";
  Type Read(ByteReader& in) const {
    const NullableString text = NullableStringCoding().Read(in);
    if (!text) in.NoteNonCanonical("a string is null where writers send an empty one");
    return text.value_or("");
  }
  void Write(ByteWriter& out, Type text) const { NullableStringCoding().Write(out, text); }
};

// Nebula's reader reports some empty values as null.
template <typename Coding>
struct NullIfEmpty {
  Coding coding;

  template <typename Io, typename T>
  void Visit(Io& io, std::string_view name, T& value) const {
    io.Field(name, coding, value);
    if constexpr (requires { io.ShowLastAsNull(); }) {
      if (value.empty()) io.ShowLastAsNull();
    }
  }
};

template <typename Coding>
NullIfEmpty(Coding) -> NullIfEmpty<Coding>;

constexpr Fixed<uint16_t> kU16;
constexpr Fixed<uint32_t> kU32;
constexpr Fixed<uint64_t> kU64;
constexpr HalfCoding kF16;
constexpr Fixed<float> kF32;
constexpr Fixed<double> kF64;
constexpr Repeat<Fixed<float>, 3> kVec3;
constexpr Repeat<Fixed<double>, 3> kVec3d;
constexpr Repeat<HalfCoding, 3> kHalfVec3;
constexpr Repeat<Fixed<float>, 4> kQuaternion;
constexpr Blob<Fixed<uint16_t>> kBlob;
constexpr Blob<Fixed<int32_t>> kBlob32;
constexpr NullableStringCoding kNullableString;
constexpr StringCoding kString;
constexpr ContainerCoding kContainer;
constexpr auto kNetId = MarkAs<Mark::kEntity>(kU64);

}  // namespace wiretape::nebula

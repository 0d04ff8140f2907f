// A coding says how a value lies on the wire.
//
// A leaf has a `Type`, `Type Read(ByteReader&)` and `Write(ByteWriter&, Type)`. It is spelt in JSON
// as spelling.h spells its Type, unless it has its own `Show` and `Load`. For speed it may then
// have `Spell`, which writes what `Show` gives. The member that holds it may be a wider integer. A
// leaf whose `Type` is a view may name its `kContentKind`. Any other coding has `Visit(io, name,
// value)`.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/value/spelling.h"
#include "core/value/value.h"
#include "core/wire/byte_reader.h"
#include "core/wire/byte_writer.h"
#include "core/wire/describe.h"

namespace wiretape {

using Vec3 = std::array<float, 3>;
using Quaternion = std::array<float, 4>;  // x, y, z, w

// An integer or a float of sizeof(T) bytes.
template <typename T, std::endian kOrder = std::endian::little>
struct Fixed {
  using Type = T;
  [[gnu::always_inline]] T Read(ByteReader& in) const { return in.Read<T, kOrder>(); }
  [[gnu::always_inline]] void Write(ByteWriter& out, T value) const { out.Write<T, kOrder>(value); }
};

template <typename T>
using BigEndian = Fixed<T, std::endian::big>;

// Seven bits a byte, lowest first. A signed T is sent as its two's complement.
template <typename T>
struct Varint {
  using Type = T;
  [[gnu::always_inline]] T Read(ByteReader& in) const {
    return static_cast<T>(in.ReadVarint<BitsOf<T>>());
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, T value) const {
    out.WriteVarint(static_cast<BitsOf<T>>(value));
  }
};

// A varint that counts 0, -1, 1, -2.
template <typename T>
struct Zigzag {
  using Type = T;
  T Read(ByteReader& in) const {
    const auto bits = in.ReadVarint<BitsOf<T>>();
    return static_cast<T>((bits >> 1) ^ -(bits & 1));
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, T value) const {
    const auto doubled = static_cast<BitsOf<T>>(value) << 1;
    out.WriteVarint(value < 0 ? ~doubled : doubled);
  }
};

// One byte. Any value but 0 reads as true, and one above 1 is non-canonical.
struct Boolean {
  using Type = bool;
  bool Read(ByteReader& in) const {
    const auto byte = in.Read<uint8_t>();
    if (byte > 1) in.NoteNonCanonical("a bool is above 1");
    return byte != 0;
  }
  void Write(ByteWriter& out, bool value) const { out.Write<uint8_t>(value ? 1 : 0); }
};

constexpr Boolean kBool;
constexpr Fixed<uint8_t> kU8;
constexpr Fixed<int8_t> kI8;

// A length or a count, sent as the integer `Coding`.
template <typename Coding>
struct Size {
  using Type = size_t;
  [[gnu::always_inline]] size_t Read(ByteReader& in) const {
    const auto size = Coding().Read(in);
    if (std::cmp_greater_equal(size, 0)) return size;
    in.Reject("a length is negative");
    return 0;
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, size_t size) const {
    using Wire = typename Coding::Type;
    if (!std::in_range<Wire>(size)) out.Reject("a value is too long for its length field");
    Coding().Write(out, static_cast<Wire>(size));
  }
};

// A length in bytes, then those bytes. The value points into the message.
template <typename LengthCoding>
struct Blob {
  using Type = ByteView;
  ByteView Read(ByteReader& in) const { return in.Take(Size<LengthCoding>().Read(in)); }
  void Write(ByteWriter& out, ByteView bytes) const {
    Size<LengthCoding>().Write(out, bytes.size());
    out.Append(bytes);
  }
};

// A Blob that holds text. Its bytes are kept as they are, UTF-8 or not.
template <typename LengthCoding>
struct String {
  using Type = std::string_view;
  Type Read(ByteReader& in) const { return AsText(Blob<LengthCoding>().Read(in)); }
  void Write(ByteWriter& out, Type text) const { Blob<LengthCoding>().Write(out, AsBytes(text)); }
};

// All the bytes that remain.
struct Rest {
  using Type = ByteView;
  ByteView Read(ByteReader& in) const { return in.TakeRest(); }
  void Write(ByteWriter& out, ByteView bytes) const { out.Append(bytes); }
};

constexpr Rest kRest;

// A fixed number of leaves in a row.
template <typename Coding, size_t kCount>
struct Repeat {
  using Type = std::array<typename Coding::Type, kCount>;
  [[gnu::always_inline]] Type Read(ByteReader& in) const {
    Type items;
#pragma GCC unroll 4
    for (auto& item : items) item = Coding().Read(in);
    return items;
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, const Type& items) const {
#pragma GCC unroll 4
    for (const auto& item : items) Coding().Write(out, item);
  }
};

// A leaf coding with a Mark, which says what the field means. MarkAs makes one.
template <Mark kWith, typename Coding>
struct Marked : Coding {
  static constexpr Mark kMark = kWith;
};

template <Mark kWith, typename Coding>
constexpr Marked<kWith, Coding> MarkAs(Coding coding) {
  return {coding};
}

// A struct with a Describe function of its own.
struct Struct {
  template <typename Io, typename T>
  void Visit(Io& io, std::string_view name, T& value) const {
    io.Object(name, [&] { Describe(io, value); });
  }
};

constexpr Struct kStruct;

// A count, then that many items.
template <typename CountCoding, typename ItemCoding>
struct ListOf {
  CountCoding count;
  ItemCoding item;

  template <typename Io, typename T>
  [[gnu::always_inline]] void Visit(Io& io, std::string_view name, List<T>& list) const {
    size_t size = list.size();
    io.Framing(name, Size<CountCoding>(), size);
    io.Items(name, item, list, size);
  }
};

template <typename CountCoding, typename ItemCoding>
ListOf(CountCoding, ItemCoding) -> ListOf<CountCoding, ItemCoding>;

// Whether a value is there. If it is not, certain bytes stand in its place.
struct SentinelCoding {
  using Type = bool;
  ByteView sentinel;

  bool Read(ByteReader& in) const {
    if (!AsText(in.rest()).starts_with(AsText(sentinel))) return true;
    in.Take(sentinel.size());
    return false;
  }
  void Write(ByteWriter& out, bool present) const {
    if (!present) out.Append(sentinel);
  }
};

// The value, unless certain bytes stand in its place.
template <typename Coding>
struct UnlessSentinel {
  ByteView sentinel;
  Coding coding;

  template <typename Io, typename T>
  void Visit(Io& io, std::string_view name, std::optional<T>& maybe) const {
    bool present = maybe.has_value();
    io.Framing(name, SentinelCoding{sentinel}, present);
    io.Maybe(name, coding, maybe, present);
  }
};

// A number that JSON spells by its name, where it has one.
template <typename Coding>
struct Named : Coding {
  using Type = typename Coding::Type;
  std::span<const std::string_view> names;

  Value Show(Type number) const {
    const bool named = std::cmp_greater_equal(number, 0) && std::cmp_less(number, names.size()) &&
                       !names[number].empty();
    return named ? Value(names[number]) : Value(number);
  }
  Status Load(const Value& value, Type& number, Arena& arena) const {
    const auto found = std::ranges::find(names, std::string_view(value.text()));
    if (value.text().empty() || found == names.end()) {
      const Status as_number = FromValue(value, number, arena);
      if (!as_number) return Expected("one of: " + Join(names), value);
      return {};
    }
    number = static_cast<Type>(found - names.begin());
    return {};
  }
};

// A bool, then the value if it is true.
template <typename Coding>
struct OptionalOf {
  Coding coding;

  template <typename Io, typename T>
  void Visit(Io& io, std::string_view name, std::optional<T>& maybe) const {
    bool present = maybe.has_value();
    io.Framing(name, kBool, present);
    io.Maybe(name, coding, maybe, present);
  }
};

template <typename Coding>
OptionalOf(Coding) -> OptionalOf<Coding>;

}  // namespace wiretape

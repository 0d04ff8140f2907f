// The leaves of Java Edition and Beta that are more than a number.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/value/spelling.h"
#include "core/value/value.h"
#include "core/wire/codings.h"
#include "core/wire/leaf_numbers.h"

namespace wiretape::minecraft {

// Text that is made of UTF-16 code units. It is kept as it was sent. JSON has the text if writing
// that gives the same bytes; else, as for a lone surrogate, it has {"hex": ...}. Loading takes
// both.
Value ShowModifiedUtf8(std::string_view bytes);
Value ShowUtf16(std::string_view bytes);
Status LoadModifiedUtf8(const Value& value, std::string_view& bytes, Arena& arena);
Status LoadUtf16(const Value& value, std::string_view& bytes, Arena& arena);

// The text of Java's NBT: each UTF-16 code unit by itself in UTF-8, with U+0000 as two bytes.
struct ModifiedUtf8 : String<BigEndian<uint16_t>> {
  Value Show(Type bytes) const { return ShowModifiedUtf8(bytes); }
  Status Load(const Value& value, Type& bytes, Arena& arena) const {
    return LoadModifiedUtf8(value, bytes, arena);
  }
};

// Beta's text: big-endian UTF-16, after a length that counts units, not bytes.
struct Utf16String {
  using Type = std::string_view;
  static constexpr ContentKind kContentKind = ContentKind::kUtf16;
  Type Read(ByteReader& in) const {
    return AsText(in.Take(2 * Size<BigEndian<int16_t>>().Read(in)));
  }
  void Write(ByteWriter& out, Type bytes) const {
    if (bytes.size() % 2 != 0) out.Reject("UTF-16 text has an odd number of bytes");
    Size<BigEndian<int16_t>>().Write(out, bytes.size() / 2);
    out.Append(AsBytes(bytes));
  }
  Value Show(Type bytes) const { return ShowUtf16(bytes); }
  Status Load(const Value& value, Type& bytes, Arena& arena) const {
    return LoadUtf16(value, bytes, arena);
  }
};

// A block's x, y and z in one word. Which of y and z comes first changed in 1.14.
struct PackedPosition : BigEndian<int64_t> {
  bool y_is_last;

  std::array<int32_t, 3> Unpack(int64_t word) const;
  Value Show(int64_t word) const { return ToValue(Unpack(word)); }
  Status Load(const Value& value, int64_t& word, Arena& arena) const;
};

// A velocity as a scale and three 15-bit steps. Doubles would not give the same bytes back, so it
// is kept as it was sent.
struct PackedVelocity {
  using Type = std::string_view;
  static constexpr ContentKind kContentKind = ContentKind::kNumbers;

  // In blocks a tick.
  static std::array<double, 3> Unpack(Type bytes);
  Type Read(ByteReader& in) const;
  void Write(ByteWriter& out, Type bytes) const {
    if (bytes.empty()) {
      out.Write<uint8_t>(0);
    } else {
      out.Append(AsBytes(bytes));
    }
  }
  LeafNumbers Numbers(Type bytes) const { return NumbersOf(Unpack(bytes)); }
  Value Show(Type bytes) const;
  Status Load(const Value& value, Type& bytes, Arena& arena) const;
};

// The codings of Java Edition's NBT, for NbtCoding.
struct JavaNbtDialect {
  using Short = BigEndian<int16_t>;
  using Int = BigEndian<int32_t>;
  using Long = BigEndian<int64_t>;
  using Float = BigEndian<float>;
  using Double = BigEndian<double>;
  using Text = ModifiedUtf8;

  // A UUID is spelt as four ints or as two longs.
  static constexpr Mark kMarkOfWideNumbers = Mark::kPersonal;
};

}  // namespace wiretape::minecraft

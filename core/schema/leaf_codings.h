// The codings, in the sense of core/wire/codings.h, of a schema's leaves. Each is made for one
// visit of one slot, whose spelling it keeps.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/schema/node.h"
#include "core/value/spelling.h"
#include "core/value/value.h"
#include "core/wire/codings.h"

namespace wiretape::schema {

// An integer, an enum or flags. JSON has a 64-bit one as a string.
struct IntegerCoding {
  using Type = int64_t;

  IntegerFormat format;
  Spelling& spelling;
  const Names* names = nullptr;  // Those that JSON uses.

  [[gnu::always_inline]] int64_t Read(ByteReader& in) const {
    return ReadInteger(in, format, spelling);
  }
  [[gnu::always_inline]] void Write(ByteWriter& out, int64_t number) const {
    WriteInteger(out, format, number, spelling);
  }
  Value Show(int64_t number) const;
  void Spell(int64_t number, JsonWriter& json) const;
  Status Load(const Value& value, int64_t& number, Arena& arena) const;
};

// A length or a count in front of what it measures.
struct PrefixCoding {
  using Type = size_t;

  const Length& length;
  Spelling& spelling;

  size_t Read(ByteReader& in) const {
    const int64_t number = ReadInteger(in, length.prefix, spelling);
    if (length.has_arithmetic()) [[unlikely]] {
      return SizeFor(number, in);
    }
    if (number >= 0 || !length.prefix.is_signed) return number;
    in.Reject("a length is negative");
    return 0;
  }
  void Write(ByteWriter& out, size_t size) const {
    const size_t number = length.has_arithmetic() ? NumberFor(size, out) : size;
    if (number > length.prefix.most()) out.Reject("a value is too long for its length field");
    WriteInteger(out, length.prefix, static_cast<int64_t>(number), spelling);
  }

  // These two do the length's arithmetic, and undo it.
  size_t SizeFor(int64_t number, ByteReader& in) const;
  size_t NumberFor(size_t size, ByteWriter& out) const;
};

// A bool that keeps the byte it was sent as.
struct BooleanCoding {
  using Type = bool;

  uint8_t& byte;

  bool Read(ByteReader& in) const {
    byte = in.Read<uint8_t>();
    if (byte > 1) in.NoteNonCanonical("a bool is above 1");
    return byte != 0;
  }
  void Write(ByteWriter& out, bool value) const {
    out.Write<uint8_t>(value ? std::max<uint8_t>(byte, 1) : 0);
  }
};

// Whether any bytes remain. It takes none.
struct RemainderCoding {
  using Type = bool;

  bool Read(ByteReader& in) const { return in.remaining() > 0; }
  void Write(ByteWriter& /*out*/, bool /*present*/) const {}
};

// An unsigned varint of 128 bits, kept as it was sent. JSON has it in decimal.
struct Varint128Coding {
  using Type = std::string_view;
  static constexpr ContentKind kContentKind = ContentKind::kNumbers;

  static int64_t LowBits(Type bytes);

  Type Read(ByteReader& in) const;
  void Write(ByteWriter& out, Type bytes) const;
  Value Show(Type bytes) const;
  Status Load(const Value& value, Type& bytes, Arena& arena) const;
};

// Shared by the forms of RunCoding.
ByteView ReadWithoutPrefix(ByteReader& in, const Length& length, int64_t stated);
void WriteWithoutPrefix(ByteWriter& out, std::string_view bytes, const Length& length,
                        int64_t stated);
Status LoadHex(const Value& value, std::string_view& bytes, Arena& arena);

// A run of bytes: a text, a blob or a UUID. In a bit stream, it starts at a whole byte.
template <ContentKind kContent>
struct RunCoding {
  using Type = std::string_view;
  static constexpr ContentKind kContentKind = kContent;

  const Length& length;
  int64_t stated;  // The length, if a number or an earlier field gives it.
  Spelling& spelling;

  Type Read(ByteReader& in) const {
    if (length.bound != Bound::kPrefix) return AsText(ReadWithoutPrefix(in, length, stated));
    const size_t size = PrefixCoding{length, spelling}.Read(in);
    in.Align();
    return AsText(in.Take(size));
  }

  void Write(ByteWriter& out, Type bytes) const {
    if (length.bound != Bound::kPrefix) {
      WriteWithoutPrefix(out, bytes, length, stated);
      return;
    }
    PrefixCoding{length, spelling}.Write(out, bytes.size());
    out.Align();
    out.Append(AsBytes(bytes));
  }

  Value Show(Type bytes) const {
    return kContent == ContentKind::kUtf8 ? ToValue(bytes) : Value::Hex(AsBytes(bytes));
  }

  void Spell(Type bytes, JsonWriter& json) const {
    if constexpr (kContent == ContentKind::kUtf8) {
      wiretape::Spell(bytes, json);
    } else {
      json.Hex(AsBytes(bytes));
    }
  }

  Status Load(const Value& value, Type& bytes, Arena& arena) const {
    spelling = {};
    return kContent == ContentKind::kUtf8 ? FromValue(value, bytes, arena)
                                          : LoadHex(value, bytes, arena);
  }
};

}  // namespace wiretape::schema

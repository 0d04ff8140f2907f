// The codings, as in leaf_codings.h, of the leaves that only users' schemas have.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/schema/leaf_codings.h"
#include "core/wire/leaf_numbers.h"

namespace wiretape::schema {

// A bool in a bit stream.
struct BitCoding {
  using Type = bool;

  bool Read(ByteReader& in) const { return in.ReadBits(1) != 0; }
  void Write(ByteWriter& out, bool value) const { out.WriteBits(value ? 1 : 0, 1); }
};

// A half, or any float in a bit stream. Its value is its bits.
struct RealBitsCoding {
  using Type = int64_t;

  IntegerFormat format;

  // The bits of the nearest float of this width.
  int64_t BitsFor(double real) const;

  int64_t Read(ByteReader& in) const;
  void Write(ByteWriter& out, int64_t bits) const { WriteInteger(out, format, bits, {}); }
  Value Show(int64_t bits) const;
  Status Load(const Value& value, int64_t& bits, Arena& arena) const;
  LeafNumbers Numbers(int64_t bits) const;
};

// An integer that stands for a real number, which is what JSON has.
struct ScaledCoding {
  using Type = int64_t;

  const Node& node;
  Spelling& spelling;

  // The integer that comes nearest. Nothing if the real is out of range.
  std::optional<int64_t> IntegerFor(double real) const;
  double RealFor(int64_t number) const;

  int64_t Read(ByteReader& in) const { return ReadInteger(in, node.format, spelling); }
  void Write(ByteWriter& out, int64_t number) const {
    WriteInteger(out, node.format, number, spelling);
  }
  Value Show(int64_t number) const { return RealFor(number); }
  Status Load(const Value& value, int64_t& number, Arena& arena) const;
  LeafNumbers Numbers(int64_t number) const;
};

// Text whose length counts units of 16 bits. Its value is its bytes.
struct Utf16Coding {
  using Type = std::string_view;
  static constexpr ContentKind kContentKind = ContentKind::kUtf16;

  const Node& node;
  int64_t stated;  // As in RunCoding.
  Spelling& spelling;

  std::endian order() const;

  Type Read(ByteReader& in) const;
  void Write(ByteWriter& out, Type bytes) const;
  Value Show(Type bytes) const;
  Status Load(const Value& value, Type& bytes, Arena& arena) const;
};

// Bytes or a number that must be just so. Its value is that number.
struct ConstantCoding {
  using Type = int64_t;

  const Node& node;
  Spelling& spelling;

  int64_t Read(ByteReader& in) const;
  void Write(ByteWriter& out, int64_t number) const;
};

// A header's length field. Its value is the size of the whole message. The Walker writes it, since
// that size is known only at the end.
struct MessageLengthCoding {
  using Type = int64_t;

  const Node& node;
  Spelling& spelling;
  bool must_match;  // Whether the bytes are the whole message, and no more.

  int64_t Read(ByteReader& in) const;
  void Write(ByteWriter& /*out*/, int64_t /*size*/) const {}
};

// Starts or ends a bit stream, or with no order only goes on to the next whole byte.
struct StreamCoding {
  using Type = bool;

  std::optional<BitOrder> order;

  bool Read(ByteReader& in) const;
  void Write(ByteWriter& out, bool /*nothing*/) const;
};

// Whether the bytes end where a section could start. It takes none, but for a stream's padding.
struct AbsenceCoding {
  using Type = bool;

  bool Read(ByteReader& in) const {
    in.Align();
    return in.remaining() == 0;
  }
  void Write(ByteWriter& /*out*/, bool /*is_absent*/) const {}
};

}  // namespace wiretape::schema

// The integer types of the language, and how each lies on the wire.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "core/base/bytes.h"
#include "core/wire/byte_reader.h"
#include "core/wire/byte_writer.h"

namespace wiretape::schema {

// Every integer is held in an int64_t. An unsigned one of 64 bits is held as its bit pattern.
struct IntegerFormat {
  // The last three lie in a bit stream.
  enum class Encoding : uint8_t {
    kBigEndian,
    kLittleEndian,
    kVarint,
    kZigzag,
    kPacked,
    kPackedVarint,
    kPackedZigzag
  };

  Encoding encoding = Encoding::kBigEndian;
  uint8_t bits = 8;
  bool is_signed = false;

  bool has_fixed_width() const { return encoding <= Encoding::kLittleEndian; }
  bool is_packed() const { return encoding >= Encoding::kPacked; }

  // The same type in a bit stream.
  IntegerFormat Packed() const;

  // Whether a number from 0 to 127, as most are, is sent as the one byte of that value.
  bool is_plain_when_small() const {
    return encoding == Encoding::kVarint || (bits == 8 && has_fixed_width());
  }

  // The range of the type.
  int64_t least() const { return is_signed ? INT64_MIN >> (64 - bits) : 0; }
  uint64_t most() const { return UINT64_MAX >> (64 - bits + (is_signed ? 1 : 0)); }
  bool Holds(int64_t number) const {
    return number >= least() && std::cmp_less_equal(number, most());
  }
};

// Nothing if no integer type has that name. `order` is for a name without "be" or "le".
std::optional<IntegerFormat> IntegerNamed(std::string_view name, std::endian order);

// How a value was sent, if that may not be how a writer would send it: a varint that is padded or
// has bits beyond its type, or a bool above 1.
struct Spelling {
  uint8_t size = 0;  // 0 for the usual spelling.
  uint8_t last_byte = 0;
};

namespace internal {

// For a packed format, or a fixed one whose width no C++ integer has.
uint64_t ReadUnusual(ByteReader& in, IntegerFormat format);
void WriteUnusual(ByteWriter& out, IntegerFormat format, int64_t number);

template <typename T>
[[gnu::always_inline]] inline uint64_t ReadFixed(ByteReader& in, IntegerFormat format) {
  return format.encoding == IntegerFormat::Encoding::kBigEndian ? in.ReadBig<T>() : in.Read<T>();
}

template <typename T>
[[gnu::always_inline]] inline void WriteFixed(ByteWriter& out, IntegerFormat format,
                                              uint64_t bits) {
  if (format.encoding == IntegerFormat::Encoding::kBigEndian) {
    out.WriteBig(static_cast<T>(bits));
  } else {
    out.Write(static_cast<T>(bits));
  }
}

[[gnu::always_inline]] inline uint64_t ReadBits(ByteReader& in, IntegerFormat format,
                                                Spelling& spelling) {
  if (format.has_fixed_width()) {
    if (format.bits == 8) return in.Read<uint8_t>();
    if (format.bits == 16) return ReadFixed<uint16_t>(in, format);
    if (format.bits == 32) return ReadFixed<uint32_t>(in, format);
    return format.bits == 64 ? ReadFixed<uint64_t>(in, format) : ReadUnusual(in, format);
  }
  if (format.is_packed()) [[unlikely]] {
    return ReadUnusual(in, format);
  }
  const ByteView before = in.rest();
  const uint64_t bits = format.bits == 32 ? in.ReadVarint<uint32_t>() : in.ReadVarint<uint64_t>();
  if (in.outcome() == Outcome::kNonCanonical) [[unlikely]] {
    const size_t size = before.size() - in.remaining();
    spelling = {static_cast<uint8_t>(size), before[size - 1]};
  }
  return format.encoding == IntegerFormat::Encoding::kZigzag ? (bits >> 1) ^ -(bits & 1) : bits;
}

void WriteAsSpelt(ByteWriter& out, uint64_t bits, Spelling spelling);

}  // namespace internal

// Takes the low `width` bits as a two's-complement number.
constexpr int64_t SignExtended(uint64_t bits, int width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// Notes in `spelling` how the number was sent, if the message is non-canonical.
[[gnu::always_inline]] inline int64_t ReadInteger(ByteReader& in, IntegerFormat format,
                                                  Spelling& spelling) {
  if (format.is_plain_when_small() && in.remaining() > 0 && in.rest()[0] < 0x80)
    return in.Read<uint8_t>();
  const uint64_t bits = internal::ReadBits(in, format, spelling);
  return format.is_signed ? SignExtended(bits, format.bits) : static_cast<int64_t>(bits);
}

// Writes the number as `spelling` says that it was sent. It must fit the format.
[[gnu::always_inline]] inline void WriteInteger(ByteWriter& out, IntegerFormat format,
                                                int64_t number, Spelling spelling) {
  auto bits = static_cast<uint64_t>(number);
  if (bits < 0x80 && format.is_plain_when_small() && spelling.size == 0) {
    out.Write(static_cast<uint8_t>(bits));
    return;
  }
  if (format.has_fixed_width()) {
    if (format.bits == 8) {
      out.Write(static_cast<uint8_t>(bits));
      return;
    }
    if (format.bits == 16) {
      internal::WriteFixed<uint16_t>(out, format, bits);
      return;
    }
    if (format.bits == 32) {
      internal::WriteFixed<uint32_t>(out, format, bits);
      return;
    }
    if (format.bits == 64) {
      internal::WriteFixed<uint64_t>(out, format, bits);
      return;
    }
  }
  if (format.has_fixed_width() || format.is_packed()) [[unlikely]] {
    internal::WriteUnusual(out, format, number);
    return;
  }
  if (format.encoding == IntegerFormat::Encoding::kZigzag) {
    bits = number < 0 ? ~(bits << 1) : bits << 1;
  }
  if (format.bits == 32) bits = static_cast<uint32_t>(bits);
  if (spelling.size != 0) [[unlikely]] {
    internal::WriteAsSpelt(out, bits, spelling);
    return;
  }
  out.WriteVarint(bits);
}

}  // namespace wiretape::schema

#include "core/schema/rare_codings.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/utf16.h"
#include "core/wire/half.h"

namespace wiretape::schema {
namespace {

// For a format of 16 or 32 bits.
float SingleOf(IntegerFormat format, int64_t bits) {
  if (format.bits == 16) return HalfToFloat(static_cast<uint16_t>(bits));
  return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

int64_t BitsOfSingle(IntegerFormat format, float real) {
  return format.bits == 16 ? FloatToHalf(real) : std::bit_cast<uint32_t>(real);
}

}  // namespace

int64_t RealBitsCoding::BitsFor(double real) const {
  if (format.bits == 64) return std::bit_cast<int64_t>(real);
  return BitsOfSingle(format, static_cast<float>(real));
}

int64_t RealBitsCoding::Read(ByteReader& in) const {
  Spelling unused;
  return ReadInteger(in, format, unused);
}

Value RealBitsCoding::Show(int64_t bits) const {
  return format.bits == 64 ? ToValue(std::bit_cast<double>(bits)) : ToValue(SingleOf(format, bits));
}

Status RealBitsCoding::Load(const Value& value, int64_t& bits, Arena& arena) const {
  double wide = 0;
  float single = 0;
  Status status =
      format.bits == 64 ? FromValue(value, wide, arena) : FromValue(value, single, arena);
  bits = format.bits == 64 ? std::bit_cast<int64_t>(wide) : BitsOfSingle(format, single);
  return status;
}

LeafNumbers RealBitsCoding::Numbers(int64_t bits) const {
  return NumbersOf(format.bits == 64 ? std::bit_cast<double>(bits) : SingleOf(format, bits));
}

std::optional<int64_t> ScaledCoding::IntegerFor(double real) const {
  const Scale& scale = node.scale;
  const double number = std::round((real - scale.lowest) * scale.steps / scale.span);
  const bool fits = number >= static_cast<double>(node.format.least()) &&
                    number <= static_cast<double>(node.format.most());
  return fits ? std::optional(static_cast<int64_t>(number)) : std::nullopt;
}

double ScaledCoding::RealFor(int64_t number) const {
  return node.scale.lowest + static_cast<double>(number) * node.scale.span / node.scale.steps;
}

Status ScaledCoding::Load(const Value& value, int64_t& number, Arena& arena) const {
  spelling = {};
  double real = 0;
  if (Status loaded = FromValue(value, real, arena); !loaded) return loaded;
  const std::optional<int64_t> nearest = IntegerFor(real);
  if (!nearest) {
    return Expected(fmt::format("a number from {} to {}", RealFor(node.format.least()),
                                RealFor(static_cast<int64_t>(node.format.most()))),
                    value);
  }
  number = *nearest;
  return {};
}

LeafNumbers ScaledCoding::Numbers(int64_t number) const {
  LeafNumbers numbers = NumbersOf(RealFor(number));
  numbers.step = node.scale.span / node.scale.steps;
  return numbers;
}

std::endian Utf16Coding::order() const {
  return node.format.encoding == IntegerFormat::Encoding::kBigEndian ? std::endian::big
                                                                     : std::endian::little;
}

std::string_view Utf16Coding::Read(ByteReader& in) const {
  if (stated < 0) in.Reject("a length is negative");
  const size_t units =
      node.length.bound == Bound::kPrefix ? PrefixCoding{node.length, spelling}.Read(in) : stated;
  in.Align();
  return AsText(in.Take(2 * std::min<size_t>(units, UINT32_MAX)));
}

void Utf16Coding::Write(ByteWriter& out, Type bytes) const {
  if (bytes.size() % 2 != 0) out.Reject("UTF-16 must have an even number of bytes");
  if (node.length.bound != Bound::kPrefix) {
    WriteWithoutPrefix(out, bytes, node.length, 2 * std::clamp<int64_t>(stated, -1, UINT32_MAX));
    return;
  }
  PrefixCoding{node.length, spelling}.Write(out, bytes.size() / 2);
  out.Align();
  out.Append(AsBytes(bytes));
}

Value Utf16Coding::Show(Type bytes) const {
  const std::optional<std::string> text = Utf16ToUtf8(AsBytes(bytes), order());
  return text ? Value(*text) : Value::Object({{"hex", Value::Hex(AsBytes(bytes))}});
}

Status Utf16Coding::Load(const Value& value, Type& bytes, Arena& arena) const {
  spelling = {};
  if (value.is_object()) return LoadHex(value["hex"], bytes, arena);
  const std::optional<Buffer> units = Utf8ToUtf16(value.text(), order());
  if (!value.is_string() || !units) return Expected("a string", value);
  bytes = AsText(arena.Copy(*units));
  return {};
}

int64_t ConstantCoding::Read(ByteReader& in) const {
  if (node.sentinel.empty()) {
    const int64_t number = ReadInteger(in, node.format, spelling);
    if (number != node.length.number)
      in.Reject(fmt::format("expected {}, got {}", node.length.number, number));
    return number;
  }
  in.Align();
  // A stream is known to be wrong from its first wrong byte on.
  const ByteView start = in.rest().first(std::min(in.remaining(), node.sentinel.size()));
  if (!AsText(node.sentinel).starts_with(AsText(start)))
    in.Reject(fmt::format("expected the bytes {}, got {}", ToHex(node.sentinel), ToHex(start)));
  in.Take(node.sentinel.size());
  return 0;
}

void ConstantCoding::Write(ByteWriter& out, int64_t /*number*/) const {
  if (node.sentinel.empty()) {
    WriteInteger(out, node.format, node.length.number, spelling);
    return;
  }
  out.Align();
  out.Append(node.sentinel);
}

int64_t MessageLengthCoding::Read(ByteReader& in) const {
  size_t size = std::min<size_t>(PrefixCoding{node.length, spelling}.Read(in), UINT32_MAX);
  if (node.kind == Node::Kind::kRestLength) size += in.offset();
  const size_t actual = in.offset() + in.remaining();
  if (must_match && size != actual)
    in.Reject(fmt::format("it says that the message has {} bytes, and it has {}", size, actual));
  return static_cast<int64_t>(size);
}

bool StreamCoding::Read(ByteReader& in) const {
  in.Align();
  if (order) in.SetBitOrder(*order);
  return false;
}

void StreamCoding::Write(ByteWriter& out, bool /*nothing*/) const {
  out.Align();
  if (order) out.SetBitOrder(*order);
}

}  // namespace wiretape::schema

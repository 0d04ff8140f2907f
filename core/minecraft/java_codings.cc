#include "core/minecraft/java_codings.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "core/base/utf16.h"

namespace wiretape::minecraft {
namespace {

constexpr size_t kUnitBytes = 2;

// Turns UTF-8 into the bytes of the wire. It gives nothing for text that is not valid.
using TextEncoder = std::optional<Buffer> (*)(std::string_view text);

std::optional<Buffer> ToUtf16(std::string_view text) { return Utf8ToUtf16(text, std::endian::big); }

// Such text is the same in UTF-8 and in modified UTF-8. Nearly all is, and is spared converting.
bool IsAsciiWithoutZero(std::string_view text) {
  return std::ranges::all_of(AsBytes(text), [](uint8_t byte) { return byte != 0 && byte < 0x80; });
}

std::optional<Buffer> ToModifiedUtf8(std::string_view text) {
  if (IsAsciiWithoutZero(text)) return ToBuffer(AsBytes(text));
  const std::optional<Buffer> utf16 = ToUtf16(text);
  if (!utf16) return std::nullopt;
  std::string bytes;
  for (size_t at = 0; at < utf16->size(); at += kUnitBytes) {
    const auto unit = LoadBig<uint16_t>(&(*utf16)[at]);
    if (unit == 0) {
      bytes += "\xc0\x80";
    } else {
      AppendUtf8(bytes, unit);
    }
  }
  return ToBuffer(AsBytes(bytes));
}

// It checks nothing: bytes that are not well formed give units that do not encode back to them.
std::vector<uint16_t> UnitsOfModifiedUtf8(ByteView bytes) {
  std::vector<uint16_t> units;
  for (const uint8_t byte : bytes) {
    const int leading_ones = std::countl_one(byte);
    const int payload = byte & (0x7f >> leading_ones);
    const bool continues_unit = leading_ones == 1 && !units.empty();
    if (continues_unit) {
      units.back() = static_cast<uint16_t>(units.back() << 6 | payload);
    } else {
      units.push_back(static_cast<uint16_t>(payload));
    }
  }
  return units;
}

Value AsHexObject(std::string_view bytes) {
  return Value::Object({{"hex", Value::Hex(AsBytes(bytes))}});
}

Status LoadWith(const Value& value, std::string_view& bytes, Arena& arena, TextEncoder encode) {
  if (Status loaded = FromValue(value, bytes, arena); !loaded) return loaded;
  const bool was_given_as_hex = value.is_object();
  if (was_given_as_hex) return {};
  const std::optional<Buffer> encoded = encode(bytes);
  if (!encoded) return Expected("text in UTF-8", value);
  bytes = AsText(arena.Copy(*encoded));
  return {};
}

struct BitRange {
  int shift;
  int width;
};

// Where x, y and z lie in a position.
std::array<BitRange, 3> PositionBits(bool y_is_last) {
  if (y_is_last) return {{{38, 26}, {0, 12}, {12, 26}}};
  return {{{38, 26}, {26, 12}, {0, 26}}};
}

// A packed velocity is a zero byte, or a word of 48 bits. From its lowest bit up, that has two bits
// of the scale, a flag for a varint with the rest of the scale, and a step for each axis.
struct Steps {
  uint64_t scale = 0;
  std::array<uint16_t, 3> steps{};
};

constexpr int kLowScaleBits = 2;
constexpr uint64_t kLowScaleMask = 3;
constexpr uint64_t kScaleContinues = 4;
constexpr uint64_t kLargestScale = (uint64_t{1} << (32 + kLowScaleBits)) - 1;
constexpr uint16_t kStepMask = 0x7fff;

constexpr int ShiftOfStep(int axis) { return 3 + 15 * axis; }

Steps ReadSteps(ByteReader& in) {
  uint64_t word = in.Read<uint8_t>();
  if (word == 0) return {};
  word |= uint64_t{in.Read<uint8_t>()} << 8;
  word |= uint64_t{in.ReadBig<uint32_t>()} << 16;
  Steps read{.scale = word & kLowScaleMask};
  if ((word & kScaleContinues) != 0) {
    read.scale |= uint64_t{in.ReadVarint<uint32_t>()} << kLowScaleBits;
    if (read.scale <= kLowScaleMask) in.NoteNonCanonical("a velocity's scale is padded");
  }
  for (int axis = 0; axis < 3; ++axis) read.steps[axis] = word >> ShiftOfStep(axis) & kStepMask;
  return read;
}

}  // namespace

Value ShowModifiedUtf8(std::string_view bytes) {
  if (IsAsciiWithoutZero(bytes)) return bytes;
  const std::vector<uint16_t> units = UnitsOfModifiedUtf8(AsBytes(bytes));
  const ByteView utf16(reinterpret_cast<const uint8_t*>(units.data()), kUnitBytes * units.size());
  const std::optional<std::string> text = Utf16ToUtf8(utf16, std::endian::native);
  if (text && ToModifiedUtf8(*text) == ToBuffer(AsBytes(bytes))) return *text;
  return AsHexObject(bytes);
}

Value ShowUtf16(std::string_view bytes) {
  const std::optional<std::string> text = Utf16ToUtf8(AsBytes(bytes), std::endian::big);
  return text ? Value(*text) : AsHexObject(bytes);
}

Status LoadModifiedUtf8(const Value& value, std::string_view& bytes, Arena& arena) {
  return LoadWith(value, bytes, arena, ToModifiedUtf8);
}

Status LoadUtf16(const Value& value, std::string_view& bytes, Arena& arena) {
  return LoadWith(value, bytes, arena, ToUtf16);
}

std::array<int32_t, 3> PackedPosition::Unpack(int64_t word) const {
  const std::array<BitRange, 3> ranges = PositionBits(y_is_last);
  std::array<int32_t, 3> position{};
  for (size_t axis = 0; axis < position.size(); ++axis) {
    const auto [shift, width] = ranges[axis];
    // Moving the bits to the top and back extends their sign.
    position[axis] = static_cast<int32_t>(word << (64 - shift - width) >> (64 - width));
  }
  return position;
}

Status PackedPosition::Load(const Value& value, int64_t& word, Arena& arena) const {
  std::array<int32_t, 3> position{};
  if (Status loaded = FromValue(value, position, arena); !loaded) return loaded;
  const std::array<BitRange, 3> ranges = PositionBits(y_is_last);
  for (size_t axis = 0; axis < position.size(); ++axis) {
    const auto [shift, width] = ranges[axis];
    word |= (position[axis] & ((int64_t{1} << width) - 1)) << shift;
  }
  if (Unpack(word) != position) return Expected("a position of 26, 12 and 26 bits", value);
  return {};
}

std::array<double, 3> PackedVelocity::Unpack(Type bytes) {
  constexpr double kTopStep = 32766;
  ByteReader in(AsBytes(bytes));
  const Steps read = ReadSteps(in);
  std::array<double, 3> velocity{};
  for (size_t axis = 0; axis < 3 && read.scale != 0; ++axis) {
    velocity[axis] = (std::min<double>(read.steps[axis], kTopStep) * 2 / kTopStep - 1) *
                     static_cast<double>(read.scale);
  }
  return velocity;
}

std::string_view PackedVelocity::Read(ByteReader& in) const {
  const ByteView before = in.rest();
  ReadSteps(in);
  return in.failed() ? "" : AsText(before.first(before.size() - in.remaining()));
}

Value PackedVelocity::Show(Type bytes) const {
  ByteReader in(AsBytes(bytes));
  const Steps read = ReadSteps(in);
  return Value::Object(
      {{"scale", read.scale}, {"steps", ToValue(read.steps)}, {"value", ToValue(Unpack(bytes))}});
}

Status PackedVelocity::Load(const Value& value, Type& bytes, Arena& arena) const {
  const Result<uint64_t> scale = IntegerFromValue(value["scale"], 0, kLargestScale);
  std::array<uint16_t, 3> steps{};
  if (!scale || !FromValue(value["steps"], steps, arena) || std::ranges::max(steps) > kStepMask) {
    return Expected(R"(a "scale" and three "steps" of 15 bits)", value);
  }
  const bool scale_continues = *scale > kLowScaleMask;
  uint64_t word = (*scale & kLowScaleMask) | (scale_continues ? kScaleContinues : 0);
  for (int axis = 0; axis < 3; ++axis) word |= uint64_t{steps[axis]} << ShiftOfStep(axis);
  if (word == 0) return {};
  if ((word & 0xff) == 0) return Expected("a velocity whose first byte is not 0", value);
  ByteWriter out;
  out.Write(static_cast<uint16_t>(word));
  out.WriteBig(static_cast<uint32_t>(word >> 16));
  if (scale_continues) out.WriteVarint(*scale >> kLowScaleBits);
  bytes = AsText(arena.Copy(out.bytes()));
  return {};
}

}  // namespace wiretape::minecraft

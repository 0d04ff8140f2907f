#include "core/minecraft/java_codings.h"

namespace wiretape::minecraft {
namespace {

std::u16string ToUnits(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const char32_t character = TakeCharacter(text).value_or(U'\ufffd');
    if (character >= 0x10000) units += static_cast<char16_t>(0xd7c0 + (character >> 10));
    units += static_cast<char16_t>(character >= 0x10000 ? 0xdc00 | (character & 0x3ff) : character);
  }
  return units;
}

std::string FromUnits(std::u16string_view units) {
  std::string text;
  for (size_t i = 0; i < units.size(); ++i) {
    char32_t character = units[i];
    if (character >> 10 == 0x36 && i + 1 < units.size() && units[i + 1] >> 10 == 0x37) {
      character = 0x10000 + ((character & 0x3ff) << 10) + (units[++i] & 0x3ff);
    }
    AppendUtf8(text, character);
  }
  return text;
}

std::string ToModifiedUtf8(std::string_view text) {
  std::string bytes;
  for (const char16_t unit : ToUnits(text))
    unit == 0 ? static_cast<void>(bytes += "\xc0\x80") : AppendUtf8(bytes, unit);
  return bytes;
}

std::string ToUtf16(std::string_view text) {
  std::string bytes;
  for (const char16_t unit : ToUnits(text))
    bytes += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  return bytes;
}

Value ShowIfExact(std::string_view bytes, std::u16string_view units,
                  std::string (*encode)(std::string_view)) {
  std::string text = FromUnits(units);
  if (IsUtf8(text) && encode(text) == bytes) return text;
  return Value::Object({{"hex", Value::Hex(AsBytes(bytes))}});
}

Status LoadWith(const Value& value, std::string_view& bytes, Arena& arena,
                std::string (*encode)(std::string_view)) {
  Status loaded = FromValue(value, bytes, arena);
  if (loaded && !value.is_object()) bytes = AsText(arena.Copy(AsBytes(encode(bytes))));
  return loaded;
}

// The shift and width of x, y and z in a position.
std::array<std::pair<int, int>, 3> PositionBits(bool y_is_last) {
  return {{{38, 26}, {y_is_last ? 0 : 26, 12}, {y_is_last ? 12 : 0, 26}}};
}

struct Steps {
  uint64_t scale = 0;
  std::array<uint16_t, 3> steps{};
};

constexpr uint64_t kScaleContinues = 4;
constexpr uint16_t kStepMask = 0x7fff;

Steps ReadSteps(ByteReader& in) {
  uint64_t word = in.Read<uint8_t>();
  if (word == 0) return {};
  word |= uint64_t{in.Read<uint8_t>()} << 8;
  word |= uint64_t{in.ReadBig<uint32_t>()} << 16;
  Steps read{word & 3};
  if ((word & kScaleContinues) != 0) {
    read.scale |= uint64_t{in.ReadVarint<uint32_t>()} << 2;
    if (read.scale < 4) in.NoteNonCanonical("a velocity's scale is padded");
  }
  for (int axis = 0; axis < 3; ++axis) read.steps[axis] = word >> (3 + 15 * axis) & kStepMask;
  return read;
}

}  // namespace

Value ShowModifiedUtf8(std::string_view bytes) {
  std::u16string units;
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte >> 6 == 2 && !units.empty()) {
      units.back() = static_cast<char16_t>(units.back() << 6 | (byte & 0x3f));
    } else {
      units += static_cast<char16_t>(byte & (0x7f >> std::countl_one(byte)));
    }
  }
  return ShowIfExact(bytes, units, ToModifiedUtf8);
}

Value ShowUtf16(std::string_view bytes) {
  std::u16string units;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2)
    units += LoadBig<char16_t>(&AsBytes(bytes)[at]);
  return ShowIfExact(bytes, units, ToUtf16);
}

Status LoadModifiedUtf8(const Value& value, std::string_view& bytes, Arena& arena) {
  return LoadWith(value, bytes, arena, ToModifiedUtf8);
}
Status LoadUtf16(const Value& value, std::string_view& bytes, Arena& arena) {
  return LoadWith(value, bytes, arena, ToUtf16);
}

std::array<int32_t, 3> PackedPosition::Unpack(int64_t word) const {
  std::array<int32_t, 3> position{};
  for (size_t axis = 0; const auto& [shift, width] : PositionBits(y_is_last)) {
    position[axis++] = static_cast<int32_t>(word << (64 - shift - width) >> (64 - width));
  }
  return position;
}

Status PackedPosition::Load(const Value& value, int64_t& word, Arena& arena) const {
  std::array<int32_t, 3> position{};
  if (Status loaded = FromValue(value, position, arena); !loaded) return loaded;
  for (size_t axis = 0; const auto& [shift, width] : PositionBits(y_is_last)) {
    word |= (position[axis++] & ((int64_t{1} << width) - 1)) << shift;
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
  const Result<uint64_t> scale = IntegerFromValue(value["scale"], 0, (uint64_t{1} << 34) - 1);
  std::array<uint16_t, 3> steps{};
  if (!scale || !FromValue(value["steps"], steps, arena) || std::ranges::max(steps) > kStepMask) {
    return Expected(R"(a "scale" and three "steps" of 15 bits)", value);
  }
  uint64_t word = (*scale & 3) | (*scale > 3 ? kScaleContinues : 0);
  for (int axis = 0; axis < 3; ++axis) word |= uint64_t{steps[axis]} << (3 + 15 * axis);
  if (word == 0) return {};
  if ((word & 0xff) == 0) return Expected("a velocity whose first byte is not 0", value);
  ByteWriter out;
  out.Write(static_cast<uint16_t>(word));
  out.WriteBig(static_cast<uint32_t>(word >> 16));
  if (*scale > 3) out.WriteVarint(*scale >> 2);
  bytes = AsText(arena.Copy(out.bytes()));
  return {};
}

}  // namespace wiretape::minecraft

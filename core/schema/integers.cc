#include "core/schema/integers.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/text.h"

namespace wiretape::schema {
namespace {

using enum IntegerFormat::Encoding;

constexpr auto kVarints = std::to_array<std::pair<std::string_view, IntegerFormat>>({
    {"varint", {kVarint, 32, true}},
    {"varlong", {kVarint, 64, true}},
    {"uvarint", {kVarint, 32, false}},
    {"uvarlong", {kVarint, 64, false}},
    {"zigzag32", {kZigzag, 32, true}},
    {"zigzag64", {kZigzag, 64, true}},
});

// Its groups of eight bits are gathered, so that ByteReader can judge them as it does any varint.
uint64_t ReadPackedVarint(ByteReader& in, int bits) {
  constexpr size_t kLongestVarint = 10;
  std::array<uint8_t, kLongestVarint> groups{};
  const size_t most = bits == 64 ? kLongestVarint : kLongestVarint / 2;
  for (size_t i = 0; i < most; ++i) {
    groups[i] = static_cast<uint8_t>(in.ReadBits(8));
    if (groups[i] < 0x80) break;
  }
  ByteReader gathered(groups);
  const uint64_t value =
      bits == 64 ? gathered.ReadVarint<uint64_t>() : gathered.ReadVarint<uint32_t>();
  if (gathered.failed()) in.Reject(gathered.cause());
  if (gathered.outcome() == Outcome::kNonCanonical) in.NoteNonCanonical(gathered.cause());
  return value;
}

}  // namespace

IntegerFormat IntegerFormat::Packed() const {
  if (is_packed()) return *this;
  if (has_fixed_width()) return {kPacked, bits, is_signed};
  return {encoding == kVarint ? kPackedVarint : kPackedZigzag, bits, is_signed};
}

std::optional<IntegerFormat> IntegerNamed(std::string_view name, std::endian order) {
  for (const auto& [varint_name, format] : kVarints) {
    if (name == varint_name) return format;
  }
  if (!name.starts_with('u') && !name.starts_with('i')) return std::nullopt;
  std::string_view width = name.substr(1);
  const bool states_order = width.ends_with("be") || width.ends_with("le");
  if (states_order) {
    order = width.ends_with("le") ? std::endian::little : std::endian::big;
    width.remove_suffix(2);
  }
  const uint8_t bits = ParseNumber<uint8_t>(width).value_or(0);
  const bool has_order = bits > 8 && bits % 8 == 0;
  if (bits == 0 || bits > 64 || width.starts_with('0') || (states_order && !has_order))
    return std::nullopt;
  return IntegerFormat{has_order && order == std::endian::little ? kLittleEndian : kBigEndian, bits,
                       name.starts_with('i')};
}

uint64_t internal::ReadUnusual(ByteReader& in, IntegerFormat format) {
  if (format.encoding == kPacked) return in.ReadBits(format.bits);
  if (format.is_packed()) {
    const uint64_t bits = ReadPackedVarint(in, format.bits);
    return format.encoding == kPackedZigzag ? (bits >> 1) ^ -(bits & 1) : bits;
  }
  const ByteView bytes = in.Take(format.bits / 8);
  uint64_t bits = 0;
  for (size_t i = 0; i < bytes.size(); ++i)
    bits = bits << 8 | bytes[format.encoding == kBigEndian ? i : bytes.size() - 1 - i];
  return bits;
}

void internal::WriteUnusual(ByteWriter& out, IntegerFormat format, int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  if (format.encoding == kPacked) {
    out.WriteBits(bits, format.bits);
    return;
  }
  if (format.is_packed()) {
    ByteWriter groups;
    format.encoding = format.encoding == kPackedVarint ? kVarint : kZigzag;
    WriteInteger(groups, format, number, {});
    for (const uint8_t group : groups.bytes()) out.WriteBits(group, 8);
    return;
  }
  const int size = format.bits / 8;
  for (int i = 0; i < size; ++i)
    out.Write(static_cast<uint8_t>(bits >> 8 * (format.encoding == kBigEndian ? size - 1 - i : i)));
}

void internal::WriteAsSpelt(ByteWriter& out, uint64_t bits, Spelling spelling) {
  for (int i = 1; i < spelling.size; ++i, bits >>= 7) out.Write(static_cast<uint8_t>(bits | 0x80));
  out.Write(spelling.last_byte);
}

}  // namespace wiretape::schema

#include "core/schema/integers.h"

#include <array>

namespace wiretape::schema {
namespace {

using enum IntegerFormat::Encoding;

constexpr auto kFormats = std::to_array<std::pair<std::string_view, IntegerFormat>>({
    {"u8", {kBigEndian, 8, false}},
    {"i8", {kBigEndian, 8, true}},
    {"u16", {kBigEndian, 16, false}},
    {"i16", {kBigEndian, 16, true}},
    {"u32", {kBigEndian, 32, false}},
    {"i32", {kBigEndian, 32, true}},
    {"u64", {kBigEndian, 64, false}},
    {"i64", {kBigEndian, 64, true}},
    {"varint", {kVarint, 32, true}},
    {"varlong", {kVarint, 64, true}},
    {"uvarint", {kVarint, 32, false}},
    {"uvarlong", {kVarint, 64, false}},
    {"zigzag32", {kZigzag, 32, true}},
    {"zigzag64", {kZigzag, 64, true}},
});

}  // namespace

std::optional<IntegerFormat> IntegerNamed(std::string_view name, std::endian order) {
  for (auto [stem, format] : kFormats) {
    if (!name.starts_with(stem)) continue;
    const std::string_view suffix = name.substr(stem.size());
    const bool has_order = format.has_fixed_width() && format.bits > 8;
    if (!suffix.empty() && !(has_order && (suffix == "be" || suffix == "le"))) continue;
    const bool is_little = suffix == "le" || (suffix.empty() && order == std::endian::little);
    if (has_order && is_little) format.encoding = kLittleEndian;
    return format;
  }
  return std::nullopt;
}

void internal::WriteAsSpelt(ByteWriter& out, uint64_t bits, Spelling spelling) {
  for (int i = 1; i < spelling.size; ++i, bits >>= 7) out.Write(static_cast<uint8_t>(bits | 0x80));
  out.Write(spelling.last_byte);
}

}  // namespace wiretape::schema

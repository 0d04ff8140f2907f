#include "core/schema/type_names.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/near_miss.h"
#include "core/base/text.h"

namespace wiretape::schema {
namespace {

constexpr std::string_view kBuiltInNames =
    "u8 u16 u32 u64 i8 i16 i32 i64 f16 f32 f64 varint varlong uvarint uvarlong zigzag32 zigzag64 "
    "bool uuid rest nothing text utf16 bytes sized enum flags bits match opaque invalid scaled "
    "quantized const stream whole_length rest_length";

constexpr auto kForeignNames = std::to_array<std::pair<Word, Word>>({
    {"byte", "u8"},      {"uint8", "u8"},     {"int8", "i8"},      {"ushort", "u16"},
    {"uint16", "u16"},   {"short", "i16"},    {"int16", "i16"},    {"uint", "u32"},
    {"uint32", "u32"},   {"int", "i32"},      {"int32", "i32"},    {"ulong", "u64"},
    {"uint64", "u64"},   {"long", "i64"},     {"int64", "i64"},    {"half", "f16"},
    {"float", "f32"},    {"double", "f64"},   {"boolean", "bool"}, {"string", "text(u16)"},
    {"void", "nothing"}, {"switch", "match"}, {"union", "match"},  {"zigzag", "zigzag32"},
});

}  // namespace

std::string NearType(Word word, std::vector<Word> defined) {
  const Word stem = word.ends_with("_t") ? word.substr(0, word.size() - 2) : word;
  const auto foreign = std::ranges::find(kForeignNames, stem, &std::pair<Word, Word>::first);
  if (foreign != kForeignNames.end()) return "; did you mean " + Quoted(foreign->second) + "?";
  std::ranges::copy(Split(kBuiltInNames, ' '), std::back_inserter(defined));
  if (std::ranges::count(defined, word) > 0) return "";
  return DidYouMean(word, defined);
}

}  // namespace wiretape::schema

#include "conformance/loaded/leaf_values.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

namespace wiretape::loaded {

int64_t DrawInteger(schema::IntegerFormat format, Mood mood, Random& random) {
  constexpr uint64_t kSmallValues = 100;
  if (mood == Mood::kLeast) return format.least();
  if (mood == Mood::kGreatest) return static_cast<int64_t>(format.most());
  if (mood == Mood::kSmall)
    return static_cast<int64_t>(random.Below(std::min(format.most(), kSmallValues) + 1));
  const uint64_t bits = random.Next() >> (64 - format.bits);
  return format.is_signed ? schema::SignExtended(bits, format.bits) : static_cast<int64_t>(bits);
}

double DrawReal(int bits, Mood mood, Random& random) {
  constexpr double kGreatestHalf = 65504;
  const double greatest = bits == 16 ? kGreatestHalf : std::numeric_limits<float>::max();
  if (mood == Mood::kLeast) return -greatest;
  if (mood == Mood::kGreatest) return greatest;
  if (mood == Mood::kSmall || bits == 16) return static_cast<double>(random.Between(-400, 400)) / 4;
  // It needs all the places that the type has.
  const int places =
      bits == 32 ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits;
  const int64_t steps = schema::SignExtended(random.Next(), places) | 1;
  return static_cast<double>(steps) / static_cast<double>(int64_t{1} << (places / 2));
}

std::string DrawText(size_t size, int avoided, Mood mood, Random& random) {
  constexpr std::array<std::string_view, 8> kPieces = {"a", "e", "Z", "7", "_", "é", "名", "🚀"};
  constexpr size_t kAsciiPieces = 5;
  std::string text;
  while (text.size() < size) {
    const std::string_view piece =
        kPieces[random.Below(mood == Mood::kWide ? kPieces.size() : kAsciiPieces)];
    const bool is_avoided = avoided >= 0 && piece.contains(static_cast<char>(avoided));
    if (!is_avoided && text.size() + piece.size() <= size) text += piece;
  }
  return text;
}

std::string DrawUtf16(size_t units, std::endian order, Random& random) {
  constexpr std::u16string_view kUnits = u"aeZ7é名";
  std::string bytes;
  for (size_t i = 0; i < units; ++i) {
    const char16_t unit = random.Pick(kUnits);
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes += order == std::endian::big ? high : low;
    bytes += order == std::endian::big ? low : high;
  }
  return bytes;
}

}  // namespace wiretape::loaded

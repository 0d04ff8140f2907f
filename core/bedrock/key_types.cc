#include "core/bedrock/key_types.h"

#include <array>

namespace wiretape::bedrock {

std::optional<DataEntry::Type> TypeOfKey(uint32_t key) {
  static constexpr auto kTypes = [] {
    std::array<std::optional<DataEntry::Type>, 256> types;
    const auto give = [&](DataEntry::Type type, std::initializer_list<uint8_t> keys) {
      for (const uint8_t one : keys) types[one] = type;
    };
    give(DataEntry::kByte, {3, 10, 22, 26, 39, 44, 57, 59, 70, 73, 74, 81, 82, 107, 113, 119, 129});
    give(DataEntry::kShort, {7, 42});
    give(DataEntry::kInt, {1,   2,   27,  43,  45,  46,  55,  75,  76,  77,  78,  91,
                           101, 102, 103, 104, 106, 114, 115, 116, 117, 125, 126, 128});
    give(DataEntry::kFloat, {38, 53, 54, 58, 60, 108, 109, 111, 120, 124});
    give(DataEntry::kText, {4, 71, 72, 84, 100, 110});
    give(DataEntry::kCompound, {118});
    give(DataEntry::kBlockPosition, {28, 127});
    give(DataEntry::kInt64, {0, 5, 6, 37, 88, 92, 131});
    give(DataEntry::kVector, {56, 130});
    return types;
  }();
  return key < kTypes.size() ? kTypes[key] : std::nullopt;
}

}  // namespace wiretape::bedrock

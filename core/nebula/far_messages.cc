#include "core/nebula/far_messages.h"

#include <algorithm>
#include <cmath>

namespace wiretape::nebula {
namespace {

template <typename T>
Status LoadAtMost(const Value& value, uint64_t most, T& number) {
  const Result<uint64_t> loaded = IntegerFromValue(value, 0, most);
  if (!loaded) return Forward(loaded);
  number = static_cast<T>(*loaded);
  return {};
}

}  // namespace

Status FarKindCoding::Load(const Value& value, uint8_t& kind, Arena& /*arena*/) const {
  return LoadAtMost(value, FarEntry::kGone, kind);
}

Status SlotCoding::Load(const Value& value, uint16_t& slot, Arena& /*arena*/) const {
  return LoadAtMost(value, kUpright - 1, slot);
}

Value AgeCoding::Show(uint16_t milliseconds) const {
  return ToValue(static_cast<float>(milliseconds) / 1000);
}

Status AgeCoding::Load(const Value& value, uint16_t& milliseconds, Arena& arena) const {
  double seconds = 0;
  if (Status loaded = FromValue(value, seconds, arena); !loaded) return loaded;
  const double rounded = std::nearbyint(seconds * 1000);
  const bool fits = rounded >= 0 && rounded <= UINT16_MAX;
  if (!fits) return Expected("from 0 to 65.535 seconds", value);
  milliseconds = static_cast<uint16_t>(rounded);
  return {};
}

Status OffsetCoding::Load(const Value& value, int32_t& centimetres, Arena& arena) const {
  constexpr double kLimit = 1 << 23;
  double metres = 0;
  if (Status loaded = FromValue(value, metres, arena); !loaded) return loaded;
  if (std::isnan(metres)) return Expected("a number of metres", value);
  centimetres = static_cast<int32_t>(std::clamp(std::nearbyint(metres * 100), -kLimit, kLimit - 1));
  return {};
}

}  // namespace wiretape::nebula

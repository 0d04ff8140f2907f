#include "core/minecraft/entity_fields.h"

#include <string>

#include "core/minecraft/java_codings.h"
#include "core/minecraft/natives.h"

namespace wiretape::minecraft {

using schema::Binder;
using schema::View;
using schema::Wanted;

Vector VectorOf(View value) {
  if (const auto* bytes = value.AsNative<std::string_view>(kPackedVelocity))
    return PackedVelocity::Unpack(*bytes);
  for (const schema::Native* position : {&kPositionXyz, &kPositionXzy}) {
    const auto* word = value.AsNative<int64_t>(*position);
    if (word == nullptr) continue;
    const auto [x, y, z] = PackedPosition{.y_is_last = position == &kPositionXzy}.Unpack(*word);
    return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
  }
  return {value[0].number(), value[1].number(), value[2].number()};
}

AxesFields::AxesFields(Binder& fields, std::string_view prefix)
    : AxesFields(fields, {std::string(prefix) + 'x', std::string(prefix) + 'y',
                          std::string(prefix) + 'z'}) {}

AxesFields::AxesFields(Binder& fields, std::array<std::string_view, 3> names) {
  for (size_t axis = 0; axis < axes_.size(); ++axis)
    axes_[axis] = fields.Required(names[axis], Wanted::kNumber);
}

std::optional<AxesFields> AxesFields::IfPresent(Binder& fields, std::string_view prefix) {
  if (!fields.Has(std::string(prefix) + 'x')) return std::nullopt;
  return AxesFields(fields, prefix);
}

Vector AxesFields::Read(View record) const {
  return {record[axes_[0]].number(), record[axes_[1]].number(), record[axes_[2]].number()};
}

FacingFields::FacingFields(Binder& fields)
    : yaw_(fields.Required("yaw", Wanted::kNumber)),
      pitch_(fields.Required("pitch", Wanted::kNumber)) {}

std::optional<FacingFields> FacingFields::IfPresent(Binder& fields) {
  if (!fields.Has("yaw")) return std::nullopt;
  return FacingFields(fields);
}

Facing FacingFields::Read(View record) const {
  const auto degrees = [](View angle) {
    return angle.is_float() ? angle.number() : Degrees(angle.integer());
  };
  return {degrees(record[yaw_]), degrees(record[pitch_])};
}

MetadataEntryFields::MetadataEntryFields(Binder entry)
    : index_(entry.Required("index", Wanted::kInteger)),
      type_(entry.Required("type", Wanted::kEnumOrFlags)),
      value_(entry.Required("value", Wanted::kAnything)) {}

MetadataFields::MetadataFields(Binder& fields)
    : list_(fields.Required("metadata", Wanted::kList)), entry_(fields.Inside(list_)) {}

std::optional<MetadataFields> MetadataFields::IfPresent(Binder& fields) {
  if (!fields.Has("metadata")) return std::nullopt;
  return MetadataFields(fields);
}

}  // namespace wiretape::minecraft

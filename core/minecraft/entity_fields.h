// Handles for the groups of fields that the entity packets of Java Edition and Beta share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/schema/fields.h"

namespace wiretape::minecraft {

using Vector = std::array<double, 3>;

// Positions in fixed point count 32nds of a block, and velocities 8000ths of a block a tick.
constexpr double kFixedPoint = 32;
constexpr double kVelocityUnit = 8000;

// An angle in a byte counts 256ths of a turn.
constexpr double Degrees(int64_t angle) { return static_cast<double>(angle) * 360 / 256; }

// Divides each component, which turns the units of the wire into blocks.
constexpr Vector Scaled(Vector vector, double divisor) {
  return {vector[0] / divisor, vector[1] / divisor, vector[2] / divisor};
}

// The value of a block's position, of a packed velocity, or of a tuple of three numbers.
Vector VectorOf(schema::View value);

// Three numbers that make a vector.
class AxesFields {
 public:
  // The fields are called `prefix` and then x, y and z.
  AxesFields(schema::Binder& fields, std::string_view prefix);
  AxesFields(schema::Binder& fields, std::array<std::string_view, 3> names);

  // Nothing if the record lacks the first of them.
  static std::optional<AxesFields> IfPresent(schema::Binder& fields, std::string_view prefix);

  Vector Read(schema::View record) const;

 private:
  std::array<schema::Field, 3> axes_;
};

// Where an entity looks.
struct Facing {
  double yaw = 0;  // In degrees.
  double pitch = 0;
};

// `yaw` and `pitch`, as floats or as bytes.
class FacingFields {
 public:
  explicit FacingFields(schema::Binder& fields);
  static std::optional<FacingFields> IfPresent(schema::Binder& fields);

  Facing Read(schema::View record) const;

 private:
  schema::Field yaw_;
  schema::Field pitch_;
};

// One value of an entity's metadata. It lasts as long as its message.
struct MetadataEntry {
  int64_t index;          // Which property it is. The meaning depends on the entity's kind.
  std::string_view type;  // The name of its type, such as "byte".
  schema::View value;
};

// Handles for the `index`, `type` and `value` of one entry.
class MetadataEntryFields {
 public:
  explicit MetadataEntryFields(schema::Binder entry);

  MetadataEntry Read(schema::View entry) const {
    return {entry[index_].integer(), entry[type_].name(), entry[value_]};
  }

 private:
  schema::Field index_;
  schema::Field type_;
  schema::Field value_;
};

// The list called `metadata`.
class MetadataFields {
 public:
  explicit MetadataFields(schema::Binder& fields);
  static std::optional<MetadataFields> IfPresent(schema::Binder& fields);

  // Calls `visit` with each MetadataEntry, in wire order.
  void ForEach(schema::View packet, auto visit) const {
    const schema::View list = packet[list_];
    for (size_t i = 0; i < list.size(); ++i) visit(entry_.Read(list[i]));
  }

 private:
  schema::Field list_;
  MetadataEntryFields entry_;
};

}  // namespace wiretape::minecraft
